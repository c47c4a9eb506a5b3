#pragma once

#include "bench/host.hpp"

namespace landio::bench {

struct SiteList {
  Choice settings;
  Tape::Expected expected;
};

/// Collective. Each site lies near the centre of a random land cell, so its cell is known without a
/// search.
SiteList write_sites(const Bench& bench, const Land& land, const Folder& folder, int count);

}  // namespace landio::bench
