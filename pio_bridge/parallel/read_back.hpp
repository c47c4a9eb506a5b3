#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pio_bridge/store/store.hpp"

namespace landio {

/// Finds the writes that a store has lost without an error, as MPI-IO does on a full disk, by
/// reading one value of each batch back. It throws an `io` error on the writer that finds one.
class ReadBack {
 public:
  /// The layout, of one file, must outlive it.
  explicit ReadBack(const FileLayout& layout) : layout_(layout) {}

  /// Takes a batch's blocks as they are written.
  void note(std::span<const Block> blocks, std::int64_t record);
  void end_batch();
  /// After the store's flush().
  void check(Store& store);
  /// Once all that the file should hold is written.
  void check_size(std::int64_t records) const;

 private:
  struct Probe {
    Block place;
    std::uint64_t written = 0;
    std::uint64_t found = 0;
  };
  [[noreturn]] void report(std::string_view evidence) const;

  const FileLayout& layout_;
  std::optional<Probe> of_batch_;
  std::vector<Probe> probes_;
};

}  // namespace landio
