#pragma once

#include <map>
#include <string>
#include <vector>

#include "pio_bridge/parallel/input_file.hpp"
#include "restart/read/read_ahead.hpp"

namespace landio {

/// A restart file being read, with its checksums checked on every read if it has any.
/// Every method that is not const is collective, and throws the same error on all ranks.
class RestartInput {
 public:
  /// `resuming` demands a file that landio sealed, and values that come back exactly.
  RestartInput(Bridge& bridge, const std::string& path, bool resuming);

  [[nodiscard]] const Schema& schema() const { return file_.schema(); }
  [[nodiscard]] const std::string& path() const { return file_.path(); }

  /// By its name or a former one. Null if the file lacks it.
  [[nodiscard]] const Variable* variable_of(std::string_view name,
                                            std::span<const std::string> former_names) const;
  [[nodiscard]] const Variable* variable_of(const State& state) const {
    return variable_of(state.info.name, state.former_names);
  }

  /// Refuses a file whose cells, coordinates, parents or types differ from the model's.
  /// Returns false if the file describes none of these, so that only sizes could be compared.
  bool check_subgrid(const Hierarchy& hierarchy);
  /// Fills the arrays of those states that the file has, and returns the others.
  std::vector<const State*> restore(const Hierarchy& hierarchy, std::span<const State> states);
  /// The same for one state, and the variables after it too. False if the file lacks it. It does
  /// not communicate if has_at_hand() its variable.
  bool restore_and_read_ahead(const Hierarchy& hierarchy, const State& state);
  /// Whether the variable was read ahead, or is null.
  [[nodiscard]] bool has_at_hand(const Variable* variable) const;

  /// Local.
  void know_items(const FixedItems& fixed) { item_places_.insert(fixed.begin(), fixed.end()); }
  /// Reads a ragged set's counts. False if the file lacks it.
  bool restore_counts(const Hierarchy& hierarchy, const std::string& items, Level level,
                      const Array& counts);
  /// Lays out a ragged set with these counts, and returns them.
  std::vector<std::int64_t> place_items(const Hierarchy& hierarchy, const std::string& items,
                                        Level level, const Array& counts);
  /// Where this rank's items lie. Throws a usage error, locally, before restore_counts.
  [[nodiscard]] DistributionPtr item_places(const std::string& items) const;

  /// Local. What fills `state` from `variable` at `where`. Throws if their shapes or types differ.
  [[nodiscard]] Binding bind(DistributionPtr where, const State& state,
                             const Variable& variable) const;
  void read(std::span<const Binding> bindings);
  /// The same for bindings that may share a variable.
  void read_in_passes(std::vector<Binding> bindings);
  /// Checks the variables that nothing has read, so that damage anywhere is noticed.
  void verify_the_rest();

 private:
  void check_read(int id, std::uint64_t checksum);

  Bridge& bridge_;
  InputFile file_;
  bool resuming_;
  std::vector<bool> checked_;
  std::map<std::string, DistributionPtr> item_places_;
  ReadAhead ahead_;
};

}  // namespace landio
