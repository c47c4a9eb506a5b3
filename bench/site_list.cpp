#include "bench/site_list.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <random>

#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio::bench {
namespace {

double least_spacing(const Land& land) {
  double spacing = 1;
  for (const std::vector<double>* axis : {&land.lat, &land.lon}) {
    for (std::size_t i = 1; i < axis->size(); ++i) {
      spacing = std::min(spacing, std::abs((*axis)[i] - (*axis)[i - 1]));
    }
  }
  return spacing;
}

}  // namespace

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

}  // namespace landio::bench
