#pragma once

#include <map>
#include <string>
#include <vector>

#include "restart/state/puts.hpp"

namespace landio {

/// This rank's values of the variables that follow the last one asked for. Hosts read in the order
/// in which they wrote, so small variables share their collectives. It never communicates, and
/// holds the same names on all ranks.
class ReadAhead {
 public:
  /// Forgets what it holds. Returns bindings that fill it with one portion of the variables after
  /// number `asked`, but for those that were `read_before`. `places` has, by name, each dimension
  /// that is spread over the ranks.
  std::vector<Binding> refill(const Schema& schema, int asked, const std::vector<bool>& read_before,
                              const std::map<std::string, DistributionPtr>& places, int ranks);
  void clear() { held_.clear(); }

  [[nodiscard]] bool holds(const std::string& name) const { return held_.contains(name); }
  /// Gives `binding` what a read of its variable would.
  void deliver(const Binding& binding);

 private:
  struct BufferedVariable {
    DistributionPtr where;
    std::int64_t points = 1;
    std::int64_t planes = 1;
    std::int64_t width = 0;
    std::vector<std::uint64_t> storage{};  ///< As [plane][point].

    [[nodiscard]] char* plane(std::int64_t number) {
      return reinterpret_cast<char*>(storage.data()) + number * points * width;
    }
    void keep(std::int64_t number, const PointList& list, const void* packed);
  };

  std::map<std::string, BufferedVariable> held_;
};

}  // namespace landio
