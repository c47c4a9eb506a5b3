#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/background_job.hpp"
#include "pio_bridge/parallel/file_watch.hpp"
#include "pio_bridge/parallel/read_back.hpp"
#include "pio_bridge/transfer/transfer.hpp"

namespace landio {

/// Collective. Runs `write`, and removes the temporaries of `paths` if it fails.
void or_remove_temporaries(const Communicator& comm, const std::vector<std::string>& paths,
                           const std::function<void()>& write);

/// What a rank adds up of the values that it stores, by variable. Either may be empty.
struct Tallies {
  std::span<std::uint64_t> checksums{};
  std::span<std::uint64_t> not_finite{};
};

/// Holds a record on a writer while its thread writes it. It serves one record after another.
struct Parcel {
  std::vector<std::string> whole;
  std::vector<Buffer> parts;  ///< By round.
  Buffer staging;
};

/// What one file of a split tape has of the schema.
struct FilePart {
  std::vector<int> variables;
  Attributes attributes;  ///< In place of the global ones.
};

/// A classic NetCDF file that all ranks write, or the files of a split tape, which share out the
/// variables of one schema. Values travel as for one file, so the collectives do not grow with the
/// files. Every method that is not const is collective, and throws the same error on all ranks.
class OutputFile {
 public:
  /// Creates the files under their temporary names. Those of a split tape each get one of the
  /// `parts`. A schema with records gets one. Ranks whose schemas differ get an error.
  /// With a `parcel`, records are written in the background.
  OutputFile(Bridge& bridge, const std::vector<std::string>& paths, Schema schema,
             const std::vector<FilePart>& parts = {}, Parcel* parcel = nullptr);
  /// Takes up files that are there, to add records.
  OutputFile(Bridge& bridge, const std::vector<std::string>& paths, Parcel* parcel);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  [[nodiscard]] const FileLayout& layout() const { return layout_; }

  /// Writes these variables of new files.
  void write(std::span<const Binding> bindings, const Tallies& tallies = {});
  /// Takes `schema`, in which only the values of attributes differ from the file's.
  void rewrite_header(Schema schema);
  /// Says that sync() will follow, so that the disk can work while later batches are made.
  void expect_sync() { bytes_since_writeback_ = 0; }
  void sync();
  void close();

  /// Writes a record that readers do not see yet: of new files the first, with all else that they
  /// hold. `marker` is a value that shows it as unfinished, should they see it for an instant.
  /// In the background it returns once the writers have the values, and `record` must last.
  void begin_record(const Transfer& record, const Binding& marker, bool is_last);
  /// Local. Whether this rank's thread is still at it.
  [[nodiscard]] bool is_writing() const { return writing_.is_running(); }
  /// Waits for all writers, and then counts the record, or gives new files their names.
  void end_record();

  /// Throws, on the rank that looks after it, if another program has changed a part-filled file.
  void check_untouched() const;

 private:
  template <class Action>
  void on_store(std::atomic<double>& meter, const Action& action);
  template <class Action>
  void for_own_files(const Action& action);
  void agree() const;
  void open();
  void watch();
  void publish();
  [[nodiscard]] std::vector<Block> whole_blocks(const Transfer& transfer) const;
  void store_whole(std::span<const Block> blocks, std::int64_t record, const Tallies& tallies);
  void store_round(const Round& round, const char* parts, Buffer& staging, std::int64_t record,
                   const Tallies& tallies);
  void write_now(const Transfer& transfer, std::int64_t record, const Tallies& tallies);
  void write_in_background(const Transfer& transfer, std::int64_t record);
  void store(std::span<const Block> blocks, std::int64_t record, const Tallies& tallies);
  void end_batch();
  void check_size(std::int64_t records);

  Bridge& bridge_;
  FileLayout layout_;
  bool is_split_;  ///< MPI-IO would open and close each file collectively, so these are plain.
  Parcel* parcel_;
  bool is_new_ = false;
  bool is_last_record_ = false;
  std::int64_t records_ = 0;
  std::unique_ptr<Store> store_;  ///< On writers, while the files are open.
  bool is_open_ = false;
  /// This writer's first. It then goes on taking the others' messages, until all ranks agree.
  std::optional<Error> error_;
  std::optional<ReadBack> read_back_;  ///< If the store may lose writes.
  std::vector<FileWatch> watches_;
  std::optional<std::int64_t> bytes_since_writeback_;
  /// While it runs, it alone uses the store and the error. Last, so that it ends before them.
  BackgroundJob writing_;
};

}  // namespace landio
