#include "plants.hpp"

#include <algorithm>

namespace demo {
namespace {

// Trees live fast, so that even a short run sees cohorts come and go.
constexpr double seeds_per_cohort = 40;  // gC/m^2
constexpr double tallest_tree = 30;      // m
constexpr std::size_t most_cohorts = 6;

bool is_tree(int type) {
  return type != bare_ground && type <= last_tree;
}

double warmth(double temperature) {
  return std::clamp((temperature - freezing) / 25, 0.0, 1.0);
}

void grow_trees(std::vector<Cohort>& cohorts, double& seeds, double carbon) {
  for (Cohort& cohort : cohorts) cohort.height += carbon / (10 + 0.001 * ++cohort.age);
  std::erase_if(cohorts, [](const Cohort& cohort) { return cohort.height > tallest_tree; });
  seeds += carbon;
  if (seeds < seeds_per_cohort) return;
  seeds = 0;
  if (cohorts.size() < most_cohorts) cohorts.push_back({.height = 0.5});
}

double height_of(const std::vector<Cohort>& cohorts) {
  double height = 0;
  for (const Cohort& cohort : cohorts) height = std::max(height, cohort.height);
  return cohorts.empty() ? landio::missing : height;
}

}  // namespace

Plants::Plants(const Surface& surface, const Weather& weather)
    : leaf_area(surface.pfts.allocate<float>()),
      seeds(surface.pfts.allocate()),
      cohorts(surface.pfts.size()),
      soil_carbon(surface.columns.allocate()),
      air_temperature(surface.pfts.allocate()),
      photosynthesis(surface.pfts.allocate()),
      canopy_height(surface.pfts.allocate()),
      cohort_count(surface.pfts.size()) {
  const Points& columns = surface.columns;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (columns.active[column] == 0) continue;
    const double carbon = 5000 + 5000 * noise(columns.key[column], 1);
    soil_carbon[column] = columns.type[column] == soil ? carbon : 0;
  }
  const Points& pfts = surface.pfts;
  for (std::size_t pft = 0; pft < pfts.size(); ++pft) {
    if (pfts.active[pft] == 0) continue;
    sow(pft);
    if (pfts.type[pft] == bare_ground) continue;
    const std::uint64_t key = pfts.key[pft];
    leaf_area[pft] = static_cast<float>(4 * warmth(weather.climate[pfts.cell[pft]]));
    if (!is_tree(pfts.type[pft])) continue;
    seeds[pft] = seeds_per_cohort * noise(key, 0);
    for (std::uint64_t i = mix(key, 1) % 4; i > 0; --i) {
      cohorts[pft].push_back({.height = tallest_tree * noise(key, 1 + i)});
    }
  }
}

void Plants::sow(std::size_t pft) {
  leaf_area[pft] = 0;
  seeds[pft] = 0;
}

void Plants::advance(const Surface& surface, const Weather& weather, const Ground& ground,
                     double dt) {
  const double days = dt / seconds_per_day;
  co2 += 0.005 * days;
  const Points& pfts = surface.pfts;
  for (std::size_t pft = 0; pft < pfts.size(); ++pft) {
    if (pfts.active[pft] == 0) continue;
    const int cell = pfts.cell[pft];
    const int column = pfts.column[pft];
    const double leaves = leaf_area[pft];
    const double air = weather.air_temperature[cell];
    const double vigour = warmth(air) * ground.water[column] / Ground::bucket_size;
    const double light = weather.sunlight[cell] * leaves / (leaves + 2);
    air_temperature[pft] = air + 0.2 * (ground.soil_temperature[column] - air) - 0.1 * leaves;
    photosynthesis[pft] = 7e-7 * light * vigour * co2 / 370;
    if (pfts.type[pft] != bare_ground) {
      leaf_area[pft] = static_cast<float>(leaves + (5 * vigour - leaves) * days / (days + 15));
    }
    if (is_tree(pfts.type[pft])) grow_trees(cohorts[pft], seeds[pft], photosynthesis[pft] * dt);
    canopy_height[pft] = height_of(cohorts[pft]);
    cohort_count[pft] = static_cast<int>(cohorts[pft].size());
    soil_carbon[column] += 0.5 * photosynthesis[pft] * dt * pfts.weight[pft];
  }
  for (std::size_t column = 0; column < surface.columns.size(); ++column) {
    if (surface.columns.active[column] == 0) continue;
    soil_carbon[column] /= 1 + 3e-4 * days * warmth(ground.soil_temperature[column]);
  }
}

}  // namespace demo
