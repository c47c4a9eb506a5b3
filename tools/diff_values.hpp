#pragma once

#include <functional>
#include <optional>
#include <string>

#include "pio_bridge/serial/serial_file.hpp"

namespace landio {

/// Two real numbers agree if they differ by at most `absolute + relative * the larger magnitude`.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

/// In rising order of concern.
enum class Likeness { identical, close, different };

struct Difference {
  Likeness likeness = Likeness::identical;
  std::string text{};
};

/// One file's side of a comparison.
struct ComparedVariable {
  const SerialFile& file;
  const Variable& variable;
  bool unpacked = false;  ///< Read as doubles, with NaN for the fill value.
};

/// In bounded memory. Without a tolerance, every bit counts. `on_read` gets the number of values
/// in each piece.
Difference compare_values(ComparedVariable a, ComparedVariable b,
                          const std::optional<Tolerance>& tolerance,
                          const std::function<void(std::int64_t)>& on_read);

}  // namespace landio
