#pragma once

#include <cmath>

/// The functions whose last bit depends on the maths library. Intel's compilers link their own
/// before the system's, even into a host of a landio that GCC built. It lacks these names, which
/// glibc has for the same functions, so all compilers on one system write the same files.
namespace landio::maths {

#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 27)
double asin(double x) noexcept __asm__("asinf64");
double atan2(double y, double x) noexcept __asm__("atan2f64");
double cos(double x) noexcept __asm__("cosf64");
double exp(double x) noexcept __asm__("expf64");
double hypot(double x, double y) noexcept __asm__("hypotf64");
double log(double x) noexcept __asm__("logf64");
double pow(double x, double y) noexcept __asm__("powf64");
double sin(double x) noexcept __asm__("sinf64");
#else
using std::asin, std::atan2, std::cos, std::exp, std::hypot, std::log, std::pow, std::sin;
#endif

}  // namespace landio::maths
