#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "pio_bridge/store/plain_store.hpp"

namespace landio {

/// A NetCDF file of any format, read by one process without MPI: a classic one through the plain
/// store, and NetCDF-4 through NetCDF-C. Ranges are of the flattened variable, records included.
class SerialFile {
 public:
  /// As `records_needed`: the file may end anywhere, and only a read past its end fails.
  static constexpr std::int64_t any_length = -1;

  /// Throws `io` if the file cannot be opened, and `bad_file` if it is not NetCDF or is shorter
  /// than its header says.
  /// Records beyond `records_needed` may be missing.
  explicit SerialFile(std::string path,
                      std::int64_t records_needed = std::numeric_limits<std::int64_t>::max());
  SerialFile(const SerialFile&) = delete;
  SerialFile& operator=(const SerialFile&) = delete;
  ~SerialFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The root group. String attributes appear as text, one line per string.
  [[nodiscard]] const Schema& schema() const { return layout_.schema; }
  /// Null for NetCDF-4.
  [[nodiscard]] const ClassicLayout* classic() const {
    return store_ ? &layout_.files.front().layout : nullptr;
  }
  /// Whether the file holds more than schema() shows.
  [[nodiscard]] bool has_groups() const;

  /// In the variable's own type.
  void read(const Variable& variable, std::int64_t first, std::int64_t count, void* out) const;
  /// Unpacked, with `if_fill` for the variable's fill value.
  [[nodiscard]] std::vector<double> read_doubles(
      const Variable& variable, std::int64_t first, std::int64_t count,
      double if_fill = std::numeric_limits<double>::quiet_NaN()) const;
  [[nodiscard]] std::vector<std::string> read_strings(const Variable& variable, std::int64_t first,
                                                      std::int64_t count) const;

 private:
  template <class T, class Get>
  void read_slabs(const Variable& variable, std::int64_t first, std::int64_t count, T* out,
                  Get get) const;
  void limit_caches(const Variable& variable) const;

  std::string path_;
  FileLayout layout_;
  mutable std::optional<PlainStore> store_;    ///< For a classic file.
  int id_ = -1;                                ///< For NetCDF-4.
  mutable std::vector<int> cached_variables_;  ///< Oldest first.
};

}  // namespace landio
