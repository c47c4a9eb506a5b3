#include "saboteur.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <thread>
#include <utility>

namespace faults {
namespace {

namespace fs = std::filesystem;

struct Watch {
  fs::path folder;
  Fault fault;
  int rank = 0;
  std::vector<int> processes;
  std::int64_t calls = 0;
  bool struck = false;
  std::string trace{};
  std::thread killer{};
  fs::path has_lost_write{};
};

// The C library's interface leaves no other place for these.
std::atomic<bool> armed = false;
std::mutex watch_mutex;
Watch watch;

void limit_file_size(rlim_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = std::min(bytes, limit.rlim_max);
  setrlimit(RLIMIT_FSIZE, &limit);
}

// The other ranks learn of a fault from a marker beside the folder.
bool strikes_now() {
  const std::string marker = watch.folder.string() + ".struck";
  if (watch.rank == watch.fault.rank && watch.calls == watch.fault.call) {
    mkdir(marker.c_str(), 0777);
    return true;
  }
  return watch.fault.on_all_ranks && watch.fault.effect != "kill" && !watch.struck &&
         fs::exists(marker);
}

void kill_ranks() {
  std::this_thread::sleep_for(std::chrono::microseconds(watch.fault.amount));
  for (const int process : watch.processes) {
    if (watch.fault.on_all_ranks && process != getpid()) kill(process, SIGKILL);
  }
  raise(SIGKILL);
}

// Whether the call is to fail.
bool intercept(std::string_view call, const fs::path& file) {
  const std::lock_guard lock(watch_mutex);
  // Open MPI makes and removes an empty file of its own at each open.
  if (file.parent_path() != watch.folder || file.stem().extension() == ".locktest") return false;
  watch.trace += std::string(call) + " " + file.filename().string() + "\n";
  const std::string& effect = watch.fault.effect;
  const bool now = effect != "none" && strikes_now();
  ++watch.calls;
  watch.struck |= now;
  if (now && effect == "kill") {
    if (watch.fault.amount == 0) kill_ranks();
    watch.killer = std::thread(kill_ranks);
  }
  if (now && effect == "limit") limit_file_size(watch.fault.amount);
  if (now && effect == "once") return true;
  if (now && effect == "late") watch.has_lost_write = file;
  if (file == watch.has_lost_write && (call == "close" || call == "sync")) {
    watch.has_lost_write.clear();
    return true;
  }
  return watch.struck && effect == "full" && (call == "sync" || call == "write");
}

// MPICH unlinks a null path when a limit of size denies it shared memory.
bool fails(std::string_view call, const char* path) {
  return armed && path != nullptr && intercept(call, fs::absolute(path).lexically_normal());
}

// Closing fails only by reporting an earlier write.
bool may_hold_writes(int descriptor) {
  struct stat status {};
  return (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY && fstat(descriptor, &status) == 0 &&
         status.st_size > 0;
}

bool fails(std::string_view call, int descriptor) {
  if (!armed || (call == "close" && !may_hold_writes(descriptor))) return false;
  std::error_code ignored;
  const auto file = fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
  return intercept(call, fs::is_directory(file, ignored) ? file / "." : file);
}

int no_space() {
  errno = ENOSPC;
  return -1;
}

template <class Function>
Function* real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

void arm(const std::string& folder, const Fault& fault, int rank, std::vector<int> processes) {
  const std::lock_guard lock(watch_mutex);
  watch = {fs::canonical(folder), fault, rank, std::move(processes)};
  std::signal(SIGXFSZ, SIG_IGN);
  armed = true;
}

std::string disarm() {
  const std::lock_guard lock(watch_mutex);
  if (watch.killer.joinable()) watch.killer.join();
  armed = false;
  limit_file_size(RLIM_INFINITY);
  return watch.trace;
}

}  // namespace faults

#define REAL(name) faults::real(name, #name)
#define UNLESS_IT_FAILS(call, file, action) \
  faults::fails(call, file) ? faults::no_space() : (action)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int file, const void* bytes, size_t count) {
  return UNLESS_IT_FAILS("write", file, REAL(write)(file, bytes, count));
}
ssize_t writev(int file, const iovec* parts, int count) {
  return UNLESS_IT_FAILS("write", file, REAL(writev)(file, parts, count));
}
ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
  return UNLESS_IT_FAILS("write", file, REAL(pwrite)(file, bytes, count, offset));
}
ssize_t pwrite64(int file, const void* bytes, size_t count, off64_t offset) {
  return UNLESS_IT_FAILS("write", file, REAL(pwrite64)(file, bytes, count, offset));
}
ssize_t pwritev(int file, const iovec* parts, int count, off_t offset) {
  return UNLESS_IT_FAILS("write", file, REAL(pwritev)(file, parts, count, offset));
}
int fsync(int file) {
  return UNLESS_IT_FAILS("sync", file, REAL(fsync)(file));
}
int ftruncate(int file, off_t size) noexcept {
  return UNLESS_IT_FAILS("truncate", file, REAL(ftruncate)(file, size));
}
int ftruncate64(int file, off64_t size) noexcept {
  return UNLESS_IT_FAILS("truncate", file, REAL(ftruncate64)(file, size));
}
int truncate(const char* path, off_t size) noexcept {
  return UNLESS_IT_FAILS("truncate", path, REAL(truncate)(path, size));
}
int rename(const char* from, const char* to) noexcept {
  return UNLESS_IT_FAILS("rename", to, REAL(rename)(from, to));
}
int unlink(const char* path) noexcept {
  return UNLESS_IT_FAILS("unlink", path, REAL(unlink)(path));
}
// The descriptor is released even when closing reports an error.
int close(int file) {
  const bool failed = faults::fails("close", file);
  const int status = REAL(close)(file);
  return failed ? faults::no_space() : status;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
