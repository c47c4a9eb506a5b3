#pragma once

#include <cfenv>

namespace landio {

/// Turns this thread's floating-point traps off for its lifetime, and then restores the host's
/// traps and flags. NaN and overflow in a field must be reported, not crash the model.
class NoTraps {
 public:
  NoTraps() { std::feholdexcept(&saved_); }
  NoTraps(const NoTraps&) = delete;
  NoTraps& operator=(const NoTraps&) = delete;
  ~NoTraps() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace landio
