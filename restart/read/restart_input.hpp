#pragma once

#include <string>
#include <vector>

#include "pio_bridge/parallel/input_file.hpp"
#include "restart/read/matching.hpp"

namespace landio {

/// A restart file being read, with its checksums checked on every read if it has any.
/// Every method that is not const is collective, and throws the same error on all ranks.
class RestartInput {
 public:
  /// `resuming` demands a file that landio sealed, and values that come back exactly.
  RestartInput(Bridge& bridge, const std::string& path, bool resuming);

  [[nodiscard]] const Schema& schema() const { return file_.schema(); }
  [[nodiscard]] const std::string& path() const { return file_.path(); }

  [[nodiscard]] const Variable* variable_of(const State& state) const {
    return find_state(schema(), state.info.name, state.former_names);
  }
  [[nodiscard]] Binding bind(DistributionPtr where, const State& state,
                             const Variable& variable) const {
    return bind_state(schema(), path(), std::move(where), state, variable, resuming_);
  }
  [[nodiscard]] bool has_read(const Variable& variable) const {
    return checked_[&variable - schema().variables().data()];
  }

  /// The bindings may share a variable, as states may share a former name.
  void read(std::span<const Binding> bindings);
  [[nodiscard]] ReadBindings reader() {
    return [this](std::span<const Binding> bindings) { read(bindings); };
  }
  /// Checks the variables that nothing has read, so that damage anywhere is noticed.
  void verify_the_rest();

 private:
  void check_read(int id, std::uint64_t checksum);

  InputFile file_;
  bool resuming_;
  std::vector<bool> checked_;
};

}  // namespace landio
