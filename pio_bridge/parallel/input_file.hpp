#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pio_bridge/parallel/parallel_file.hpp"
#include "pio_bridge/schema/dataset.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {

/// A NetCDF file of any format that all ranks read. Rank 0 reads the header and shares it once.
/// Every method that is not const is collective, and throws the same error on all ranks.
class InputFile {
 public:
  InputFile(Bridge& bridge, std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Schema& schema() const { return schema_; }

  /// Reads these variables, and returns the checksum of each variable in the schema, 0 for those
  /// not read. One without a distribution is handed to its `copy` as planes of a single point.
  std::vector<std::uint64_t> read(std::span<const Binding> bindings);
  /// Reads the variables with these ids only for their checksums, which come as from read().
  std::vector<std::uint64_t> checksums(std::span<const int> variables);

 private:
  void begin_reading();
  void load(const std::vector<Extent>& extents);
  void read_whole(std::span<const Binding> bindings);
  std::vector<std::uint64_t> finish_reading();

  Bridge& bridge_;
  std::string path_;
  Schema schema_;
  bool use_pnetcdf_ = false;
  std::optional<SerialFile> serial_;      ///< On rank 0, and on writers if PnetCDF cannot serve.
  std::optional<ParallelFile> parallel_;  ///< On writers.
  std::optional<Error> serial_error_;
  std::vector<std::uint64_t> checksums_;
};

}  // namespace landio
