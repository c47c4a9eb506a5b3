#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "pio_bridge/parallel/output_file.hpp"

namespace landio {

/// A restart file under its temporary name, which gets its variables in any number of writes and
/// then its checksums. All methods are collective, and throw the same error on all ranks.
class SealedFile {
 public:
  /// Writes what `dataset` has bindings for. A `durable` file is synced.
  SealedFile(Bridge& bridge, std::string path, Dataset dataset, bool durable);

  void write(std::span<const Binding> bindings);
  /// Closes the file, reads its header back, and its values too if asked to `verify`.
  /// Returns the header's checksum.
  std::string finish(bool verify);
  /// After that, the variables that hold NaN or Inf.
  [[nodiscard]] const std::set<std::string>& not_finite() const { return not_finite_; }

 private:
  std::span<std::uint64_t> checksums() { return std::span(sums_).first(sums_.size() / 2); }
  std::span<std::uint64_t> counts() { return std::span(sums_).last(sums_.size() / 2); }

  Bridge& bridge_;
  std::string path_;
  bool durable_;
  std::vector<std::uint64_t> sums_;  ///< Of those two, so that one reduction serves both.
  std::set<std::string> not_finite_;
  std::optional<OutputFile> file_;
};

}  // namespace landio
