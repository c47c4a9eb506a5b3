#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pio_bridge/schema/dataset.hpp"
#include "pio_bridge/serial/serial_file.hpp"
#include "pio_bridge/transfer/bridge.hpp"

namespace landio {

/// A NetCDF file of any format that all ranks read. Rank 0 reads the header and shares it once.
/// Every method that is not const is collective, and throws the same error on all ranks.
class InputFile {
 public:
  InputFile(Bridge& bridge, std::string path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  [[nodiscard]] const std::string& path() const { return layout_.files.front().path; }
  [[nodiscard]] const Schema& schema() const { return layout_.schema; }

  /// Reads these variables, and returns the checksum of each variable in the schema, 0 for those
  /// not read. One without a distribution is handed to its `copy` as planes of a single point.
  std::vector<std::uint64_t> read(std::span<const Binding> bindings);
  /// Reads the variables with these ids only for their checksums, which come as from read().
  std::vector<std::uint64_t> checksums(std::span<const int> variables);

 private:
  void begin_reading();
  void load(std::span<const Block> blocks);
  void read_whole(std::span<const Binding> bindings);
  std::vector<std::uint64_t> finish_reading();

  Bridge& bridge_;
  FileLayout layout_;  ///< For NetCDF-4, only its schema means anything.
  bool is_classic_ = false;
  std::optional<SerialFile> serial_;  ///< On rank 0, and for NetCDF-4 on all writers.
  std::unique_ptr<Store> store_;      ///< For a classic file, on writers.
  std::optional<Error> error_;        ///< This writer's first.
  std::vector<std::uint64_t> checksums_;
};

}  // namespace landio
