#pragma once

#include "config/settings.hpp"
#include "core/findings.hpp"
#include "decomp/communicator.hpp"
#include "landio/landio.hpp"

namespace landio {

class ConfigReader {
 public:
  /// Collective. Every rank parses rank 0's text, so all get the same settings and findings.
  static Settings read(const Communicator& comm, const Config& config, Findings& findings);
};

}  // namespace landio
