#include "core/findings.hpp"

#include <fmt/format.h>

namespace landio {

std::string located(const std::string& where, const std::string& message) {
  return where.empty() ? message : where + ": " + message;
}

void Findings::error(const std::string& where, const std::string& message) {
  errors_.push_back(located(where, message));
}

void Findings::warn(const std::string& where, const std::string& message) {
  warnings_.push_back(located(where, message));
}

void Findings::raise(ErrorKind kind) const {
  if (errors_.empty()) return;
  if (errors_.size() == 1) throw Error(kind, errors_.front());
  std::string text = fmt::format("{} problems:", errors_.size());
  for (const auto& line : errors_) text += "\n  " + line;
  throw Error(kind, text);
}

}  // namespace landio
