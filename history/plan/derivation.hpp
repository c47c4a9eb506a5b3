#pragma once

#include <span>
#include <vector>

#include "history/plan/formulas.hpp"
#include "history/plan/product.hpp"

namespace landio {

/// The terms that a tape evaluates on the points of one space.
struct Derivation {
  struct Use {
    std::size_t term;
    bool has_shares;  ///< Whether anything asks what area its values stand for.
  };

  const Space* space;
  Level level;
  std::vector<Use> terms{};  ///< Arguments come first.
};

/// One for each space that a defined product is sampled on, in the order of the products.
std::vector<Derivation> derivations_of(std::span<const Product> products, const Formulas& formulas);

}  // namespace landio
