#include "restart/interpolate/donor_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "decomp/nearest_search.hpp"
#include "model/subgrid_variables.hpp"
#include "restart/interpolate/source_file.hpp"

namespace landio {
namespace {

// ELM's codes.
constexpr int soil_landunit = 1;
constexpr int crop_landunit = 2;
constexpr int glacier_landunit = 4;  // With a column for each elevation class.
constexpr int bare_pft = 0;

// As a chord: 11 m, since coordinates may have passed through floats.
constexpr double same_place = 1.75e-6;
constexpr double same_coordinate_degrees = 1e-4;

// A point's kind has its types on these levels, or 0 where they are not compared.
constexpr std::array typed_levels{Level::landunit, Level::column, Level::pft};

// This rank's part of one level of the file. What the file lacks is empty.
struct SourcePoints {
  DistributionPtr where;
  std::vector<double> lat{};
  std::vector<double> lon{};
  std::vector<double> active{};
  PerLevel<std::optional<std::vector<std::int32_t>>> types{};

  [[nodiscard]] bool exists(std::size_t s) const {
    return std::abs(lat[s]) <= 90 + same_coordinate_degrees && std::abs(lon[s]) <= 1e6;
  }
  [[nodiscard]] bool is_active(std::size_t s) const { return active.empty() || active[s] > 0; }
  [[nodiscard]] bool is_on(int landunit, std::size_t s) const {
    return types[Level::landunit] && (*types[Level::landunit])[s] == landunit;
  }
  [[nodiscard]] bool is_bare_soil(Level level, std::size_t s) const {
    if (level != Level::pft) return is_on(soil_landunit, s);
    if (types[Level::landunit] && !is_on(soil_landunit, s)) return false;
    return types[level] && (*types[level])[s] == bare_pft;
  }
};

std::optional<SourcePoints> read_source(const Communicator& comm, RestartInput& input,
                                        const Hierarchy& hierarchy, Level level) {
  const Dimension* dimension = input.schema().find_dimension(format_word(level));
  if (dimension == nullptr) return std::nullopt;
  // In a file of this very subgrid, each point must be compared with its counterpart.
  const DistributionPtr& own = hierarchy.all[level]->where;
  SourcePoints source{own->size == dimension->length ? own : equal_blocks(comm, dimension->length)};
  const auto read = [&](const std::string& name) {
    return read_numbers(input, name, dimension->name, source.where);
  };
  auto lat = read(subgrid_name(level, "lat"));
  auto lon = read(subgrid_name(level, "lon"));
  if (!lat || !lon) return std::nullopt;
  source.lat = std::move(*lat);
  source.lon = std::move(*lon);
  if (auto active = read(subgrid_name(level, "active"))) source.active = std::move(*active);
  for (const Level upper : typed_levels) {
    const auto codes = upper <= level ? read(restart_type_name(level, upper)) : std::nullopt;
    if (!codes) continue;
    auto& types = source.types[upper].emplace();
    for (const double code : *codes)
      types.push_back(std::abs(code) < 0x1p31 ? static_cast<std::int32_t>(code) : missing_int);
  }
  return source;
}

// Each step is collective, and serves points that the earlier ones left without a donor.
class LevelSearch {
 public:
  LevelSearch(const Communicator& comm, const Hierarchy& hierarchy, const Weights& weights,
              Level level, const std::vector<UnitVector>& cells, SourcePoints source)
      : comm_(comm),
        hierarchy_(hierarchy),
        weights_(weights),
        level_(level),
        cells_(cells),
        cell_of_(hierarchy.levels[level]->cell),
        source_(std::move(source)),
        found_(cell_of_.size()) {
    for (std::size_t k = 0; k < typed_levels.size(); ++k) {
      if (host_has_types(typed_levels[k]) && source_.types[typed_levels[k]]) compared_.push_back(k);
    }
  }

