#include "core/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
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

[[noreturn]] void fail_on(std::string_view action, const std::string& path, int code = errno) {
  fail(ErrorKind::io, "cannot {} {}: {}", action, path, cause_and_remedy(code));
}

std::string this_process() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  return fmt::format("process {} on {}", ::getpid(), host.data());
}

}  // namespace

class Descriptor {
 public:
  Descriptor(const std::string& path, int flags)
      : path_(path), fd_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    if (fd_ < 0) fail_on("open", path);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (fd_ >= 0) ::close(fd_);
  }

  // NFS reports failed writes here.
  void close() {
    if (::close(std::exchange(fd_, -1)) != 0) fail_on("close", path_);
  }

  // Stops early at the end of the file. Not pread, so that pipes work.
  [[nodiscard]] std::string read(std::int64_t offset, std::int64_t count) const {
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

  void fill(std::int64_t offset, std::span<char> bytes) const {
    while (!bytes.empty()) {
      const auto got = ::pread(fd_, bytes.data(), bytes.size(), offset);
      if (got < 0 && errno == EINTR) continue;
      if (got < 0) fail_on("read", path_);
      if (got == 0) fail(ErrorKind::io, "{} is cut short; restore it from a copy", path_);
      bytes = bytes.subspan(got);
      offset += got;
    }
  }

  void write(std::int64_t offset, std::string_view bytes) const {
    while (!bytes.empty()) {
      const auto put = ::pwrite(fd_, bytes.data(), bytes.size(), offset);
      if (put < 0 && errno == EINTR) continue;
      if (put < 0) fail_on("write", path_);
      bytes.remove_prefix(put);
      offset += put;
    }
  }

  // Some file systems cannot sync a directory, and say so with EINVAL.
  void sync() const {
    if (::fsync(fd_) != 0 && errno != EINVAL) fail_on("sync", path_);
  }

  // Returns 0 or the error's code. Either kind of lock belongs to the descriptor, so that it also
  // parts two Recorders of one process; but GPFS shows flock's to no other node.
  [[nodiscard]] int try_lock() const {
#ifdef F_OFD_SETLK
    struct flock whole {};
    whole.l_type = F_WRLCK;
    return ::fcntl(fd_, F_OFD_SETLK, &whole) == 0 ? 0 : errno;
#else
    return ::flock(fd_, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
#endif
  }

  // This sees both kinds.
  [[nodiscard]] bool is_locked() const {
    struct flock whole {};
    whole.l_type = F_WRLCK;
    return ::fcntl(fd_, F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
  }

  [[nodiscard]] std::string holder() const {
    const std::string text = read(0, 512);
    return text.empty() ? "just starting" : text.substr(0, text.find('\n'));
  }

  [[nodiscard]] bool still_has_its_name() const {
    struct stat own {};
    struct stat named {};
    return ::fstat(fd_, &own) == 0 && ::stat(path_.c_str(), &named) == 0 &&
           own.st_ino == named.st_ino;
  }

 private:
  std::string path_;
  int fd_;
};

FileLock::FileLock(std::string path)
    : path_(std::move(path)),
      token_(fmt::format("{}\n{}\n", this_process(),
                         std::chrono::system_clock::now().time_since_epoch().count())) {
  // A holder that ends between our open and our lock leaves us a file without a name.
  int code = 0;
  do {
    file_ = std::make_unique<Descriptor>(path_, O_RDWR | O_CREAT);
    code = file_->try_lock();
    if (code == EAGAIN || code == EACCES) {
      fail(ErrorKind::io,
           "another job ({}) holds {}; wait for it to end, or run this one in another folder",
           file_->holder(), path_);
    }
  } while (code == 0 && !file_->still_has_its_name());
  was_left_ = !Descriptor(path_, O_RDONLY).read(0, 1).empty();
  if (was_left_) return;  // A job that is yet refused must not stop the other.
  const auto error = attempt([&] { claim(); });
  if (!error) return;
  ::unlink(path_.c_str());
  throw Error(*error);
}

FileLock::~FileLock() {
  if (is_held()) ::unlink(path_.c_str());
}

void FileLock::claim() {
  if (is_held()) return;
  const Descriptor file(path_, O_WRONLY | O_CREAT);
  file.write(0, token_);
  file.sync();  // Or other nodes would not see it.
}

// By a new descriptor, for which NFS asks the server.
bool FileLock::is_held() const {
  std::string text;
  attempt([&] { text = read_at(path_, 0, std::ssize(token_)); });
  return text == token_;
}

void FileLock::check_held() const {
  // If the user has removed the file, the descriptor still shows who claimed it last.
  std::string text(token_.size(), '\0');
  if (file_exists(path_)) {
    text = read_at(path_, 0, std::ssize(token_));
  } else {
    attempt([&] { file_->fill(0, text); });
  }
  if (text == token_) return;
  fail(ErrorKind::io,
       "another job of this case has taken {} over, so this job stops before it writes again; run "
       "one job of a case at a time",
       path_);
}

std::string FileLock::holder_of(const std::string& path) {
  std::string holder;
  attempt([&] {
    const Descriptor file(path, O_RDONLY);
    if (file.is_locked()) holder = file.holder();
  });
  return holder;
}

std::string cause_and_remedy(int code) {
  return fmt::format("{}; {}", std::generic_category().message(code), remedy_for(code));
}

std::string read_text(const std::string& path, std::int64_t limit) {
  std::string text = read_at(path, 0, limit + 1);
  if (std::ssize(text) > limit) {
    fail(ErrorKind::io, "{} is larger than the limit of {} bytes; check that it is the right file",
         path, limit);
  }
  return text;
}

std::string read_at(const std::string& path, std::int64_t offset, std::int64_t count) {
  return Descriptor(path, O_RDONLY).read(offset, count);
}

void read_into(const std::string& path, std::int64_t offset, std::span<char> bytes) {
  Descriptor(path, O_RDONLY).fill(offset, bytes);
}

void write_at(const std::string& path, std::int64_t offset, std::string_view bytes) {
  Descriptor file(path, O_WRONLY);
  file.write(offset, bytes);
  file.close();
}

void write_pieces(const std::string& path, std::vector<FilePiece> pieces, bool is_new) {
  constexpr std::size_t cheaper_to_copy = 1 << 14;
  if (is_new) remove_file(path);
  Descriptor file(path, is_new ? O_WRONLY | O_CREAT | O_EXCL : O_WRONLY);
  std::ranges::sort(pieces, {}, &FilePiece::offset);
  std::string run;
  std::int64_t end = 0;
  for (const auto& [offset, bytes] : pieces) {
    const bool is_small = bytes.size() < cheaper_to_copy;
    if (offset != end || !is_small) {
      file.write(end - std::ssize(run), run);
      run.clear();
    }
    if (is_small) {
      run += bytes;
    } else {
      file.write(offset, bytes);
    }
    end = offset + std::ssize(bytes);
  }
  file.write(end - std::ssize(run), run);
  file.close();
}

std::int64_t file_size(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) fail_on("find", path);
  return status.st_size;
}

bool file_exists(const std::string& path) {
  return ::access(path.c_str(), F_OK) == 0;
}

bool is_directory(const std::string& path) {
  std::error_code missing_file;
  return std::filesystem::is_directory(path, missing_file);
}

std::vector<std::string> list_directory(const std::string& directory) {
  // Not std::filesystem's iterator, which ends the process if it runs out of memory.
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> entries(::opendir(directory.c_str()), close);
  if (!entries && errno == ENOENT) return {};
  if (!entries) fail_on("list", directory);
  std::vector<std::string> names;
  while (true) {
    errno = 0;
    const dirent* entry = ::readdir(entries.get());
    if (entry == nullptr) break;
    const std::string_view name = static_cast<const char*>(entry->d_name);
    if (name != "." && name != "..") names.emplace_back(name);
  }
  if (errno != 0) fail_on("list", directory);
  std::ranges::sort(names);
  return names;
}

bool same_file(const std::string& a, const std::string& b) {
  std::error_code missing_file;
  return std::filesystem::equivalent(a, b, missing_file);
}

void remove_file(const std::string& path) {
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) fail_on("remove", path);
}

