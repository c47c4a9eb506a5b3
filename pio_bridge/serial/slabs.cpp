#include "pio_bridge/serial/slabs.hpp"

#include <algorithm>

namespace landio {

std::vector<Slab> slabs_of(std::span<const std::int64_t> shape, std::int64_t first,
                           std::int64_t count) {
  if (shape.empty()) return std::vector<Slab>(count > 0 ? 1 : 0);
  std::vector<Slab> slabs;
  while (count > 0) {
    Slab slab{std::vector<std::int64_t>(shape.size()), std::vector<std::int64_t>(shape.size(), 1)};
    std::int64_t outer = first;
    bool spans_inner = true;  // A dimension can grow only if all faster ones are whole.
    for (std::size_t d = shape.size(); d-- > 0;) {
      slab.start[d] = d == 0 ? outer : outer % shape[d];
      if (spans_inner) {
        const std::int64_t fitting = std::max<std::int64_t>(count / slab.values, 1);
        slab.count[d] = d == 0 ? fitting : std::min(fitting, shape[d] - slab.start[d]);
        slab.values *= slab.count[d];
        spans_inner = slab.count[d] == shape[d];
      }
      if (d > 0) outer /= shape[d];
    }
    first += slab.values;
    count -= slab.values;
    slabs.push_back(std::move(slab));
  }
  return slabs;
}

}  // namespace landio
