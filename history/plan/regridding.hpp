#pragma once

#include <string>
#include <vector>

#include "decomp/hierarchy.hpp"
#include "pio_bridge/serial/map_file.hpp"

namespace landio {

/// A rank's rows of a map's matrix, and how their sources' values get here.
struct MatrixPart {
  struct Peer {
    int rank;
    std::int64_t cells;
  };
  struct Term {
    std::int64_t place;  ///< Among the cells that arrive.
    double weight;       ///< The map's, times the source's land fraction.
  };
  /// A row with negative weights, whose sum can be near 0 once some are left out or scaled down.
  struct SignedRow {
    std::int64_t row;
    bool is_all_land;  ///< Whether its sources fill the target, and are land throughout.
  };

  std::vector<Peer> sends;
  std::vector<LocalIndex> sent_cells;  ///< For one peer after another.
  std::vector<double> sent_landfrac;   ///< Of those; never 0.
  std::vector<Peer> receives;
  std::int64_t most_cells = 0;  ///< That any rank sends or receives.
  std::vector<Term> terms;      ///< Target by target, in the order of their sources' ids.
  std::vector<std::size_t> starts{0};
  std::vector<SignedRow> signed_rows;
};

/// The target grid of `hist_map`. Each rank has one stretch of its points; a tool has none.
struct Regridding {
  std::string path;
  MapFile::Shape shape;
  std::vector<Band> lat_axis;  ///< Both are empty unless the grid is rectangular.
  std::vector<Band> lon_axis;
  DistributionPtr stretch = make_distribution(shape.targets, {});
  std::vector<double> targets{};   ///< Of the stretch, as MapFile gives them.
  std::vector<double> landfrac{};  ///< Likewise.
  DistributionPtr land = stretch;  ///< Those of its points that have sources: the matrix's rows.
  MatrixPart matrix{};
};

}  // namespace landio
