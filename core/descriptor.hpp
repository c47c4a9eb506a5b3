#pragma once

#include <cerrno>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace landio {

/// An `errno` in words, and what to do about it.
std::string cause_and_remedy(int code);
/// Throws an `io` error that says what could not be done to `path`, and why.
[[noreturn]] void fail_on(std::string_view action, const std::string& path, int code = errno);

struct FilePiece {
  std::int64_t offset;
  std::string_view bytes;
};

/// An open file. Each method throws by fail_on().
class Descriptor {
 public:
  /// `flags` are those of open(2).
  Descriptor(std::string path, int flags);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return fd_; }

  /// Stops early at the end of the file. It also reads pipes.
  [[nodiscard]] std::string read(std::int64_t offset, std::int64_t count) const;
  /// Refuses a file that ends before `bytes` is full.
  void fill(std::int64_t offset, std::span<char> bytes) const;
  void write(std::int64_t offset, std::string_view bytes) const;
  /// Sorts the pieces, and writes small neighbours as one.
  void write(std::span<FilePiece> pieces) const;
  void sync() const;
  /// NFS reports failed writes here, which the destructor would ignore.
  void close();

 private:
  std::string path_;
  int fd_;
};

}  // namespace landio
