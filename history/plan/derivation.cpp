#include "history/plan/derivation.hpp"

#include <algorithm>

namespace landio {
namespace {

// One pass from the last term to the first, however many products share them.
std::vector<Derivation::Use> terms_on(const Space* space, std::span<const Product> products,
                                      const Formulas& formulas) {
  enum class Need { nothing, values, shares };
  std::vector<Need> needs(formulas.terms.size(), Need::nothing);
  const auto ask = [&](std::size_t term, bool for_shares) {
    needs[term] = std::max(needs[term], for_shares ? Need::shares : Need::values);
  };
  for (const Product& product : products) {
    if (product.term && product.sampled == space)
      ask(*product.term, product.over_cells || product.keeps_shares);
  }
  std::vector<Derivation::Use> uses;
  for (std::size_t index = needs.size(); index-- > 0;) {
    if (needs[index] == Need::nothing) continue;
    const Term& term = formulas.terms[index];
    uses.push_back({index, needs[index] == Need::shares && term.coarsest});
    for (const std::size_t argument : term.arguments)
      ask(argument, needs[index] == Need::shares || term.op == Op::share);
  }
  std::ranges::reverse(uses);
  return uses;
}

}  // namespace

std::vector<Derivation> derivations_of(std::span<const Product> products,
                                       const Formulas& formulas) {
  std::vector<Derivation> all;
  for (const Product& product : products) {
    if (!product.term || std::ranges::count(all, product.sampled, &Derivation::space) > 0) continue;
    all.push_back({product.sampled, product.level, terms_on(product.sampled, products, formulas)});
  }
  return all;
}

}  // namespace landio
