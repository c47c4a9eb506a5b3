#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>

#include "pio_bridge/schema/file_layout.hpp"

namespace landio {

/// Values [first, first + count) of a flattened variable, and their memory.
struct Block {
  int variable = 0;
  std::int64_t first = 0;
  std::int64_t count = 0;
  char* data = nullptr;
  /// Chooses among several files that have the variable. All, if null.
  const std::function<bool(int)>* goes_to = nullptr;
};

/// Moves blocks between one writer's memory and the files of a layout, which must outlive it.
///
/// All writers make the same calls in the same order, each with its own blocks. If such a call
/// communicates, it throws on all of them, so that none is left waiting. A store that has thrown is
/// used no more.
class Store {
 public:
  enum class Access { read, write };

  Store() = default;
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  virtual ~Store() = default;

  /// Local. Replaces the files that it is given headers for, which no writer may have opened.
  virtual void create(const std::map<int, std::string>& headers) = 0;
  virtual void open(Access access) = 0;

  /// Keeps readers from counting the record until write_header() does. `marker` is a value that
  /// shows it as unfinished, for a store that cannot hide it at once. The first writer's counts.
  virtual void begin_record(std::int64_t /*record*/, const Block& /*marker*/) {}
  /// Between these two, write() takes blocks of `bytes` in all, in file order, and copies them.
  virtual void begin_batch(std::int64_t bytes) = 0;
  /// Local. Blocks of variables with records begin at that one. Returns the bytes for all files.
  virtual std::int64_t write(std::span<const Block> blocks, std::int64_t record) = 0;
  virtual void end_batch() = 0;
  /// Writes the batches that are held back. It must precede all of the methods below.
  virtual void flush() = 0;

  /// Local.
  virtual void write_header(int file, std::int64_t offset, std::string_view bytes) = 0;
  virtual void read(std::span<const Block> blocks) = 0;
  virtual void sync() = 0;
  /// Also reports the writes that fail only now.
  virtual void close() = 0;

  /// Whether a write can fail without an error.
  [[nodiscard]] virtual bool may_lose_writes() const = 0;
};

}  // namespace landio
