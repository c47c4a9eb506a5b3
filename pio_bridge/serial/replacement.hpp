#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "pio_bridge/serial/chunks.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {

/// A new version of a NetCDF file, with the same values, written by one process through NetCDF-C.
/// It has a temporary name until it has been synced and compared with the original, and is removed
/// if destroyed before that. After an error it can only be destroyed.
class Replacement {
 public:
  explicit Replacement(const std::string& path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  [[nodiscard]] const SerialFile& original() const { return original_; }

  // Begin with one of these three.

  /// NetCDF-4, with shuffle and deflate.
  void begin_compressed(int deflate_level);
  /// Keeps the first `records` records.
  void begin_classic(FileFormat format, std::int64_t records);
  /// Keeps the format. `header` is the original's, with attributes changed or added.
  void begin_relabelled(Schema header);

  /// Copies or compares about `bytes` bytes. Returns true once the original has been replaced.
  bool advance(std::int64_t bytes);

 private:
  enum class Stage { copying, comparing, done };

  void check(int status) const;
  void reserve() const;
  void define_variables() const;
  void set_attributes(int variable, const Attributes& wanted, const Attributes& present) const;
  void copy(const ChunkWalk::Range& range);
  void close();
  void begin_comparing();
  void compare(const ChunkWalk::Range& range);
  void commit();

  SerialFile original_;
  std::string temporary_;
  Schema header_;
  std::int64_t reserved_bytes_ = 0;
  int id_ = -1;
  Stage stage_ = Stage::copying;
  ChunkWalk walk_{header_};
  std::unique_ptr<SerialFile> written_;
  std::string values_;
  std::string values_read_back_;
};

}  // namespace landio
