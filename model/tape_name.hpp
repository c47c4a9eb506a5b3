#pragma once

#include <fmt/format.h>

#include <compare>
#include <string>

namespace landio {

/// What tells a tape's files from those of all others: its number in the keys, from 1, and where
/// the conventions split it, `a` or `i`.
struct TapeName {
  int number = 0;
  char suffix = 0;

  /// Such as "h0" or "h0a".
  [[nodiscard]] std::string in_files() const { return fmt::format("h{}{}", number - 1, ending()); }
  [[nodiscard]] std::string ending() const { return suffix != 0 ? std::string{suffix} : ""; }

  friend auto operator<=>(const TapeName&, const TapeName&) = default;
};

inline constexpr char accumulated_suffix = 'a';
inline constexpr char instant_suffix = 'i';

}  // namespace landio

/// Such as "1" or "1a". This is part of the restart's format.
template <>
struct fmt::formatter<landio::TapeName> : fmt::formatter<std::string> {
  auto format(const landio::TapeName& name, format_context& context) const {
    return fmt::format_to(context.out(), "{}{}", name.number, name.ending());
  }
};
