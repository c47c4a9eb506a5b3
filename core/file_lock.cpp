#include "core/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio {
namespace {

std::string this_process() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  return fmt::format("process {} on {}", ::getpid(), host.data());
}

// Returns 0 or the error's code. Either kind of lock belongs to the descriptor, so that it also
// parts two Recorders of one process; but GPFS shows flock's to no other node.
int try_lock(const Descriptor& file) {
#ifdef F_OFD_SETLK
  struct flock whole {};
  whole.l_type = F_WRLCK;
  return ::fcntl(file.number(), F_OFD_SETLK, &whole) == 0 ? 0 : errno;
#else
  return ::flock(file.number(), LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
#endif
}

// This sees both kinds.
bool is_locked(const Descriptor& file) {
  struct flock whole {};
  whole.l_type = F_WRLCK;
  return ::fcntl(file.number(), F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

std::string holder_in(const Descriptor& file) {
  const std::string text = file.read(0, 512);
  return text.empty() ? "just starting" : text.substr(0, text.find('\n'));
}

bool still_has_name(const Descriptor& file, const std::string& path) {
  struct stat own {};
  struct stat named {};
  return ::fstat(file.number(), &own) == 0 && ::stat(path.c_str(), &named) == 0 &&
         own.st_ino == named.st_ino;
}

}  // namespace

FileLock::FileLock(std::string path)
    : path_(std::move(path)),
      token_(fmt::format("{}\n{}\n", this_process(),
                         std::chrono::system_clock::now().time_since_epoch().count())) {
  // A holder that ends between our open and our lock leaves us a file without a name.
  int code = 0;
  do {
    file_.emplace(path_, O_RDWR | O_CREAT);
    code = try_lock(*file_);
    if (code == EAGAIN || code == EACCES) {
      fail(ErrorKind::io,
           "another job ({}) holds {}; wait for it to end, or run this one in another folder",
           holder_in(*file_), path_);
    }
  } while (code == 0 && !still_has_name(*file_, path_));
  was_left_ = !Descriptor(path_, O_RDONLY).read(0, 1).empty();
  if (was_left_) return;  // A job that is yet refused must not stop the other.
  const auto error = attempt([&] { claim(); });
  if (!error) return;
  ::unlink(path_.c_str());
  throw Error(*error);
}

FileLock::~FileLock() {
  if (!attempt_alone([&] { check_held(); })) ::unlink(path_.c_str());
}

void FileLock::claim() {
  if (!attempt([&] { check_held(); })) return;
  const Descriptor file(path_, O_WRONLY | O_CREAT);
  file.write(0, token_);
  file.sync();  // Or other nodes would not see it.
}

// By a new descriptor, for which NFS asks the server.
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
    if (is_locked(file)) holder = holder_in(file);
  });
  return holder;
}

}  // namespace landio