  // Places and types alone cannot tell apart the cells at a pole, or like points of one cell.
  // Returns whether that settles all points.
  bool take_counterparts() {
    if (source_.where != hierarchy_.all[level_]->where) return false;
    const auto differ = [](double a, double b) {
      return !(std::abs(std::remainder(a - b, 360)) < same_coordinate_degrees);
    };
    const GridMap& grid = hierarchy_.grid;
    const auto has_moved = [&](LocalIndex p) {
      return differ(source_.lat[p], grid.lat[cell_of_[p]]) ||
             differ(source_.lon[p], grid.lon[cell_of_[p]]);
    };
    if (on_all_ranks(unserved(has_moved).size()) > 0) return false;
    const auto same = unserved([&](LocalIndex p) {
      return source_kind(p) == own_kind(p) && (source_.is_active(p) || !is_active(p));
    });
    for (const LocalIndex p : same) found_[p] = {source_.where->positions[p], 0};
    return on_all_ranks(found_.size() - same.size()) == 0;
  }

  // `nearest_cells`, if known, spare most of the search: few cells coincide with the file's.
  void take_inactive_twins(const std::vector<Nearest>& nearest_cells) {
    const auto asks = [&](LocalIndex p) {
      return !is_active(p) &&
             (nearest_cells.empty() || nearest_cells[cell_of_[p]].chord <= same_place);
    };
    search(
        unserved(asks), [&](std::size_t s) { return !source_.is_active(s); }, true, same_place);
  }

  // A point that becomes active later must not bring another place's stores with it.
  void take_like_points() {
    search(
        unserved([&](LocalIndex p) { return is_active(p); }),
        [&](std::size_t s) { return source_.is_active(s); }, true);
  }

  void take_any_glacier() {
    const auto gives = [&](std::size_t s) {
      return source_.is_active(s) && source_.is_on(glacier_landunit, s);
    };
    search(unserved([&](LocalIndex p) { return is_active(p) && is_on(glacier_landunit, p); }),
           gives, false);
  }

  void take_bare_soil() {
    const auto asks = [&](LocalIndex p) {
      return is_active(p) &&
             (level_ == Level::pft || is_on(soil_landunit, p) || is_on(crop_landunit, p));
    };
    const auto is_soil = [&](std::size_t s) {
      return source_.is_active(s) && source_.is_bare_soil(level_, s);
    };
    const auto points = unserved(asks);
    search(points, is_soil, false);
    fell_back_ = std::ranges::count_if(points, [&](LocalIndex p) { return found_[p].id >= 0; });
  }

  void report(const LogSink& log) const {
    std::array<std::int64_t, 4> counts{
        std::ssize(found_), fell_back_, std::ssize(unserved([](LocalIndex) { return true; })),
        std::ssize(unserved([&](LocalIndex p) { return is_active(p); }))};
    comm_.sum(counts);
    Nearest farthest{.chord = 0};
    for (const Nearest& donor : found_) {
      if (donor.id >= 0) farthest.chord = std::max(farthest.chord, donor.chord);
    }
    comm_.maximum({&farthest.chord, 1});
    const auto [points, fell_back, without, active_without] = counts;
    const std::int64_t idle = without - active_without;
    log(active_without > 0 ? Severity::warning : Severity::note,
        fmt::format("{}: {} points had a like donor, {} fell back to bare soil, {} had none{}; the "
                    "largest distance is {:.1f} km",
                    name_of(level_), points - fell_back - without, fell_back, active_without,
                    idle > 0 ? fmt::format(", and {} inactive ones needed none", idle) : "",
                    farthest.kilometres()));
  }

  [[nodiscard]] const std::vector<Nearest>& found() const { return found_; }

 private:
  [[nodiscard]] bool host_has_types(Level upper) const {
    return upper <= level_ && hierarchy_.has(upper) && hierarchy_.levels[upper]->type;
  }
  [[nodiscard]] std::int32_t own_type(LocalIndex p, Level upper) const {
    return weights_.types(hierarchy_, upper)[hierarchy_.ancestor(level_, p, upper)];
  }
  [[nodiscard]] bool is_on(int landunit, LocalIndex p) const {
    return host_has_types(Level::landunit) && own_type(p, Level::landunit) == landunit;
  }
  [[nodiscard]] bool is_active(LocalIndex p) const { return weights_.active[level_][p] != 0; }

