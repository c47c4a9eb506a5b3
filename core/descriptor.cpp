#include "core/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/errors.hpp"

namespace landio {
namespace {

std::string_view remedy_for(int code) {
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) {
    return "check free space, quota and file size limit";
  }
  if (code == EMFILE || code == ENFILE) {
    return "raise ulimit -n, since each tape with hist_mfilt above 1 keeps a file open";
  }
  if (code == ENOMEM) return "give the job more memory";
  if (code == EIO || code == ESTALE) return "check the disk or the file server";
  return "check the path and its permissions";
}

}  // namespace

std::string cause_and_remedy(int code) {
  return fmt::format("{}; {}", std::generic_category().message(code), remedy_for(code));
}

void fail_on(std::string_view action, const std::string& path, int code) {
  fail(ErrorKind::io, "cannot {} {}: {}", action, path, cause_and_remedy(code));
}

Descriptor::Descriptor(std::string path, int flags)
    : path_(std::move(path)), fd_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  if (fd_ < 0) fail_on("open", path_);
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

std::string Descriptor::read(std::int64_t offset, std::int64_t count) const {
  if (offset > 0 && ::lseek(fd_, offset, SEEK_SET) < 0) fail_on("read", path_);
  std::string bytes;
  std::string block(std::min<std::int64_t>(count, 1 << 16), '\0');
  while (std::ssize(bytes) < count) {
    const auto got = ::read(fd_, block.data(), std::min(block.size(), count - bytes.size()));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail_on("read", path_);
    if (got > 0) bytes.append(block, 0, got);
  }
  return bytes;
}

void Descriptor::fill(std::int64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const auto got = ::pread(fd_, bytes.data(), bytes.size(), offset);
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_on("read", path_);
    if (got == 0) fail(ErrorKind::io, "{} is cut short; restore it from a copy", path_);
    bytes = bytes.subspan(got);
    offset += got;
  }
}

void Descriptor::write(std::int64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto put = ::pwrite(fd_, bytes.data(), bytes.size(), offset);
    if (put < 0 && errno == EINTR) continue;
    if (put < 0) fail_on("write", path_);
    bytes.remove_prefix(put);
    offset += put;
  }
}

void Descriptor::write(std::span<FilePiece> pieces) const {
  constexpr std::size_t cheaper_to_copy = 1 << 14;
  std::ranges::sort(pieces, {}, &FilePiece::offset);
  std::string joined;
  std::int64_t end = 0;
  for (const auto& [offset, bytes] : pieces) {
    const bool is_small = bytes.size() < cheaper_to_copy && pieces.size() > 1;
    if (offset != end || !is_small) {
      write(end - std::ssize(joined), joined);
      joined.clear();
    }
    if (is_small) {
      joined += bytes;
    } else {
      write(offset, bytes);
    }
    end = offset + std::ssize(bytes);
  }
  write(end - std::ssize(joined), joined);
}

// Some file systems cannot sync a directory, and say so with EINVAL.
void Descriptor::sync() const {
  if (::fsync(fd_) != 0 && errno != EINVAL) fail_on("sync", path_);
}

void Descriptor::close() {
  if (::close(std::exchange(fd_, -1)) != 0) fail_on("close", path_);
}

}  // namespace landio
