/* Preloaded, it holds each write at an offset back to 100 MB/s, by sleeping. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library asks for it. */
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static ssize_t held_back(long written) {
  const long nanoseconds = 10 * written;
  const struct timespec pause = {nanoseconds / 1000000000, nanoseconds % 1000000000};
  if (written > 0) nanosleep(&pause, NULL);
  return written;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved. */
ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
  return held_back(syscall(SYS_pwrite64, file, bytes, count, offset));
}

ssize_t pwrite64(int file, const void* bytes, size_t count, off64_t offset) {
  return pwrite(file, bytes, count, offset);
}

ssize_t pwritev(int file, const struct iovec* parts, int count, off_t offset) {
  return held_back(syscall(SYS_pwritev, file, parts, count, offset, 0));
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
