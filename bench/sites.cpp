#include <algorithm>
#include <cmath>
#include <iterator>
#include <random>

#include "bench/commands.hpp"
#include "bench/host.hpp"
#include "bench/memory_meter.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio::bench {
namespace {

struct SiteList {
  Choice settings;
  Tape::Expected expected;
};

double least_spacing(const Land& land) {
  double spacing = 1;
  for (const std::vector<double>* axis : {&land.lat, &land.lon}) {
    for (std::size_t i = 1; i < axis->size(); ++i) {
      spacing = std::min(spacing, std::abs((*axis)[i] - (*axis)[i - 1]));
    }
  }
  return spacing;
}

// Each site lies near the centre of a random land cell, so its cell is known without a search.
SiteList write_sites(const Bench& bench, const Land& land, const Folder& folder, int count) {
  const std::int64_t columns = std::ssize(land.lon);
  std::vector<std::int64_t> candidates;
  // The cells of a pole's row are all equally near.
  std::ranges::copy_if(land.ids, std::back_inserter(candidates),
                       [&](std::int64_t id) { return std::abs(land.lat[id / columns]) < 89; });
  if (candidates.empty()) fail(ErrorKind::usage, "the grid has no land away from the poles.");

  std::minstd_rand random(count);
  const double reach = least_spacing(land) / 5;
  std::uniform_real_distribution<double> offset(-reach, reach);
  const std::string path = path_in(folder.path(), fmt::format("sites-{}.csv", count));
  SiteList list{{{"hist_sites", in_quotes(path)}}, {}};
  std::string csv = "name,lat,lon\n";
  for (int site = 0; site < count; ++site) {
    const std::int64_t id = candidates[random() % candidates.size()];
    const double lat = land.lat[id / columns] + offset(random);
    const double lon = std::remainder(land.lon[id % columns] + offset(random), 360);
    csv += fmt::format("site{},{:.6f},{:.6f}\n", site, lat, lon);
    list.expected.site_cells.push_back(id);
  }
  bench.comm().on_root([&] { replace_text(path, csv); });
  return list;
}

Entry site_entry(const char* name, const Bench& bench, Model& model, Tape::Span span,
                 const SiteList& sites) {
  return tape_entry(name, bench, model, span, sites.settings, sites.expected);
}

void measure_set_up(const Bench& bench, const Land& land, const Folder& folder, Report& report) {
  Model model(bench, land, Depth::cells_only, {{.name = "FIELD"}});
  const SiteList few = write_sites(bench, land, folder, 5'000);
  const SiteList many = write_sites(bench, land, folder, 50'000);

  const MemoryMeter meter;
  start_recorder(bench, model, Role::history, folder, many.settings).close();
  const double peak = bench.largest(meter.peak());

  compete(bench,
          {site_entry("sites_5000", bench, model, Tape::Span::set_up, few),
           site_entry("sites_50000", bench, model, Tape::Span::set_up, many)},
          report);
  report.section("details").section("sites_50000").set_number("peak_bytes", peak);
}

}  // namespace

void measure_sites(const Bench& bench, Report& report) {
  const Folder folder(bench);
  Model model = gridcell_model(bench);
  Report set_up;
  measure_set_up(bench, model.land, folder, set_up);
  compete(bench,
          {site_entry("landio", bench, model, Tape::Span::hour,
                      write_sites(bench, model.land, folder, 100)),
           tape_entry("global", bench, model, Tape::Span::hour)},
          report);
  report.set_section("set_up", set_up);
  report.set_text(
      "method",
      "Seconds to sample two steps and write a file, at 100 sites and globally. set_up: "
      "from making a Recorder with one field to the end of start().");
  model.describe(report.section("workload"));
}

}  // namespace landio::bench
