#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/findings.hpp"
#include "restart/read/stored_axes.hpp"

namespace landio {

/// Throws the errors as one config error, or else logs the warnings.
inline void raise_or_warn(const Findings& findings, const LogSink& log) {
  findings.raise(ErrorKind::config);
  for (const auto& warning : findings.warnings()) log(Severity::warning, warning);
}

/// Whether a restart's numbers mean what this run takes them for. Runs and `landio check` both ask
/// here. Only the constructor reads, and the rest is local.
class Suitability {
 public:
  /// The header and the settings are borrowed. Throws if the file is a tape's.
  Suitability(const Schema& schema, std::string path, const Settings& settings,
              const ReadBindings& read);

  /// Before the declared `states` are restored. Adds all that stands in the way.
  void check(const Model& model, std::span<const State> states, Findings& findings);
  /// Before a `get`. Throws if the state would be copied to layers in other places.
  void check_wanted(const State& state, std::span<const AxisInfo> own_axes);
  /// Once the host can get no more. Throws if it has asked for state, and the file has none of it.
  void check_holds_state() const;

 private:
  const Variable* note_wanted(const State& state);
  void check_layers(std::span<const AxisInfo> own_axes) const;

  const Schema& schema_;
  std::string path_;
  const Settings& settings_;
  StoredAxes axes_;
  /// By a dimension of the file and an axis of the host, a state that goes from one to the other.
  std::map<std::pair<std::string, std::string>, std::string> copied_along_;
  std::vector<std::string> lacking_;
  bool has_found_state_ = false;
};

}  // namespace landio
