#include "model/cell_sum.hpp"

#include <cmath>

namespace landio {
namespace {

constexpr int limb_bits = 31;  // Leaves room for 2^32 cells.
constexpr int top_bit = 50;

}  // namespace

void CellSum::add(std::int64_t id, double value) {
  if (!std::isgreaterequal(value, 0.0) || value >= std::ldexp(1, top_bit)) {
    ++words_.back();
    return;
  }
  const std::uint64_t draw = static_cast<std::uint64_t>(id + 1) * 0x9e3779b97f4a7c15U;
  std::int64_t* word = words_.data();
  for (const double term : {value, value * std::ldexp(static_cast<double>(draw >> 32), -32)}) {
    double rest = std::ldexp(term, limb_bits - top_bit);
    for (int limb = 0; limb < limbs; ++limb) {
      double whole = 0;
      rest = std::ldexp(std::modf(rest, &whole), limb_bits);
      *word++ += static_cast<std::int64_t>(whole);
    }
  }
}

double CellSum::total(int first) const {
  double sum = 0;
  for (int limb = limbs; limb > 0; --limb)
    sum += std::ldexp(static_cast<double>(words_.at(first + limb - 1)), top_bit - limb * limb_bits);
  return sum;
}

}  // namespace landio
