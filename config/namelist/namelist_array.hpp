#pragma once

#include <cstdint>
#include <map>

#include "config/namelist/namelist.hpp"

namespace landio {

/// How many values a namelist may give landio's keys, with repeats written out.
/// Each 16 bytes of a value count as one more.
inline constexpr std::int64_t max_namelist_values = 100'000;

/// One variable of a namelist, by the rules of the case tools: `=` replaces the whole list, `+=`
/// adds to it, and elements win over the list whichever comes first. A scalar is element 1.
class NamelistArray {
 public:
  explicit NamelistArray(bool is_scalar) : is_scalar_(is_scalar) {}

  /// Throws a config error. `budget` is what is left of max_namelist_values.
  void assign(const Assignment& assignment, std::int64_t& budget);
  /// The elements that have a value, by index from 1.
  [[nodiscard]] std::map<std::int64_t, NamelistValue> elements() const;

 private:
  bool is_scalar_;
  std::int64_t list_length_ = 0;
  std::map<std::int64_t, NamelistValue> listed_;
  std::map<std::int64_t, NamelistValue> indexed_;
};

}  // namespace landio
