#pragma once

#include <optional>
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

 private:
  Bridge& bridge_;
  std::string path_;
  bool durable_;
  std::vector<std::uint64_t> checksums_;
  std::optional<OutputFile> file_;
};

}  // namespace landio
