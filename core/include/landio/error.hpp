#pragma once

#include <stdexcept>
#include <string>

namespace landio {

enum class ErrorKind {
  usage = 1,      ///< The host called landio wrongly.
  config = 2,     ///< The configuration is invalid, or does not suit this run.
  io = 3,         ///< A file could not be found, read or written.
  bad_file = 4,   ///< A file is damaged, or belongs to another grid or run.
  nonfinite = 5,  ///< A record held NaN or Inf under `hist_nonfinite: abort`.
  internal = 6,   ///< Memory ran out, or landio has a bug.
};

/// A collective call throws the same Error on every rank.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

}  // namespace landio
