#pragma once

#include <map>
#include <string>
#include <vector>

#include "restart/state/puts.hpp"

namespace landio {

/// The announced variables of a restart that has been begun. It gathers their values into portions
/// of a few megabytes a rank, so that small variables share their collectives. Never communicates.
class RestartStream {
 public:
  /// Takes the `shape_only` ones of `states`. `hierarchy` is borrowed.
  RestartStream(std::span<const State> states, const Hierarchy& hierarchy, int ranks);

  /// Counts the variable into the portion, and says whether that is now full. The answer depends on
  /// the names alone, so a rank whose array is wrong keeps in step with the others.
  bool fills_portion(const std::string& name);
  /// Throws a usage error unless it is as announced. The values of the variable that fills the
  /// portion are only borrowed.
  void put(State state);

  /// What all ranks must agree on before they write the portion.
  [[nodiscard]] const std::vector<std::string>& names_in_portion() const { return names_; }
  [[nodiscard]] const std::vector<Binding>& portion() const { return bindings_; }
  void clear_portion();
  /// Throws a usage error unless all that was announced has been put.
  void check_complete() const;

 private:
  const Hierarchy& hierarchy_;
  int ranks_;
  std::map<std::string, State> awaited_;
  std::vector<std::string> names_;
  std::vector<Binding> bindings_;
  std::vector<StateCopy> copies_;
  std::int64_t bytes_ = 0;
};

}  // namespace landio
