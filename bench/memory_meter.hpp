#pragma once

namespace landio::bench {

/// How this process's resident memory has grown since the meter was made, in bytes. Needs Linux.
class MemoryMeter {
 public:
  MemoryMeter();
  [[nodiscard]] double now() const;
  [[nodiscard]] double peak() const;

 private:
  double start_ = 0;
};

}  // namespace landio::bench
