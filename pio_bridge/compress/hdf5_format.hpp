#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/value_type.hpp"

// The few structures of the HDF5 File Format Specification that a compressed file needs, in the
// versions of HDF5 1.8. The library itself would write from one rank and one thread only, and can
// crash when a write fails. No structure's size depends on an address in it.
namespace landio::hdf5 {

using Lengths = std::vector<std::int64_t>;

struct Extent {
  std::int64_t address = 0;
  std::int64_t bytes = 0;
};

/// How a dataset's values lie in the file. A scalar has one chunk, which is not filtered.
struct Storage {
  Lengths chunk_shape;
  std::vector<Extent> chunks{};  ///< In row-major order. All of them, or none.
};

/// An element of the dimension scales' REFERENCE_LIST.
struct ScaleUse {
  std::int64_t dataset;
  std::int64_t dimension;
};

/// The header of a group or dataset. Throws an `io` error for a part of 64 KiB or more.
class Object {
 public:
  void set_group(std::int64_t links);
  void add_link(std::string_view name, std::int64_t address);

  /// With `grows`, the first dimension is unlimited.
  void set_dataset(ValueType type, const Lengths& shape, bool grows, std::string_view fill);
  void set_scalar_storage(const Extent& place);
  /// Chunks are shuffled and deflated.
  void set_chunked_storage(ValueType type, const Lengths& chunk_shape, std::int64_t index,
                           int deflate_level);

  /// Text is one string; numbers are a vector unless `is_scalar`.
  void add_attribute(std::string_view name, ValueType type, std::string_view values,
                     bool is_scalar = false);
  /// The scale of each dimension. They are the references from number `first` on, of the heap that
  /// begins at `heap`.
  void add_dimension_list(std::int64_t rank, std::int64_t heap, std::int64_t first);
  void add_reference_list(std::span<const ScaleUse> uses);

  /// Returns its address.
  std::int64_t append_to(std::string& file) const;

 private:
  friend std::string file_start(std::int64_t root, std::int64_t file_bytes);
  void add_message(int kind, std::string_view body, std::int64_t order = 0);
  void add_encoded_attribute(std::string_view name, std::string_view type, std::string_view space,
                             std::string_view values);

  std::string messages_;
  std::int64_t links_ = 0;
  std::int64_t attributes_ = 0;
};

/// The superblock and its extension.
std::string file_start(std::int64_t root, std::int64_t file_bytes);

/// Each of these returns the address of what it appended.
std::int64_t append_reference_heap(std::string& file, std::span<const std::int64_t> objects);
std::int64_t append_chunk_index(std::string& file, const Lengths& shape, const Storage& storage);

}  // namespace landio::hdf5
