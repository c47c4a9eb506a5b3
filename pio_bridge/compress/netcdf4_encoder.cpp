#include "pio_bridge/compress/netcdf4_encoder.hpp"

#include <netcdf.h>

#include <algorithm>
#include <array>

#include "core/errors.hpp"

// The names and texts here are those of the NetCDF-4 format's specification.
namespace landio {
namespace {

bool is_coordinate(const Variable& variable) {
  return !variable.dimensions.empty() && variable.dimensions.front() == variable.name;
}

void add_own_attributes(const Attributes& attributes, hdf5::Object& object) {
  constexpr std::array<std::string_view, 8> reserved{
      "CLASS",         "DIMENSION_LIST", "NAME",        "REFERENCE_LIST",
      "_NCProperties", "_Netcdf4Dimid",  "_nc3_strict", "_Netcdf4Coordinates"};
  for (const Attribute& attribute : attributes) {
    if (std::ranges::count(reserved, attribute.name) > 0) {
      fail(ErrorKind::io, "NetCDF-4 reserves the name of attribute '{}'; rename it",
           attribute.name);
    }
    object.add_attribute(attribute.name, attribute.type, attribute.bytes);
  }
}

// The variable's `_FillValue` or else NetCDF's default, in this machine's byte order.
std::string fill_bytes(const Variable& variable) {
  const Attribute* own = variable.attributes.find("_FillValue");
  if (own != nullptr && own->type == variable.type && own->length() == 1) return own->bytes;
  switch (variable.type) {
    case ValueType::int8:
      return bytes_of<std::int8_t>(NC_FILL_BYTE);
    case ValueType::int16:
      return bytes_of<std::int16_t>(NC_FILL_SHORT);
    case ValueType::int32:
      return bytes_of<std::int32_t>(NC_FILL_INT);
    case ValueType::int64:
      return bytes_of<std::int64_t>(NC_FILL_INT64);
    case ValueType::uint8:
      return bytes_of<std::uint8_t>(NC_FILL_UBYTE);
    case ValueType::uint16:
      return bytes_of<std::uint16_t>(NC_FILL_USHORT);
    case ValueType::uint32:
      return bytes_of<std::uint32_t>(NC_FILL_UINT);
    case ValueType::uint64:
      return bytes_of<std::uint64_t>(NC_FILL_UINT64);
    case ValueType::float32:
      return bytes_of<float>(NC_FILL_FLOAT);
    case ValueType::float64:
      return bytes_of<double>(NC_FILL_DOUBLE);
    default:
      return bytes_of<char>(NC_FILL_CHAR);
  }
}

}  // namespace

Netcdf4Encoder::Netcdf4Encoder(const Schema& schema, std::span<const hdf5::Storage> storage,
                               int deflate_level)
    : schema_(schema),
      storage_(storage),
      deflate_level_(deflate_level),
      scale_of_(schema.dimensions().size()) {
  for (int d = 0; d < std::ssize(schema.dimensions()); ++d) {
    const std::string& name = schema.dimensions()[d].name;
    const Variable* namesake = schema.find_variable(name);
    if (namesake == nullptr || !is_coordinate(*namesake)) members_.push_back({name, -1, d});
  }
  for (int v = 0; v < std::ssize(schema.variables()); ++v) {
    const Variable& variable = schema.variables()[v];
    if (is_coordinate(variable)) {
      members_.push_back({variable.name, v, schema.dimension_id(variable.name)});
    } else {
      const bool name_is_taken = schema.find_dimension(variable.name) != nullptr;
      members_.push_back({(name_is_taken ? "_nc4_non_coord_" : "") + variable.name, v});
    }
  }
  for (std::size_t m = 0; m < members_.size(); ++m) {
    if (members_[m].dimension >= 0) scale_of_[members_[m].dimension] = m;
  }
  header_bytes_ = std::ssize(header(0));
}

void Netcdf4Encoder::describe_values(const Member& member, std::string& file,
                                     hdf5::Object& object) const {
  const Variable unwritten{member.name, ValueType::float32, {member.name}};
  const hdf5::Storage no_chunks{{1}};
  const Variable& variable = member.variable < 0 ? unwritten : schema_.variables()[member.variable];
  const hdf5::Storage& storage = member.variable < 0 ? no_chunks : storage_[member.variable];
  const hdf5::Lengths shape = schema_.shape(variable);
  object.set_dataset(variable.type, shape, schema_.has_records(variable), fill_bytes(variable));
  if (shape.empty()) {
    object.set_scalar_storage(storage.chunks.front());
  } else {
    object.set_chunked_storage(variable.type, storage.chunk_shape,
                               hdf5::append_chunk_index(file, shape, storage), deflate_level_);
    std::string ids;
    for (const auto& name : variable.dimensions) ids += bytes_of(schema_.dimension_id(name));
    object.add_attribute("_Netcdf4Coordinates", ValueType::int32, ids);
  }
  add_own_attributes(variable.attributes, object);
}

void Netcdf4Encoder::describe_scale(const Member& member, std::span<const hdf5::ScaleUse> uses,
                                    hdf5::Object& object) const {
  const std::string name =
      member.variable >= 0
          ? member.name
          : fmt::format("This is a netCDF dimension but not a netCDF variable.{:10}",
                        schema_.dimensions()[member.dimension].length);
  object.add_attribute("CLASS", ValueType::text, std::string("DIMENSION_SCALE") + '\0');
  object.add_attribute("NAME", ValueType::text, name + '\0');
  object.add_attribute("_Netcdf4Dimid", ValueType::int32, bytes_of(member.dimension), true);
  object.add_reference_list(uses);
}

std::string Netcdf4Encoder::header(std::int64_t file_bytes) {
  std::vector<std::int64_t> scales;
  std::vector<std::vector<hdf5::ScaleUse>> uses(scale_of_.size());
  for (const Member& member : members_) {
    if (member.dimension >= 0) continue;  // A scale can have no scales.
    const auto& dimensions = schema_.variables()[member.variable].dimensions;
    for (std::int64_t d = 0; d < std::ssize(dimensions); ++d) {
      const int id = schema_.dimension_id(dimensions[d]);
      scales.push_back(members_[scale_of_[id]].address);
      uses[id].push_back({member.address, d});
    }
  }

  std::string file = hdf5::file_start(0, 0);
  const std::int64_t heap = hdf5::append_reference_heap(file, scales);
  std::int64_t next_scale = 0;
  hdf5::Object root;
  root.set_group(std::ssize(members_));
  add_own_attributes(schema_.attributes(), root);
  for (Member& member : members_) {
    hdf5::Object object;
    describe_values(member, file, object);
    if (member.dimension >= 0) {
      describe_scale(member, uses[member.dimension], object);
    } else if (const auto rank = std::ssize(schema_.variables()[member.variable].dimensions)) {
      object.add_dimension_list(rank, heap, next_scale);
      next_scale += rank;
    }
    member.address = object.append_to(file);
    root.add_link(member.name, member.address);
  }
  const std::string start = hdf5::file_start(root.append_to(file), file_bytes);
  file.replace(0, start.size(), start);
  return file;
}

}  // namespace landio
