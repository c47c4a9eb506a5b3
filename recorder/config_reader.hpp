#pragma once

#include "config/settings.hpp"
#include "core/findings.hpp"
#include "decomp/communicator.hpp"
#include "landio/config.hpp"
#include "restart/read/start_point.hpp"

namespace landio {

class ConfigReader {
 public:
  /// Collective. Every rank parses rank 0's text, so all get the same settings and findings.
  static Settings read(const Communicator& comm, const Config& config, Findings& findings);
};

/// Collective. The clock and step of the restart that `config` resumes, if any.
std::optional<Moment> find_resumed_moment(MPI_Comm comm, const Config& config);

}  // namespace landio
