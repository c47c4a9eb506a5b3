#pragma once

#include <cstdint>
#include <vector>

#include "landio/options.hpp"

namespace landio {

/// This rank's share of a domain file, in the layout that the configuration asks for.
struct Domain {
  std::int64_t unstructured_size = 0;  ///< As in Grid.
  std::vector<double> lat;             ///< As in Grid.
  std::vector<double> lon;
  std::vector<std::int64_t> ids;  ///< From 0. This and the rest have one value per owned cell.
  std::vector<double> area;       ///< km^2, if `has_area`.
  std::vector<double> frac;       ///< Land fraction.
  std::vector<double> cell_lat;
  std::vector<double> cell_lon;
  bool has_area = false;  ///< The same on all ranks, with or without cells.
  /// As in Grid. Only a file with corners fills them.
  std::vector<std::int64_t> mesh_ids{};
  std::vector<double> mesh_lat{};
  std::vector<double> mesh_lon{};
  std::vector<double> corner_lat{};
  std::vector<double> corner_lon{};
  bool has_frac = false;  ///< Whether `frac` is the file's, and not just 1. Then grid() has it.

  [[nodiscard]] Grid grid() const;
};

}  // namespace landio
