#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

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

/// A classic NetCDF file that all ranks write, or the files of a split tape, which share out the
/// variables of one schema. Values travel as for one file, so the collectives do not grow with the
/// files. Every method that is not const is collective, and throws the same error on all ranks.
class OutputFile {
 public:
  /// Creates the files under their temporary names. With several, `variables` has the ids that each
  /// one gets. A schema with records gets one. Ranks whose schemas differ get an error.
  OutputFile(Bridge& bridge, const std::vector<std::string>& paths, Schema schema,
             const std::vector<std::vector<int>>& variables = {});
  /// Takes up files that are there, to add records.
  OutputFile(Bridge& bridge, const std::vector<std::string>& paths);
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
  /// Closes new files, and gives them their names. They can then take more records.
  void publish();

  /// Adds a record that readers see only once it is whole. `marker` is a value that shows the
  /// record as unfinished, should they see it for an instant.
  void append_record(const Transfer& record, const Binding& marker);
  /// Local. Notes the files as they are now.
  void watch();
  /// Throws, on the rank that looks after a file, if another program has changed it since.
  void check_untouched() const;

 private:
  template <class Action>
  void on_store(std::atomic<double>& meter, const Action& action);
  template <class Action>
  void for_own_files(const Action& action);
  void agree() const;
  void open();
  void write_whole(const Transfer& transfer, std::int64_t record, const Tallies& tallies);
  void write_record(const Transfer& transfer, std::int64_t record, const Tallies& tallies);
  void store(std::span<const Block> blocks, std::int64_t record, const Tallies& tallies);
  void end_batch();
  void check_size(std::int64_t records);

  Bridge& bridge_;
  FileLayout layout_;
  bool is_split_;  ///< MPI-IO would open and close each file collectively, so these are plain.
  std::int64_t records_ = 0;
  std::unique_ptr<Store> store_;  ///< On writers, while the files are open.
  bool is_open_ = false;
  /// This writer's first. It then goes on taking the others' messages, until all ranks agree.
  std::optional<Error> error_;
  std::optional<ReadBack> read_back_;  ///< If the store may lose writes.
  std::vector<FileWatch> watches_;
  std::optional<std::int64_t> bytes_since_writeback_;
};

}  // namespace landio
