#pragma once

#include <span>
#include <string>
#include <vector>

#include "pio_bridge/compress/hdf5_format.hpp"
#include "pio_bridge/schema/schema.hpp"

namespace landio {

/// Makes all of a compressed NetCDF-4 file but its chunks, which follow. Calls no NetCDF or HDF5.
class Netcdf4Encoder {
 public:
  /// Both are borrowed. `storage` has an entry for each variable, with all its chunks; only their
  /// places may change later. Throws an `io` error for an attribute that the file cannot hold.
  Netcdf4Encoder(const Schema& schema, std::span<const hdf5::Storage> storage, int deflate_level);

  [[nodiscard]] std::int64_t header_bytes() const { return header_bytes_; }
  std::string header(std::int64_t file_bytes);

 private:
  /// An HDF5 dataset: a variable, the scale of a dimension, or both.
  struct Member {
    std::string name;
    int variable = -1;
    int dimension = -1;
    std::int64_t address = 0;  ///< Learnt by encoding once, since members refer to each other.
  };
  void describe_values(const Member& member, std::string& file, hdf5::Object& object) const;
  void describe_scale(const Member& member, std::span<const hdf5::ScaleUse> uses,
                      hdf5::Object& object) const;

  const Schema& schema_;
  std::span<const hdf5::Storage> storage_;
  int deflate_level_;
  std::vector<Member> members_;
  std::vector<std::size_t> scale_of_;  ///< Each dimension's member.
  std::int64_t header_bytes_ = 0;
};

}  // namespace landio
