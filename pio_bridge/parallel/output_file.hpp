#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pio_bridge/parallel/parallel_file.hpp"
#include "pio_bridge/schema/dataset.hpp"
#include "pio_bridge/transfer/transfer.hpp"

namespace landio {

/// Collective. Runs `write`, and removes the temporaries of `paths` if it fails.
void or_remove_temporaries(const Communicator& comm, const std::vector<std::string>& paths,
                           const std::function<void()>& write);

/// A classic NetCDF file that all ranks write. Every method that is not const is collective, and
/// throws the same error on all ranks.
class OutputFile {
 public:
  /// Creates the file, replacing any of that name. Ranks whose schemas differ get an error.
  OutputFile(Bridge& bridge, std::string path, Schema schema);
  /// Opens a file with this header, to add records.
  OutputFile(Bridge& bridge, std::string path, Schema schema, FileFormat format);

  [[nodiscard]] const Schema& schema() const { return schema_; }

  /// Writes these variables; those with records at `record`. Then it reads a value of each batch
  /// back, because MPI-IO can lose a write and report success.
  void write(std::span<const Binding> bindings, std::int64_t record = 0);
  /// The same, and adds what this rank stored to its part of each variable's checksum, and of its
  /// count of values that are not finite, if that is wanted.
  void write_with_checksums(std::span<const Binding> bindings, std::span<std::uint64_t> checksums,
                            std::span<std::uint64_t> not_finite = {});
  /// Adds a record that readers see only once it is whole. `marker` must write a value that
  /// shows the record as unfinished, for the instant before it is hidden.
  void append_record(std::span<const Binding> bindings, const Binding& marker, std::int64_t record);
  /// Takes `schema`, in which only the values of these two attributes differ from the file's.
  void rewrite_attributes(Schema schema, const std::string& of_variables,
                          const std::string& of_file);
  /// Says that sync() will follow, so that the disk can work while later batches are made.
  void expect_sync() { bytes_since_writeback_ = 0; }
  void sync();
  /// Also checks that the file is long enough for `records`.
  void close(std::int64_t records = 0);

 private:
  struct ReadBackSample {
    Extent place;
    std::uint64_t written = 0;
    std::uint64_t found = 0;
  };

  void store(const ArrivedBatch& batch);
  void take_probe(const std::vector<Extent>& extents, std::optional<ReadBackSample>& probe) const;
  void store_whole(std::span<const Binding> bindings, std::int64_t record);
  void check_probes();
  void check_size(std::int64_t records) const;
  void agree() const;

  Bridge& bridge_;
  std::string path_;
  Schema schema_;
  FileFormat format_;
  std::optional<ParallelFile> file_;  ///< On writers.
  std::vector<ReadBackSample> probes_;
  std::optional<std::int64_t> bytes_since_writeback_;
  std::span<std::uint64_t> checksums_;  ///< Empty unless they are wanted.
  std::span<std::uint64_t> not_finite_;
};

}  // namespace landio
