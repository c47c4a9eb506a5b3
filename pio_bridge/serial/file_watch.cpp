#include "pio_bridge/serial/file_watch.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"

namespace landio {

FileWatch::FileWatch(std::string path, std::int64_t header_bytes, bool is_open)
    : path_(std::move(path)), header_bytes_(header_bytes), is_open_(is_open) {
  error_ = attempt([&] { left_ = fingerprint(); });
}

FileWatch::Fingerprint FileWatch::fingerprint() const {
  struct stat status {};
  if (::stat(path_.c_str(), &status) != 0 && errno == ENOENT) report("was removed or moved");
  return {status.st_ino, status.st_size, hash_of(read_at(path_, 0, header_bytes_))};
}

void FileWatch::check() const {
  if (error_) throw Error(*error_);
  const Fingerprint found = fingerprint();
  if (is_open_ && found.inode != left_.inode) report("was replaced");
  if (found.size < left_.size) report("was cut back");
  if (found.header != left_.header) report("was changed");
}

void FileWatch::report(std::string_view change) const {
  fail(ErrorKind::io,
       "the part-filled history file {} {} by another program while this run was filling it; keep "
       "other jobs, archivers and editors off it, and continue from the last restart",
       path_, change);
}

}  // namespace landio
