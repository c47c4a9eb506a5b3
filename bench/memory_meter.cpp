#include "bench/memory_meter.hpp"

#include <fstream>
#include <string>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/errors.hpp"

namespace landio::bench {
namespace {

double status_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return 1024 * std::stod(line.substr(key.size()));
  }
  fail(ErrorKind::io, "measuring memory needs Linux's /proc/self/status.");
}

}  // namespace

MemoryMeter::MemoryMeter() {
#ifdef __GLIBC__
  // Freed pages that stayed resident would be used again unseen.
  malloc_trim(0);
#endif
  // Resets the kernel's record of the peak.
  std::ofstream("/proc/self/clear_refs") << "5";
  start_ = status_bytes("VmRSS:");
}

double MemoryMeter::now() const {
  return status_bytes("VmRSS:") - start_;
}

double MemoryMeter::peak() const {
  return status_bytes("VmHWM:") - start_;
}

}  // namespace landio::bench
