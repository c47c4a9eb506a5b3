#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "restart/interpolate/interpolation.hpp"
#include "restart/read/suitability.hpp"

namespace landio {

/// Fills the host's state from the restart that its job starts from. Methods that are not const
/// are collective, unless they say otherwise.
class StateReader {
 public:
  /// Refuses a file of another grid or subgrid, unless the run interpolates, or has one cell and
  /// finds it there.
  explicit StateReader(const RestartContext& context);

  /// For the declared states. Checks that they suit the file, and that all of it is sound.
  void restore(std::span<const State> states);
  /// Local, before get(). Throws if the restart's numbers would not mean the same in that state,
  /// and tells a ragged one where its items lie.
  void prepare(State& state);
  /// False if the file lacks it, or it is to be left alone. Local if has_at_hand() its variable.
  bool get(const State& state);
  /// Whether the variable was read ahead, or is null. The same on all ranks.
  [[nodiscard]] bool has_at_hand(const Variable* variable) const;

  RestartInput input;
  Suitability suitability;
  std::optional<Interpolation> interpolation;

 private:
  /// This rank's values of a variable that was read ahead, as [plane][point].
  struct Held {
    DistributionPtr where;
    std::int64_t points = 1;
    std::int64_t planes = 1;
    std::int64_t width = 0;
    std::vector<std::uint64_t> storage{};

    [[nodiscard]] char* plane(std::int64_t number) {
      return reinterpret_cast<char*>(storage.data()) + number * points * width;
    }
  };

  bool fill(std::span<const State> states, bool reads_ahead);
  void read_ahead(std::vector<Binding>& bindings);
  void deliver(const Binding& binding);

  RestartContext context_;
  Places places_;
  std::map<std::string, Held> ahead_;
};

}  // namespace landio
