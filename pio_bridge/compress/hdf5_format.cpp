#include "pio_bridge/compress/hdf5_format.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/errors.hpp"

namespace landio::hdf5 {
namespace {

constexpr std::int64_t nowhere = -1;
constexpr std::int64_t unlimited = -1;
constexpr std::int64_t most_in_16_bits = 0xffff;
// The default of 64 would cost each variable 3 KB.
constexpr std::int64_t children_per_node = 8;
constexpr std::int64_t heap_block_bytes = 4096;
constexpr std::int64_t heap_entry_bytes = 24;
constexpr std::int64_t entries_per_block = (heap_block_bytes - 16) / heap_entry_bytes;

enum MessageKind {
  dataspace_message = 0x01,
  link_info_message = 0x02,
  datatype_message = 0x03,
  fill_message = 0x05,
  link_message = 0x06,
  layout_message = 0x08,
  group_info_message = 0x0a,
  filters_message = 0x0b,
  attribute_message = 0x0c,
  node_sizes_message = 0x13,
  attribute_info_message = 0x15,
};

// Numbers of `Width` bytes each, least significant first.
template <int Width>
std::string numbers(auto... values) {
  std::string bytes;
  for (const std::int64_t value : {static_cast<std::int64_t>(values)...}) {
    for (int b = 0; b < Width; ++b) bytes += static_cast<char>(value >> (8 * b));
  }
  return bytes;
}
std::string u8(auto... values) {
  return numbers<1>(values...);
}
std::string u16(auto... values) {
  return numbers<2>(values...);
}
std::string u32(auto... values) {
  return numbers<4>(values...);
}
std::string u64(auto... values) {
  return numbers<8>(values...);
}

// Appends Bob Jenkins's lookup3 hash, as the format demands.
std::string with_checksum(std::string bytes) {
  const std::size_t size = bytes.size();
  std::array<std::uint32_t, 3> state{};
  state.fill(0xdeadbeef + static_cast<std::uint32_t>(size));
  auto& [a, b, c] = state;
  for (std::size_t start = 0;; start += 12) {
    for (std::size_t i = 0; i < 12 && start + i < size; ++i) {
      state[i / 4] += std::uint32_t{static_cast<unsigned char>(bytes[start + i])} << (i % 4 * 8);
    }
    if (start + 12 >= size) break;
    for (const int turn : {4, 6, 8, 16, 19, 4}) {
      state = {b, c + b, (a - c) ^ std::rotl(c, turn)};
    }
  }
  state = {c, a, b};
  for (const int turn : {14, 11, 25, 16, 4, 14, 24}) state = {b, c, (a ^ c) - std::rotl(c, turn)};
  return std::move(bytes) + u32(c);
}

// A type begins with its version and class in one byte, 3 bytes of flags, and its size.
std::string datatype(ValueType type, std::int64_t text_length = 1) {
  const std::int64_t size = size_of(type);
  if (type == ValueType::text) return u8(0x13, 0, 0, 0) + u32(text_length);
  if (!is_real(type)) {
    const bool is_signed =
        with_value_type(type, [](auto zero) { return std::is_signed_v<decltype(zero)>; });
    return u8(0x10, is_signed ? 8 : 0, 0, 0) + u32(size) + u16(0, 8 * size);
  }
  const int exponent_bits = size == 4 ? 8 : 11;
  const std::int64_t mantissa_bits = 8 * size - 1 - exponent_bits;
  return u8(0x11, 0x20, 8 * size - 1, 0) + u32(size) + u16(0, 8 * size) +
         u8(mantissa_bits, exponent_bits, 0, mantissa_bits) + u32((1 << (exponent_bits - 1)) - 1);
}

std::string reference_type() {
  return u8(0x17, 0, 0, 0) + u32(8);
}

// Version, rank, whether limits follow, and whether it is a scalar or an array.
std::string dataspace(const Lengths& shape, bool grows = false) {
  std::string bytes = u8(2, shape.size(), grows, !shape.empty());
  for (const std::int64_t length : shape) bytes += u64(length);
  for (std::size_t d = 0; grows && d < shape.size(); ++d)
    bytes += u64(d == 0 ? unlimited : shape[d]);
  return bytes;
}

std::string empty_dataspace() {
  return u8(2, 0, 0, 2);
}

// Its size, the filters that it skips, and its first element. One past the last is a valid chunk.
std::string chunk_key(const Lengths& shape, const Storage& storage, std::int64_t chunk) {
  const std::int64_t bytes = chunk < std::ssize(storage.chunks) ? storage.chunks[chunk].bytes : 0;
  std::string corner = u64(0);
  for (std::size_t d = shape.size(); d-- > 0;) {
    const std::int64_t length = storage.chunk_shape[d];
    const std::int64_t along = (shape[d] + length - 1) / length;
    corner.insert(0, u64((d == 0 ? chunk : chunk % along) * length));
    chunk /= along;
  }
  return u32(bytes, 0) + corner;
}

}  // namespace

void Object::add_message(int kind, std::string_view body, std::int64_t order) {
  messages_ += u8(kind) + u16(body.size()) + u8(0) + u16(order);
  messages_ += body;
}

// NetCDF numbers variables and attributes by their order of creation, so both track it (flags 3).
// Both stay in the header however many they are, which spares heaps and trees of names.
void Object::set_group(std::int64_t links) {
  add_message(link_info_message, u8(0, 3) + u64(links, nowhere, nowhere, nowhere));
  add_message(group_info_message, u8(0, 1) + u16(most_in_16_bits, 0));
}

void Object::add_link(std::string_view name, std::int64_t address) {
  add_message(link_message,
              u8(1, 5) + u64(links_++) + u16(name.size()) + std::string(name) + u64(address));
}

void Object::set_dataset(ValueType type, const Lengths& shape, bool grows, std::string_view fill) {
  add_message(dataspace_message, dataspace(shape, grows));
  add_message(datatype_message, datatype(type));
  // The fill value is defined and is written. Room is taken late, or chunk by chunk.
  add_message(fill_message,
              u8(3, 0x28 | (shape.empty() ? 2 : 3)) + u32(fill.size()) + std::string(fill));
}

void Object::set_scalar_storage(const Extent& place) {
  add_message(layout_message, u8(3, 1) + u64(place.address, place.bytes));
}

void Object::set_chunked_storage(ValueType type, const Lengths& chunk_shape, std::int64_t index,
                                 int deflate_level) {
  const auto filter = [](int id, std::int64_t parameter) { return u16(id, 1, 1) + u32(parameter); };
  add_message(filters_message, u8(2, 2) + filter(2, size_of(type)) + filter(1, deflate_level));
  std::string layout = u8(3, 2, chunk_shape.size() + 1) + u64(index);
  for (const std::int64_t length : chunk_shape) layout += u32(length);
  add_message(layout_message, layout + u32(size_of(type)));
}

void Object::add_encoded_attribute(std::string_view name, std::string_view type,
                                   std::string_view space, std::string_view values) {
  std::string body = u8(3, 0) + u16(name.size() + 1, type.size(), space.size()) + u8(0);
  body.append(name).append(1, '\0').append(type).append(space).append(values);
  if (std::ssize(body) > most_in_16_bits || attributes_ == most_in_16_bits) {
    fail(ErrorKind::io, "attribute '{}' is beyond the limit of 64 KiB; shorten it", name);
  }
  add_message(attribute_message, body, attributes_++);
}

void Object::add_attribute(std::string_view name, ValueType type, std::string_view values,
                           bool is_scalar) {
  const std::int64_t count = std::ssize(values) / size_of(type);
  const Lengths shape = is_scalar || type == ValueType::text ? Lengths{} : Lengths{count};
  add_encoded_attribute(name, datatype(type, std::max<std::int64_t>(count, 1)),
                        count == 0 ? empty_dataspace() : dataspace(shape), values);
}

void Object::add_dimension_list(std::int64_t rank, std::int64_t heap, std::int64_t first) {
  std::string lists;
  for (std::int64_t entry = first; entry < first + rank; ++entry) {
    lists += u32(1) + u64(heap + entry / entries_per_block * heap_block_bytes) +
             u32(entry % entries_per_block + 1);
  }
  const std::string list_type = u8(0x19, 0, 0, 0) + u32(16) + reference_type();
  add_encoded_attribute("DIMENSION_LIST", list_type, dataspace({rank}), lists);
}

void Object::add_reference_list(std::span<const ScaleUse> uses) {
  // More do not fit into an attribute. Readers need only the lists that lead the other way.
  constexpr std::size_t most_uses = 4000;
  if (uses.empty() || uses.size() > most_uses) return;
  std::string values;
  for (const ScaleUse& use : uses) {
    values += u64(use.dataset) + bytes_of(static_cast<std::int32_t>(use.dimension)) + u32(0);
  }
  const std::string compound_type = u8(0x36, 2, 0, 0) + u32(16) + "dataset" + u8(0, 0) +
                                    reference_type() + "dimension" + u8(0, 8) +
                                    datatype(ValueType::int32);
  add_encoded_attribute("REFERENCE_LIST", compound_type, dataspace({std::ssize(uses)}), values);
}

std::int64_t Object::append_to(std::string& file) const {
  Object info;
  info.add_message(attribute_info_message,
                   u8(0, 3) + u16(attributes_) + u64(nowhere, nowhere, nowhere));
  const std::int64_t address = std::ssize(file);
  // The flags say that attributes have an order, and that a 4-byte size follows. HDF5 needs no
  // raised limit to read many attributes, and pyfive would refuse one.
  file += with_checksum("OHDR" + u8(2, 0x0e) + u32(info.messages_.size() + messages_.size()) +
                        info.messages_ + messages_);
  return address;
}

std::string file_start(std::int64_t root, std::int64_t file_bytes) {
  constexpr std::int64_t superblock_bytes = 48;
  std::string bytes = with_checksum("\x89HDF\r\n\x1a\n" + u8(2, 8, 8, 0) +
                                    u64(0, superblock_bytes, file_bytes, root));
  Object extension;
  extension.add_message(node_sizes_message, u8(0) + u16(children_per_node / 2, 16, 4));
  extension.append_to(bytes);
  return bytes;
}

std::int64_t append_reference_heap(std::string& file, std::span<const std::int64_t> objects) {
  const std::int64_t address = std::ssize(file);
  for (std::int64_t first = 0; first < std::ssize(objects); first += entries_per_block) {
    const std::int64_t count = std::min(entries_per_block, std::ssize(objects) - first);
    const std::int64_t end = std::ssize(file) + heap_block_bytes;
    file += "GCOL" + u32(1) + u64(heap_block_bytes);
    for (std::int64_t e = 0; e < count; ++e)
      file += u16(e + 1, 0, 0, 0) + u64(8, objects[first + e]);
    if (count < entries_per_block) file += u64(0, end - std::ssize(file));  // The free space.
    file.resize(end);
  }
  return address;
}

// A B-tree, built from its leaves up. Keys and children alternate, with a key at each end.
std::int64_t append_chunk_index(std::string& file, const Lengths& shape, const Storage& storage) {
  const std::int64_t chunks = std::ssize(storage.chunks);
  if (chunks == 0) return nowhere;
  const std::int64_t key_bytes = 16 + 8 * std::ssize(shape);
  const std::int64_t node_bytes = 24 + key_bytes + children_per_node * (8 + key_bytes);
  std::vector<std::int64_t> children;
  children.reserve(chunks);
  for (const Extent& chunk : storage.chunks) children.push_back(chunk.address);
  std::int64_t chunks_per_child = 1;
  for (int level = 0; level == 0 || children.size() > 1; ++level) {
    std::vector<std::int64_t> nodes;
    for (std::int64_t first = 0; first < std::ssize(children); first += children_per_node) {
      const std::int64_t end = std::min(first + children_per_node, std::ssize(children));
      const std::int64_t node = nodes.emplace_back(std::ssize(file));
      file += "TREE" + u8(1, level) + u16(end - first) +
              u64(first > 0 ? node - node_bytes : nowhere,
                  end < std::ssize(children) ? node + node_bytes : nowhere);
      for (std::int64_t child = first; child < end; ++child) {
        file += chunk_key(shape, storage, child * chunks_per_child) + u64(children[child]);
      }
      file += chunk_key(shape, storage, std::min(end * chunks_per_child, chunks));
      file.resize(node + node_bytes);
    }
    children = std::move(nodes);
    chunks_per_child *= children_per_node;
  }
  return children.front();
}

}  // namespace landio::hdf5
