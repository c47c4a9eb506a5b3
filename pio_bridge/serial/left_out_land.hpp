#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pio_bridge/serial/map_file.hpp"

namespace landio {

/// Finds the land that a conservative map drops although it lies inside the target grid. It is told
/// of some land cells, and then shown all targets. Needs no MPI.
class LeftOutLand {
 public:
  explicit LeftOutLand(const MapFile::Shape& shape) : shape_(shape) {}

  void add_land(std::int64_t id, const MapFile::Source& source);
  /// Whether any cell may lie outside the target grid, so that the targets must be looked at.
  [[nodiscard]] bool has_doubts() const { return !probes_.empty(); }
  /// A block as MapFile gives it.
  void look_in(std::span<const double> targets);
  /// The ids of such cells, in the order in which they were added.
  [[nodiscard]] std::vector<std::int64_t> cells() const;

 private:
  struct Suspect {
    std::int64_t id;
    int probes_outside;
  };
  /// A place that must be inside the target grid for its suspect to be.
  struct Probe {
    std::array<double, 3> place;
    std::size_t suspect;
    bool is_inside = false;
  };

  MapFile::Shape shape_;
  std::vector<Suspect> suspects_;
  std::vector<Probe> probes_;
  bool is_sorted_ = false;  ///< From south to north.
};

/// Throws a config error unless `count` is 0.
void check_none_left_out(const std::string& path, std::int64_t count, std::int64_t first_id);

}  // namespace landio
