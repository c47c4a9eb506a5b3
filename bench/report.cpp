#include "bench/report.hpp"

#include <fmt/core.h>

#include <cmath>
#include <iomanip>
#include <sstream>
#include <vector>

#include "core/text.hpp"

namespace landio::bench {

std::string in_quotes(std::string_view text) {
  std::ostringstream out;
  out << std::quoted(text);
  return out.str();
}

void Report::set_number(std::string_view key, double value) {
  section(key).value_ =
      value == std::floor(value) ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

void Report::set_text(std::string_view key, std::string_view text) {
  section(key).value_ = in_quotes(text);
}

void Report::set_true(std::string_view key) {
  section(key).value_ = "true";
}

void Report::set_section(std::string_view key, const Report& content) {
  section(key).children_ = content.children_;
}

Report& Report::section(std::string_view key) {
  for (Report& child : children_) {
    if (child.key_ == key) return child;
  }
  children_.emplace_back().key_ = key;
  return children_.back();
}

std::string Report::json() const {
  if (!value_.empty()) return value_;
  std::vector<std::string> members;
  for (const Report& child : children_) {
    members.push_back(fmt::format("{}: {}", in_quotes(child.key_), child.json()));
  }
  return "{" + joined(members, ", ") + "}";
}

std::string Report::text(const std::string& indent) const {
  std::string lines;
  for (const Report& child : children_) {
    lines += child.value_.empty()
                 ? fmt::format("{}{}:\n{}", indent, child.key_, child.text(indent + "  "))
                 : fmt::format("{}{}: {}\n", indent, child.key_, child.value_);
  }
  return lines;
}

}  // namespace landio::bench
