#pragma once

#include <optional>

#include "config/settings.hpp"
#include "decomp/hierarchy.hpp"
#include "pio_bridge/serial/serial_file.hpp"

// A startup run of one cell may take its state from one of the cells of a larger `finidat`.
namespace landio {

/// That cell.
struct CellInFile {
  double lat = 0;
  double lon = 0;
  double distance_km = 0;  ///< From the run's cell.
  /// Where its points lie along the dimension of each level.
  PerLevel<std::int64_t> first{};
  PerLevel<std::int64_t> count{};

  /// Where the run's own points of that level lie in a dimension of `size`.
  [[nodiscard]] DistributionPtr places(const Hierarchy& hierarchy, Level level,
                                       std::int64_t size) const;
  /// For the log, such as "the cell at lat 42.5, lon 288".
  [[nodiscard]] std::string text() const;
};

/// Whether the run is of that kind, and the file has several cells and says where they are.
bool takes_one_cell(const Settings& settings, const Hierarchy& hierarchy, const Schema& finidat);

/// Serial. The file's cell at that place or, with `single_column`, its nearest. Throws a `bad_file`
/// error if it has none there, or none near.
CellInFile find_cell(const Settings& settings, const Hierarchy& hierarchy, const SerialFile& file,
                     double lat, double lon);

}  // namespace landio
