#include "pio_bridge/schema/scaling.hpp"

#include <cmath>

namespace landio {

Scaling::Scaling(const Variable& variable)
    : factor_(variable.attributes.number("scale_factor").value_or(1)),
      offset_(variable.attributes.number("add_offset").value_or(0)),
      fill_(variable.attributes.number("_FillValue")),
      absent_(variable.attributes.number("missing_value")),
      is_real_(is_real(variable.type)),
      is_packed_(factor_ != 1 || offset_ != 0) {
  if (is_packed_ && !is_real_ && variable.attributes.text("_Unsigned").starts_with("true")) {
    wrap_ = std::exp2(8 * size_of(variable.type));
  }
}

double Scaling::resolution() const {
  return is_packed_ && !is_real_ ? std::abs(factor_) : 0;
}

// Only quiet comparisons: hosts may trap invalid operations.
std::optional<double> Scaling::value_of(double stored) const {
  if (stored == fill_ || stored == absent_) return std::nullopt;
  if (!is_packed_) return stored;
  if (std::isnan(stored)) return std::nullopt;
  return (std::isless(stored, 0.0) ? stored + wrap_ : stored) * factor_ + offset_;
}

}  // namespace landio