void make_directories(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) fail_on("create the directory", path, error.value());
}

void check_can_write(const std::string& path) {
  const bool existed = file_exists(path);
  { const Descriptor file(path, existed ? O_WRONLY : O_WRONLY | O_CREAT); }
  if (!existed) remove_file(path);
}

void check_may_write_in(const std::string& directory) {
  std::string there = directory;
  while (!file_exists(there) && there != directory_of(there)) there = directory_of(there);
  if (::access((there + "/").c_str(), W_OK | X_OK) != 0) fail_on("write in", directory);
}

void sync_path(const std::string& path) {
  Descriptor(path, O_RDONLY).sync();
}

// Only a descriptor that may write is flushed when it is closed.
void draw_out_write_errors(const std::string& path) {
  if (::access(path.c_str(), W_OK) == 0) Descriptor(path, O_WRONLY).close();
}

void start_writeback([[maybe_unused]] const std::string& path) {
#ifdef __linux__
  const int fd = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return;
  ::sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
  ::close(fd);
#endif
}

void rename_file(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail_on("move a finished file to", to);
}

bool rename_unless_taken(const std::string& from, const std::string& to) {
  if (::link(from.c_str(), to.c_str()) != 0) return false;
  remove_file(from);
  return true;
}

void replace_by_temporary(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;  // Some file systems have no permissions to keep.
  const fs::perms permissions = fs::status(path, error).permissions();
  if (!error) fs::permissions(temporary_name(path), permissions, error);
  rename_file(temporary_name(path), path);
}

void replace_by_copy(const std::string& path, const std::string& source) {
  const std::string copy = temporary_name(path);
  remove_file(copy);
  std::error_code error;
  std::filesystem::copy_file(source, copy, error);
  if (error) {
    remove_file(copy);
    fail_on("copy", source, error.value());
  }
  sync_path(copy);
  rename_file(copy, path);
}

void replace_text(const std::string& path, std::string_view text, std::string temporary) {
  if (temporary.empty()) temporary = temporary_name(path);
  remove_file(temporary);
  {
    Descriptor file(temporary, O_WRONLY | O_CREAT | O_EXCL);
    file.write(0, text);
    file.sync();
    file.close();
  }
  rename_file(temporary, path);
  sync_path(directory_of(path));
}

std::string temporary_name(const std::string& path) {
  return path + std::string(temporary_suffix);
}

std::string directory_of(const std::string& path) {
  const std::filesystem::path parent = std::filesystem::path(path).parent_path();
  return parent.empty() ? "." : parent.string();
}

std::string base_name(const std::string& path) {
  return std::filesystem::path(path).filename();
}

std::string path_in(const std::string& directory, const std::string& name) {
  return directory == "." ? name : (std::filesystem::path(directory) / name).string();
}

}  // namespace landio
