#include "bench/report.hpp"

#include <fmt/format.h>

#include <cmath>

namespace landio::bench {

std::string in_quotes(std::string_view text) {
  JsonWriter json;
  json << std::string(text);
  return json.c_str();
}

void Report::set_number(std::string_view key, double value) {
  if (std::isfinite(value) && value == std::floor(value)) {
    section(key).value_ = static_cast<std::int64_t>(value);
  } else {
    section(key).value_ = value;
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

void Report::write_to(JsonWriter& json) const {
  if (!value_) {
    json << YAML::BeginMap;
    for (const Report& child : children_) {
      json << child.key_;
      child.write_to(json);
    }
    json << YAML::EndMap;
  } else if (const auto* real = std::get_if<double>(&*value_); real && !std::isfinite(*real)) {
    json << YAML::Null;
  } else {
    std::visit([&](const auto& value) { json << value; }, *value_);
  }
}

std::string Report::json() const {
  JsonWriter json;
  json.SetDoublePrecision(4);
  write_to(json);
  return json.c_str();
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
