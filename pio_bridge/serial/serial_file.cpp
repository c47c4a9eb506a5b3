#include "pio_bridge/serial/serial_file.hpp"

#include <netcdf.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "pio_bridge/schema/scaling.hpp"
#include "pio_bridge/serial/slabs.hpp"

namespace landio {
namespace {

using NameBuffer = std::array<char, NC_MAX_NAME + 1>;

void check_netcdf(int status, std::string_view action, const std::string& path) {
  if (status != NC_NOERR)
    fail(ErrorKind::io, "cannot {} {}: {}", action, path, nc_strerror(status));
}

void check_header(int status) {
  if (status != NC_NOERR) throw Error(ErrorKind::bad_file, nc_strerror(status));
}

ValueType plain_type(nc_type type) {
  if (type < NC_BYTE || type > NC_STRING)
    throw Error(ErrorKind::bad_file, "it has a compound type");
  return static_cast<ValueType>(type);
}

std::vector<std::string> take_strings(std::vector<char*>& pointers) {
  std::vector<std::string> strings;
  strings.reserve(pointers.size());
  for (const char* text : pointers) strings.emplace_back(text != nullptr ? text : "");
  nc_free_string(pointers.size(), pointers.data());
  return strings;
}

Attributes read_attributes(int file, int variable) {
  int count = 0;
  check_header(nc_inq_varnatts(file, variable, &count));
  Attributes attributes;
  for (int a = 0; a < count; ++a) {
    NameBuffer name{};
    nc_type type = NC_NAT;
    std::size_t length = 0;
    check_header(nc_inq_attname(file, variable, a, name.data()));
    check_header(nc_inq_att(file, variable, name.data(), &type, &length));
    if (type == NC_STRING) {
      std::vector<char*> pointers(length);
      check_header(nc_get_att_string(file, variable, name.data(), pointers.data()));
      attributes.set({name.data(), joined(take_strings(pointers), "\n")});
      continue;
    }
    std::string bytes(length * size_of(plain_type(type)), '\0');
    check_header(nc_get_att(file, variable, name.data(), bytes.data()));
    attributes.set({name.data(), plain_type(type), std::move(bytes)});
  }
  return attributes;
}

Dimension read_dimension(int file, int id, const std::vector<int>& unlimited) {
  NameBuffer name{};
  std::size_t length = 0;
  check_header(nc_inq_dim(file, id, name.data(), &length));
  return {name.data(), static_cast<std::int64_t>(length),
          std::find(unlimited.begin(), unlimited.end(), id) != unlimited.end()};
}

Schema read_schema(int file) {
  int count = 0;
  check_header(nc_inq_unlimdims(file, &count, nullptr));
  std::vector<int> unlimited(count);
  check_header(nc_inq_unlimdims(file, &count, unlimited.data()));
  check_header(nc_inq_dimids(file, &count, nullptr, 0));
  std::vector<int> ids(count);
  check_header(nc_inq_dimids(file, &count, ids.data(), 0));

  Schema schema;
  for (const int id : ids) schema.define(read_dimension(file, id, unlimited));
  check_header(nc_inq_nvars(file, &count));
  for (int v = 0; v < count; ++v) {
    int rank = 0;
    check_header(nc_inq_varndims(file, v, &rank));
    ids.resize(rank);
    NameBuffer name{};
    nc_type type = NC_NAT;
    check_header(nc_inq_var(file, v, name.data(), &type, nullptr, ids.data(), nullptr));
    Variable variable{name.data(), plain_type(type), {}, read_attributes(file, v)};
    for (const int id : ids) variable.dimensions.push_back(read_dimension(file, id, {}).name);
    schema.define(std::move(variable));
  }
  schema.attributes() = read_attributes(file, NC_GLOBAL);
  return schema;
}

}  // namespace

SerialFile::SerialFile(std::string path, std::int64_t records_needed) : path_(std::move(path)) {
  try {
    if (is_classic(path_)) {
      layout_.add_file(path_, read_classic_header(path_));
      store_.emplace(layout_).open(Store::Access::read);
      if (records_needed != any_length)
        check_length(path_, *classic(), std::min(schema().records(), records_needed));
      return;
    }
    // NetCDF-C would take a path that looks like a URL for one.
    const auto local = std::filesystem::weakly_canonical(std::filesystem::absolute(path_));
    check_header(nc_open(local.c_str(), NC_NOWRITE, &id_));
    layout_.schema = read_schema(id_);
  } catch (const Error& error) {
    if (id_ >= 0) nc_close(id_);
    if (error.kind() == ErrorKind::io) throw;
    fail(ErrorKind::bad_file, "{} is damaged or is not a NetCDF file: {}; restore it from a copy",
         path_, error.what());
  }
}

SerialFile::~SerialFile() {
  if (id_ >= 0) nc_close(id_);
}

bool SerialFile::has_groups() const {
  int groups = 0;
  if (!store_) check_netcdf(nc_inq_grps(id_, &groups, nullptr), "read", path_);
  return groups > 0;
}

// HDF5 keeps megabytes of chunks for every variable that was read, until its cache is set again.
void SerialFile::limit_caches(const Variable& variable) const {
  constexpr std::size_t most_cached = 5;  // A domain file's variables are read side by side.
  const int id = schema().variable_id(variable.name);
  if (std::ranges::count(cached_variables_, id) > 0) return;
  cached_variables_.push_back(id);
  if (cached_variables_.size() <= most_cached) return;
  const int oldest = cached_variables_.front();
  cached_variables_.erase(cached_variables_.begin());
  std::size_t bytes = 0;
  std::size_t slots = 0;
  float preemption = 0;
  check_netcdf(nc_get_var_chunk_cache(id_, oldest, &bytes, &slots, &preemption), "read", path_);
  check_netcdf(nc_set_var_chunk_cache(id_, oldest, bytes, slots, preemption), "read", path_);
}

// Calls get(file, variable, start, count, out) for each box of the range.
template <class T, class Get>
void SerialFile::read_slabs(const Variable& variable, std::int64_t first, std::int64_t count,
                            T* out, Get get) const {
  limit_caches(variable);
  for (const Slab& slab : slabs_of(schema().shape(variable), first, count)) {
    const std::vector<std::size_t> start(slab.start.begin(), slab.start.end());
    const std::vector<std::size_t> lengths(slab.count.begin(), slab.count.end());
    check_netcdf(get(id_, schema().variable_id(variable.name), start.data(), lengths.data(), out),
                 fmt::format("read variable '{}' of", variable.name), path_);
    out += slab.values * (std::is_same_v<T, char> ? size_of(variable.type) : 1);
  }
}

void SerialFile::read(const Variable& variable, std::int64_t first, std::int64_t count,
                      void* out) const {
  if (first < 0 || first + count > schema().values(variable)) {
    fail(ErrorKind::bad_file,
         "variable '{}' of {} has fewer than {} values; check the file's shapes", variable.name,
         path_, first + count);
  }
  if (variable.type == ValueType::string) {
    fail(ErrorKind::bad_file,
         "variable '{}' of {} holds strings; store it as numbers or characters", variable.name,
         path_);
  }
  const Block block{schema().variable_id(variable.name), first, count, static_cast<char*>(out)};
  store_ ? store_->read({&block, 1}) : read_slabs(variable, first, count, block.data, nc_get_vara);
}

std::vector<double> SerialFile::read_doubles(const Variable& variable, std::int64_t first,
                                             std::int64_t count, double if_fill) const {
  if (variable.type == ValueType::text) {
    fail(ErrorKind::bad_file, "variable '{}' of {} holds text; store it as numbers", variable.name,
         path_);
  }
  std::vector<double> values(count);
  const Scaling scaling(variable);
  with_value_type(variable.type, [&](auto zero) {
    std::vector<decltype(zero)> stored(count);
    read(variable, first, count, stored.data());
    std::ranges::transform(stored, values.begin(), [&](auto value) {
      return scaling.value_of(static_cast<double>(value)).value_or(if_fill);
    });
  });
  return values;
}

std::vector<std::string> SerialFile::read_strings(const Variable& variable, std::int64_t first,
                                                  std::int64_t count) const {
  std::vector<char*> pointers(count);
  read_slabs(variable, first, count, pointers.data(), nc_get_vara_string);
  return take_strings(pointers);
}

}  // namespace landio
