#pragma once

#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace landio {

/// Gives this thread IEEE's default arithmetic for its lifetime, and then restores the host's
/// traps, flags and modes. NaN and overflow in a field must be reported, not crash the model. And a
/// file must not depend on whether the host flushes tiny numbers to zero, as Intel's programs do.
class NoTraps {
 public:
  NoTraps() {
    std::feholdexcept(&saved_);
#ifdef __x86_64__
    _mm_setcsr(_MM_MASK_MASK);  // Intel's fesetenv(FE_DFL_ENV) would go on flushing.
#else
    std::fesetenv(FE_DFL_ENV);
#endif
  }
  NoTraps(const NoTraps&) = delete;
  NoTraps& operator=(const NoTraps&) = delete;
  ~NoTraps() {
    std::fesetenv(&saved_);
#ifdef __x86_64__
    _mm_setcsr(saved_modes_);
#endif
  }

 private:
  std::fenv_t saved_{};
#ifdef __x86_64__
  unsigned saved_modes_ = _mm_getcsr();
#endif
};

}  // namespace landio
