#pragma once

#include <map>
#include <string>
#include <vector>

#include "decomp/weights.hpp"
#include "restart/context.hpp"
#include "restart/interpolate/donors.hpp"
#include "restart/read/stored_axes.hpp"

namespace landio {

/// Takes a run's state from a restart of another grid, as docs/interpolation.md describes.
class Interpolation {
 public:
  /// Collective. Finds the donors, by the host's present types and active flags. With a `cell`,
  /// they are that cell's points, and all state is taken as it is.
  Interpolation(const RestartContext& context, RestartInput& input,
                const std::optional<CellInFile>& cell);

  /// Collective. What fills these states, which the file has, from their donors. It drops from the
  /// list those that are to be left alone, and fills those on other layers itself.
  std::vector<Binding> bind(std::vector<const State*>& states);
  /// After a `get` has filled the state. Collective, for the counts of a ragged set.
  void note_got(State state);
  /// Local. Copies the state into the result, if the run saves one.
  void keep(const State& state);
  /// Local. For `finidat_interp_dest`: a restart of all that was restored or got, as it was then.
  [[nodiscard]] Dataset result() const;

 private:
  [[nodiscard]] const Donors* donors_of(const State& state) const;
  [[nodiscard]] bool is_left_alone(const State& state, const Variable& variable) const;
  void add_fixed_items(const std::string& items, const ItemSet& set);

  RestartContext context_;
  RestartInput& input_;
  bool takes_all_as_it_is_;
  Weights weights_;
  StoredAxes axes_;
  std::map<std::string, Donors> donors_;  ///< By the dimension of a level or ragged set.
  std::map<std::string, StateCopy> result_;
};

}  // namespace landio
