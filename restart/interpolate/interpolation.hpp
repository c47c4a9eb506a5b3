#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "restart/interpolate/donors.hpp"
#include "restart/read/stored_axes.hpp"
#include "restart/state/restart_contents.hpp"

namespace landio {

/// Fills a run's state from a restart of another grid, as docs/interpolation.md describes. Its
/// methods stand in for those of the RestartInput, and are collective.
class Interpolation {
 public:
  /// All borrowed. The last two may still grow, since a host describes itself while it reads.
  struct Host {
    const Model& model;
    const Catalogue& catalogue;
    const RestartExtras& extras;
  };

  /// Finds the donors, by the host's present types and active flags.
  Interpolation(const Communicator& comm, RestartInput& input, const Host& host,
                const LogSink& log);
  /// For a ragged set whose counts never change, and which lies at `places` here.
  void add_fixed_items(const std::string& items, Level level, std::span<const std::int64_t> counts,
                       const Distribution& places);

  /// Returns the states that the file lacks.
  std::vector<const State*> restore(std::span<const State> states);
  /// These are false if the file lacks it, or it is to be left alone.
  bool get(const State& state);
  bool get_counts(const std::string& items, Level level, const Array& counts);

  /// Local. For `finidat_interp_dest`: a restart of all that was restored or got, as it was then.
  [[nodiscard]] Dataset result() const;

 private:
  [[nodiscard]] const Donors* donors_of(const State& state) const;
  [[nodiscard]] bool is_left_alone(const State& state, const Variable& variable) const;
  /// Returns how many of the states it has filled.
  std::size_t fill(std::span<const State> states);
  void keep(const State& state);

  const Communicator& comm_;
  RestartInput& input_;
  Host host_;
  Weights weights_;
  StoredAxes axes_;
  std::map<std::string, Donors> donors_;  ///< By the dimension of a level or ragged set.
  PerLevel<bool> donors_are_own_;
  std::map<std::string, StateCopy> result_;
};

}  // namespace landio