  [[nodiscard]] SpotKind own_kind(LocalIndex p) const {
    SpotKind kind{};
    for (const std::size_t k : compared_) kind[k] = own_type(p, typed_levels[k]);
    return kind;
  }
  [[nodiscard]] SpotKind source_kind(std::size_t s) const {
    SpotKind kind{};
    for (const std::size_t k : compared_) kind[k] = (*source_.types[typed_levels[k]])[s];
    return kind;
  }

  [[nodiscard]] std::int64_t on_all_ranks(std::size_t count) const {
    auto total = static_cast<std::int64_t>(count);
    comm_.sum({&total, 1});
    return total;
  }

  [[nodiscard]] std::vector<LocalIndex> unserved(
      const std::function<bool(LocalIndex)>& wanted) const {
    std::vector<LocalIndex> points;
    for (LocalIndex p = 0; p < std::ssize(found_); ++p) {
      if (found_[p].id < 0 && wanted(p)) points.push_back(p);
    }
    return points;
  }

  void search(const std::vector<LocalIndex>& points, const std::function<bool(std::size_t)>& gives,
              bool by_kind, double reach = Nearest().chord) {
    if (on_all_ranks(points.size()) == 0) return;
    std::vector<Spot> spots;
    for (std::size_t s = 0; s < source_.lat.size(); ++s) {
      if (!source_.exists(s) || !gives(s)) continue;
      spots.push_back({place_at(source_.lat[s], source_.lon[s]),
                       by_kind ? source_kind(s) : SpotKind{}, source_.where->positions[s]});
    }
    const auto answers = NearestSearch(comm_, std::move(spots))
                             .find(static_cast<LocalIndex>(points.size()), [&](LocalIndex q) {
                               const LocalIndex p = points[q];
                               return Spot{cells_[cell_of_[p]], by_kind ? own_kind(p) : SpotKind{}};
                             });
    for (std::size_t q = 0; q < points.size(); ++q) {
      if (answers[q].chord <= reach) found_[points[q]] = answers[q];
    }
  }

  const Communicator& comm_;
  const Hierarchy& hierarchy_;
  const Weights& weights_;
  Level level_;
  const std::vector<UnitVector>& cells_;
  const std::vector<LocalIndex>& cell_of_;
  SourcePoints source_;
  std::vector<std::size_t> compared_;  ///< Indices into typed_levels.
  std::vector<Nearest> found_;
  std::int64_t fell_back_ = 0;
};

}  // namespace

std::map<std::string, Donors> find_donors(const Communicator& comm, RestartInput& input,
                                          const Hierarchy& hierarchy, const Weights& weights,
                                          const LogSink& log) {
  std::vector<UnitVector> cells(hierarchy.grid.lat.size());
  std::ranges::transform(hierarchy.grid.lat, hierarchy.grid.lon, cells.begin(), place_at);
  std::vector<Nearest> nearest_cells;
  std::map<std::string, Donors> donors;
  for (const Level level : subgrid_levels) {
    auto source = hierarchy.has(level) ? read_source(comm, input, hierarchy, level) : std::nullopt;
    if (!source) continue;
    const std::int64_t size = source->where->size;
    LevelSearch search(comm, hierarchy, weights, level, cells, std::move(*source));
    const bool are_own = search.take_counterparts();
    search.take_inactive_twins(nearest_cells);
    search.take_like_points();
    search.take_any_glacier();
    search.take_bare_soil();
    search.report(log);
    if (level == Level::gridcell) nearest_cells = search.found();
    std::vector<std::int64_t> positions(search.found().size());
    std::ranges::transform(search.found(), positions.begin(), &Nearest::id);
    donors.emplace(format_word(level), Donors(comm, size, std::move(positions)))
        .first->second.are_own = are_own;
  }
  return donors;
}

}  // namespace landio
