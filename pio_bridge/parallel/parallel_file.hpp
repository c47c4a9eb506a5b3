#pragma once

#include <functional>
#include <optional>
#include <string>

#include "pio_bridge/transfer/bridge.hpp"

namespace landio {

/// Values [first, first + count) of a flattened variable, records included, and their memory.
struct Extent {
  int variable = 0;
  std::int64_t first = 0;
  std::int64_t count = 0;
  char* data = nullptr;
};

/// A file open in PnetCDF, on the writer ranks only; every method is collective among them.
///
/// No method throws. The writers agree on the first failure, after which every call does nothing,
/// so they can go on serving the other ranks' messages until all ranks can look at error().
class ParallelFile {
 public:
  enum class Mode { create, append, read };

  /// `schema` is the file's header, or the one to create. It must outlive this object.
  /// Creating fails if the file exists.
  ParallelFile(Bridge& bridge, std::string path, const Schema& schema, Mode mode);
  ParallelFile(const ParallelFile&) = delete;
  ParallelFile& operator=(const ParallelFile&) = delete;
  ~ParallelFile();

  /// One batch of `bytes` from each writer. `make` must post() it, in file order, and must not
  /// communicate. It runs while other writers' batches are written, and is skipped after a failure.
  /// The batch may be held back until the next write() or flush().
  void write(std::int64_t bytes, const std::function<void()>& make);
  /// Local. Copies the values.
  void post(const std::vector<Extent>& extents);
  /// Writes what is held back, and frees its memory. It must precede any other method.
  void flush();
  void read(const std::vector<Extent>& extents);
  /// Stores the schema's attributes of these names again. Their sizes must not have changed.
  void rewrite_attributes(const std::string& of_variables, const std::string& of_file);
  void sync();
  void close();

  [[nodiscard]] const std::optional<Error>& error() const { return error_; }

 private:
  int define();
  int make_room_in_pool(std::int64_t bytes);
  void release_pool();
  int request(const std::vector<Extent>& extents, bool writing);
  /// Makes a call that returns PnetCDF's status, and keeps its failure for the next agree().
  void call(std::string_view action, const std::function<int()>& function);
  void agree();
  /// Both of these, unless an earlier call failed.
  void settle(std::string_view action, const std::function<int()>& function);

  Bridge& bridge_;
  std::string path_;
  const Schema& schema_;
  bool is_written_;
  std::optional<int> id_;
  std::int64_t pool_bytes_ = 0;
  bool is_holding_back_ = false;  ///< Whether any writer may be.
  std::optional<Error> own_error_;
  std::optional<Error> error_;
};

}  // namespace landio
