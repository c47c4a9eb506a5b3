#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "decomp/hierarchy.hpp"
#include "pio_bridge/serial/grid_values.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {

/// A weights file as ESMF, NCO and TempestRemap write it, read by one process a block at a time.
/// Needs no MPI. Points count from 0, and coordinates are in degrees.
class MapFile {
 public:
  /// The points or links that are read at once. The checksum depends on it.
  static constexpr std::int64_t block = 1 << 15;

  /// The values that each target has, before its corners' latitudes and then their longitudes.
  /// `area` is in km^2. A weight times its target's `scale` is a share of that whole area.
  enum Column { lat, lon, area, scale, first_corner };

  struct Shape {
    std::int64_t sources = 0;
    std::int64_t links = 0;
    std::int64_t targets = 0;
    std::int64_t row_length = 0;  ///< Of the target grid; 0 if it is unstructured.
    std::int64_t corners = 0;     ///< Of each target; 0 if the file has none.
    bool has_area = false;
    bool is_conservative = false;
    bool is_global = false;      ///< Whether the targets' areas add up to the Earth's.
    std::uint64_t checksum = 0;  ///< Of the links and the targets.

    [[nodiscard]] std::int64_t columns() const { return first_corner + 2 * corners; }
  };
  struct Link {
    std::int64_t source;
    std::int64_t target;
    double weight;
  };
  struct Source {
    double lat;
    double lon;
    double tolerance;  ///< How far another tool's centre of this cell may lie, in Earth's radii.
    double reach;      ///< To its farthest corner, likewise; 0 if the file has no corners.
    /// The share of its area that the weights hand on. Just 0 or 1 unless the areas bear that out.
    double mapped;
    bool is_masked;
  };

  /// Reads the links and the targets once, and throws `bad_file` if any cannot be used.
  explicit MapFile(std::string path);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// Both are empty unless the target grid is rectangular.
  [[nodiscard]] const std::vector<Band>& lat_axis() const { return lat_axis_; }
  [[nodiscard]] const std::vector<Band>& lon_axis() const { return lon_axis_; }

  /// Each gives the block that begins at `first`.
  [[nodiscard]] std::vector<Link> links(std::int64_t first) const;
  [[nodiscard]] std::vector<Source> sources(std::int64_t first) const;
  [[nodiscard]] std::vector<double> targets(std::int64_t first) const;

 private:
  /// `side` is "a" for the sources and "b" for the targets.
  [[nodiscard]] std::int64_t points_of(const std::string& side) const;
  /// A block's centres, or where the file has none the means of the corners.
  [[nodiscard]] LatLons centres_of(const std::string& side, std::int64_t first,
                                   const LatLons& corners) const;
  [[nodiscard]] double km2_per_unit_of(const char* name) const;
  [[nodiscard]] std::vector<double> read_targets(std::int64_t first, double area_unit) const;
  /// Reads all targets, and returns the area that a weight of 1 stands for in each.
  std::vector<float> survey_targets();
  void survey_sources(const std::vector<float>& target_areas);
  [[nodiscard]] std::int64_t length_of(const char* name) const;
  [[nodiscard]] std::int64_t corners_of(const char* lat_name, const char* lon_name,
                                        std::int64_t points) const;
  /// A block of a variable that has `width` values for each of `size` entries. Angles are in
  /// degrees. If the file lacks the variable, all values are `otherwise`, if that is given.
  [[nodiscard]] std::vector<double> read(const char* name, std::int64_t size, std::int64_t first,
                                         std::int64_t width = 1,
                                         std::optional<double> otherwise = {}) const;
  /// Returns false if the target does not lie on the axes so far.
  bool extend_axes(std::int64_t target, const double* values);

  SerialFile file_;
  Shape shape_;
  std::vector<Band> lat_axis_;
  std::vector<Band> lon_axis_;
  std::vector<float> mapped_;  ///< Per source.
};

/// These throw a config error that says that the map at `path` is for another grid.
void check_source_count(const std::string& path, std::int64_t sources, std::int64_t grid_points);
void check_source(const std::string& path, const MapFile::Source& source, std::int64_t id,
                  double lat, double lon);

}  // namespace landio
