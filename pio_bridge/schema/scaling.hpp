#pragma once

#include <optional>

#include "pio_bridge/schema/schema.hpp"

namespace landio {

/// What a variable's stored numbers stand for, by NetCDF's conventions for packed data.
class Scaling {
 public:
  explicit Scaling(const Variable& variable);

  /// Whether any number stands for another.
  [[nodiscard]] bool is_packed() const { return is_packed_; }
  /// How far packing may have moved a value.
  [[nodiscard]] double resolution() const;
  /// Nothing for the variable's `_FillValue` or `missing_value`.
  [[nodiscard]] std::optional<double> value_of(double stored) const;

 private:
  double factor_;
  double offset_;
  double wrap_ = 0;  ///< What `_Unsigned` adds to a negative number.
  std::optional<double> fill_;
  std::optional<double> absent_;
  bool is_real_;
  bool is_packed_;
};

}  // namespace landio
