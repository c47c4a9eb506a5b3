#include "pio_bridge/parallel/file_watch.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"

namespace landio {

FileWatch::FileWatch(const FileLayout::File& file, bool is_open) : file_(file), is_open_(is_open) {
  error_ = attempt([&] { left_ = fingerprint(0); });
}

// Of a long header, the two ends are enough: a change that moves any value also moves the header's
// end, or changes the last offset, which stands there.
FileWatch::Fingerprint FileWatch::fingerprint(std::int64_t least_bytes) const {
  struct stat status {};
  if (::stat(file_.path.c_str(), &status) != 0 && errno == ENOENT) report("was removed or moved");
  const Descriptor opened(file_.path, O_RDONLY);
  const std::int64_t header_bytes = file_.layout.header_bytes;
  if (status.st_size < std::max(least_bytes, header_bytes)) report("was cut back");
  std::array<char, 4096> ends;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is read into.
  const std::span seen = std::span(ends).first(std::min<std::size_t>(header_bytes, ends.size()));
  opened.fill(0, seen);
  constexpr std::int64_t tail = 256;
  if (header_bytes > std::ssize(seen)) opened.fill(header_bytes - tail, seen.last(tail));
  const std::string_view bytes(seen.data(), seen.size());
  const std::int64_t width = count_width(file_.layout.format);
  return {status.st_ino, std::string(bytes.substr(tag_width, width)),
          hash_of(bytes.substr(tag_width + width))};
}

void FileWatch::check(std::int64_t records) const {
  if (error_) throw Error(*error_);
  const Fingerprint found = fingerprint(file_.layout.data_end(records));
  if (is_open_ && found.inode != left_.inode) report("was replaced");
  if (found.header != left_.header || found.count != encoded_count(file_.layout.format, records))
    report("was changed");
}

void FileWatch::report(std::string_view change) const {
  fail(ErrorKind::io,
       "the part-filled history file {} {} by another program while this run was filling it; keep "
       "other jobs, archivers and editors off it, and continue from the last restart",
       file_.path, change);
}

}  // namespace landio
