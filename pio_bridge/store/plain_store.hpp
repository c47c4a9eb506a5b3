#pragma once

#include <optional>
#include <vector>

#include "core/files.hpp"
#include "pio_bridge/store/buffer.hpp"
#include "pio_bridge/store/store.hpp"

namespace landio {

/// A store of `pwrite` and `pread`. It makes no MPI call, so any thread may use it. One file stays
/// open; several are opened as they are needed, since there may be thousands.
class PlainStore final : public Store {
 public:
  /// A local disk takes one write to a file at a time. So half of the writers write each batch
  /// `late`, as the next begins, and make that one while the others write.
  explicit PlainStore(const FileLayout& layout, bool late = false) : layout_(layout), late_(late) {}

  void create(const std::map<int, std::string>& headers) override;
  void open(Access access) override;
  void begin_batch(std::int64_t bytes) override;
  std::int64_t write(std::span<const Block> blocks, std::int64_t record) override;
  void end_batch() override;
  void flush() override;
  void write_header(int file, std::int64_t offset, std::string_view bytes) override;
  void read(std::span<const Block> blocks) override;
  void sync() override;
  void close() override;
  [[nodiscard]] bool may_lose_writes() const override { return false; }

 private:
  template <class Action>
  void with_file(int file, const Action& action);
  template <class Visit>
  void for_each_stretch(const Block& block, std::int64_t record, const Visit& visit) const;
  void write_held();

  const FileLayout& layout_;
  bool late_;
  int flags_ = 0;
  std::optional<Descriptor> only_file_;
  Buffer buffer_;
  std::span<char> room_;                        ///< What is left of the buffer.
  std::int64_t held_bytes_ = 0;                 ///< What is not.
  std::vector<std::vector<FilePiece>> held_{};  ///< By file.
};

}  // namespace landio
