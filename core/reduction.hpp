#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace landio {

/// How samples become a record: ELM's averaging flag.
struct Reduction {
  enum class Kind { mean, instant, maximum, minimum, sum, deviation, local_time };
  Kind kind = Kind::mean;
  int local_second = 0;  ///< For local_time: seconds after local midnight.

  friend bool operator==(const Reduction&, const Reduction&) = default;
};

inline constexpr std::string_view known_flags =
    "A, I, X, M, SUM, STD or Lsssss (in seconds: L43200 is noon)";

/// Reads one of known_flags, in either case.
std::optional<Reduction> reduction_from_flag(std::string_view flag);
std::string flag_of(const Reduction& reduction);
/// What a field's name gains when it is on a tape a second time: "_max", "_L43200".
std::string suffix_of(const Reduction& reduction);
/// The value of the `cell_methods` attribute.
std::string cell_methods_of(const Reduction& reduction);

}  // namespace landio
