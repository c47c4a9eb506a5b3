// A start from a restart of another grid, against one from this grid.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench/commands.hpp"
#include "bench/host.hpp"
#include "bench/memory_meter.hpp"
#include "core/errors.hpp"

namespace landio::bench {
namespace {

template <class Items>
Items one_in(std::size_t stride, const Items& all) {
  Items few;
  for (std::size_t i = 0; i < all.size(); i += stride) few.push_back(all[i]);
  return few;
}

// A model on some of the land, and a restart of it.
struct Origin {
  Origin(const Bench& bench, const Land& land, std::size_t stride)
      : model(bench, {land.lat, land.lon, one_in(stride, land.ids)}, Depth::elm,
              one_in(25, state_variables(15))),
        folder(bench) {
    Recorder recorder =
        start_recorder(bench, model, Role::state, folder, {{"restart_verify", "false"}});
    recorder.step(1);
    recorder.write_restart();
    recorder.close();
    path = folder.file_named(".r.");
  }

  Model model;
  Folder folder;
  std::string path;
};

// The haversine of the angle, which rises with the distance.
double remoteness(const Land& from, std::int64_t from_id, const Land& to, std::int64_t to_id) {
  constexpr double radian = std::numbers::pi / 180;
  const auto place = [](const Land& land, std::int64_t id) {
    return std::pair(radian * land.lat[id / std::ssize(land.lon)],
                     radian * land.lon[id % std::ssize(land.lon)]);
  };
  const auto [y, x] = place(from, from_id);
  const auto [v, u] = place(to, to_id);
  return std::pow(std::sin((y - v) / 2), 2) +
         std::cos(y) * std::cos(v) * std::pow(std::sin((x - u) / 2), 2);
}

// Holds some points of a field against every point of the source.
void check_donors(const Land& land, const Hierarchy& source, const Model& target, std::size_t f) {
  const Field& field = target.fields[f];
  const Points& own = target.points_of(field);
  const Points& theirs = source[field.level];
  const auto kind_of = [&](const Hierarchy& levels, std::int64_t p) {
    const Points& points = levels[field.level];
    return std::pair(points.code[p],
                     field.level == Level::pft ? levels[Level::column].code[points.parent[p]] : 0);
  };
  for (std::int64_t p = 0; p < own.size(); p += own.size() / 50 + 1) {
    const std::int64_t cell = target.levels[Level::gridcell].key[own.cell[p]];
    double nearest = 2;
    double taken = 2;
    for (std::int64_t s = 0; s < theirs.size(); ++s) {
      if (kind_of(source, s) != kind_of(target.levels, p)) continue;
      const double gap =
          remoteness(land, source[Level::gridcell].key[theirs.cell[s]], target.land, cell);
      nearest = std::min(nearest, gap);
      if (target.values[f][(field.layers - 1) * own.size() + p] ==
          value_at(field.first_plane + field.layers - 1, theirs.key[s]))
        taken = gap;
    }
    if (taken > nearest + 1e-9)
      fail(ErrorKind::bad_file, "{} does not come from the nearest like point", field.name);
  }
}

enum class StartSpan { opening, reading };

// Starts `target` from `origin`, which is interpolated unless it is the target's own.
class Start : public Contender {
 public:
  Start(const Bench& bench, const Origin& origin, Model& target, StartSpan span)
      : bench_(bench), origin_(origin), target_(target), span_(span) {}

  double run() override {
    for (std::vector<double>& values : target_.values) std::ranges::fill(values, 0);
    const double cold = seconds_with({});
    const MemoryMeter meter;
    const double seconds = seconds_with({{"finidat", in_quotes(origin_.path)},
                                         {"use_init_interp", interpolates() ? "true" : "false"}});
    peak_bytes_ = bench_.largest(meter.peak());
    return std::max(seconds - cold, 0.0);
  }

  void check(Report& details) override {
    details.set_number("peak_bytes", peak_bytes_);
    bench_.comm().together([&] {
      if (!interpolates()) return target_.check_values();
      const Land& land = origin_.model.land;
      const Hierarchy whole = make_hierarchy(land, Depth::elm, Communicator(MPI_COMM_SELF));
      for (std::size_t f = 0; f < target_.fields.size(); ++f) check_donors(land, whole, target_, f);
    });
  }

 private:
  [[nodiscard]] bool interpolates() const { return &origin_.model != &target_; }

  double seconds_with(const Choice& settings) {
    const Folder folder(bench_);
    Recorder recorder = described_recorder(bench_, target_, Role::state, folder, settings);
    const double opening = bench_.seconds_in([&] { recorder.open_restart(); });
    const double reading = bench_.seconds_in([&] { recorder.start(); });
    return bench_.largest(span_ == StartSpan::opening ? opening : reading);
  }

  const Bench& bench_;
  const Origin& origin_;
  Model& target_;
  StartSpan span_;
  double peak_bytes_ = 0;
};

}  // namespace

void measure_interpolate(const Bench& bench, Report& report) {
  const Land land = land_of(bench);
  const Land coarse = source_land_of(bench);
  const Origin source(bench, coarse, 1);
  const Origin few_sources(bench, coarse, 10);
  Origin target(bench, land, 1);
  Origin few_targets(bench, land, 10);
  const auto entry = [&](const char* name, const Origin& from, Origin& to, StartSpan span) {
    return Entry{name, [&bench, &from, &to, span](const Choice&, Size) {
                   return std::make_unique<Start>(bench, from, to.model, span);
                 }};
  };
  compete(bench,
          {entry("landio", source, target, StartSpan::reading),
           entry("plain", target, target, StartSpan::reading),
           entry("tenth", few_sources, few_targets, StartSpan::reading)},
          report);
  compete(bench,
          {entry("landio", source, target, StartSpan::opening),
           entry("tenth", few_sources, few_targets, StartSpan::opening)},
          report.section("search"));
  report.set_text("method",
                  "Seconds in start(), which reads the state; search: in open_restart(), which "
                  "finds the donors; each less the same in a cold start. plain: from a finidat of "
                  "this grid. tenth: with every tenth land cell of both grids. peak_bytes: the "
                  "largest growth of a rank's resident memory through both calls.");
  target.model.describe(report.section("workload"));
  source.model.describe(report.section("source"));
}

}  // namespace landio::bench
