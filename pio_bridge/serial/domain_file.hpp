#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pio_bridge/serial/esmf_mesh.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {

struct LandCell {
  std::int64_t id = 0;  ///< Its place in the flattened grid, from 0.
  double lat = 0;       ///< Degrees. Longitudes keep the file's convention.
  double lon = 0;
  double area = 0;  ///< km^2; 0 if the file has none.
  double frac = 1;
};

/// A grid and its land mask, read by one process a block at a time. Needs no MPI.
/// The file is in CIME's layout, a SCRIP grid or an ESMF mesh.
/// A grid with one row, or whose coordinates are not a row's and a column's, is unstructured.
class DomainFile {
 public:
  /// Reads the whole file once, and throws `bad_file` if any land cell cannot be used.
  explicit DomainFile(std::string path);

  /// Ocean included.
  [[nodiscard]] std::int64_t points() const { return rows_ * columns_; }
  [[nodiscard]] std::int64_t land_cells() const { return land_cells_; }
  [[nodiscard]] bool structured() const { return !lat_axis_.empty(); }
  /// Both are empty if the grid is unstructured.
  [[nodiscard]] const std::vector<double>& lat_axis() const { return lat_axis_; }
  [[nodiscard]] const std::vector<double>& lon_axis() const { return lon_axis_; }
  [[nodiscard]] bool has_area() const { return area_.has_value(); }
  [[nodiscard]] bool has_frac() const { return frac_.has_value(); }

  [[nodiscard]] std::int64_t blocks() const;
  /// The land cells of one of the blocks that the grid is read in, by rising id.
  [[nodiscard]] std::vector<LandCell> land_in(std::int64_t block) const;
  template <class Visit>
  void for_each_land_cell(const Visit& visit) const {
    for (std::int64_t block = 0; block < blocks(); ++block) {
      for (const LandCell& cell : land_in(block)) visit(cell);
    }
  }
  /// How many corners the file gives each point; 0 without them.
  [[nodiscard]] std::int64_t corners() const;
  /// For each point of a block: its latitude and longitude, its corners' latitudes, and their
  /// longitudes. Empty if any is missing.
  [[nodiscard]] std::vector<double> mesh_in(std::int64_t block) const;

 private:
  enum class Varies { by_point, by_row, by_column };
  struct Source {
    const Variable* variable = nullptr;
    Varies varies = Varies::by_point;
    double unit = 1;  ///< Turns the file's unit into ours.
  };

  void describe_map();
  void describe_list();
  [[nodiscard]] Source source(const Variable& variable, double unit,
                              Varies if_axis = Varies::by_point) const;
  /// One value per point of the block; NaN where it is missing.
  [[nodiscard]] std::vector<double> values(const Source& source, std::int64_t block) const;
  [[nodiscard]] double required(const Source& source, double value, std::int64_t id, double least,
                                double most) const;
  [[nodiscard]] LatLons centres_in(std::int64_t block) const;
  [[nodiscard]] LatLons corners_in(std::int64_t block) const;
  /// The number of points before the latitude first changes.
  [[nodiscard]] std::int64_t first_row_length() const;
  void find_axes();

  SerialFile file_;
  std::int64_t rows_ = 1;
  std::int64_t columns_ = 1;
  const Variable* grid_ = nullptr;  ///< One that has a value for each point.
  std::optional<EsmfMesh> mesh_;
  const Variable* corner_lat_ = nullptr;
  const Variable* corner_lon_ = nullptr;
  std::optional<Source> mask_;  ///< Without it, all is land.
  Source lat_;
  Source lon_;
  std::optional<Source> area_;
  std::optional<Source> frac_;
  std::vector<double> lat_axis_;
  std::vector<double> lon_axis_;
  std::int64_t land_cells_ = 0;
};

}  // namespace landio
