#include "bench/report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace landio::bench {

using Json = nlohmann::ordered_json;

std::string in_quotes(std::string_view text) {
  return Json(text).dump();
}

void Report::set_number(std::string_view key, double value) {
  if (std::isfinite(value) && value == std::floor(value)) {
    section(key).value_ = static_cast<std::int64_t>(value);
  } else {
    section(key).value_ = std::stod(fmt::format("{:.4g}", value));
  }
}

void Report::set_text(std::string_view key, std::string_view text) {
  section(key).value_ = std::string(text);
}

void Report::set_true(std::string_view key) {
  section(key).value_ = true;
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

Json Report::tree() const {
  if (value_) return std::visit([](const auto& value) { return Json(value); }, *value_);
  Json members = Json::object();
  for (const Report& child : children_) members[child.key_] = child.tree();
  return members;
}

std::string Report::json() const {
  return tree().dump();
}

std::string Report::text(const std::string& indent) const {
  std::string lines;
  for (const Report& child : children_) {
    lines += !child.value_ ? fmt::format("{}{}:\n{}", indent, child.key_, child.text(indent + "  "))
                           : fmt::format("{}{}: {}\n", indent, child.key_, child.json());
  }
  return lines;
}

}  // namespace landio::bench
