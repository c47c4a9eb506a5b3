#pragma once

#include <string>
#include <vector>

#include "landio/error.hpp"

namespace landio {

/// "where: message", or the message alone.
std::string located(const std::string& where, const std::string& message);

/// Collects problems so that the user sees them all in one pass.
class Findings {
 public:
  /// `where` is "file:line", or empty.
  void error(const std::string& where, const std::string& message);
  /// Notes the Error that `action` throws, if any, and returns whether it passed.
  template <class Action>
  bool check(const std::string& where, const Action& action) try {
    action();
    return true;
  } catch (const Error& thrown) {
    error(where, thrown.what());
    return false;
  }
  void warn(const std::string& where, const std::string& message);

  [[nodiscard]] const std::vector<std::string>& errors() const { return errors_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// Throws one Error that lists every error, if there is any.
  void raise(ErrorKind kind) const;

 private:
  std::vector<std::string> errors_;
  std::vector<std::string> warnings_;
};

}  // namespace landio
