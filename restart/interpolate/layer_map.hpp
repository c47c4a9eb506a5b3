#pragma once

#include <optional>
#include <span>
#include <vector>

#include "config/catalogue/catalogue.hpp"

namespace landio {

/// Carries profiles from one axis's layers, in any order, to another's.
class LayerMap {
 public:
  enum class Rule {
    blend,    ///< The line between the two layers around that have a value, or the outermost's.
    nearest,  ///< The nearer of those two.
    share,    ///< Each layer's amount is shared out by thickness. Both axes need bounds.
  };

  /// Besides `missing` and NaN, `own_missing` marks a layer without a value.
  LayerMap(const AxisInfo& from, const AxisInfo& to, Rule rule, std::optional<double> own_missing);

  /// Takes values as [outer][layer][inner], and gives them so.
  [[nodiscard]] std::vector<double> apply(std::span<const double> values, std::size_t inner) const;

 private:
  struct Layer {
    double coordinate;
    std::size_t index;
  };
  struct Overlap {
    std::size_t index;
    double share;  ///< Of that layer of the source.
  };
  struct Profile {
    const double* values;
    std::size_t stride;

    double operator[](std::size_t layer) const { return values[layer * stride]; }
  };

  [[nodiscard]] bool is_value(double x) const;
  [[nodiscard]] std::optional<double> value_at(double coordinate, Profile profile) const;
  [[nodiscard]] std::optional<double> amount_in(std::size_t layer, Profile profile) const;

  std::vector<Layer> from_;  ///< Rising.
  std::vector<double> to_;
  std::vector<std::vector<Overlap>> overlaps_;  ///< For each of those, if amounts are shared.
  Rule rule_;
  std::optional<double> own_missing_;
};

}  // namespace landio
