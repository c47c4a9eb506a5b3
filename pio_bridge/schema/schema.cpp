#include "pio_bridge/schema/schema.hpp"

#include <algorithm>
#include <cstring>

#include "core/errors.hpp"

namespace landio {
namespace {

int id_in(const std::map<std::string, int, std::less<>>& ids, std::string_view name) {
  const auto found = ids.find(name);
  if (found == ids.end()) fail(ErrorKind::internal, "'{}' is not defined in the file", name);
  return found->second;
}

}  // namespace

std::int64_t Attribute::length() const {
  return std::ssize(bytes) / size_of(type);
}

std::vector<double> Attribute::numbers() const {
  if (type == ValueType::text || type == ValueType::string) return {};
  std::vector<double> values(length());
  with_value_type(type, [&](auto value) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::memcpy(&value, &bytes[i * sizeof(value)], sizeof(value));
      values[i] = static_cast<double>(value);
    }
  });
  return values;
}

std::optional<double> Attribute::number() const {
  if (type == ValueType::text || length() == 0) return std::nullopt;
  return with_value_type(type, [&](auto value) {
    std::memcpy(&value, bytes.data(), sizeof(value));
    return static_cast<double>(value);
  });
}

void Attributes::set(Attribute attribute) {
  for (auto& known : list_) {
    if (known.name == attribute.name) {
      known = std::move(attribute);
      return;
    }
  }
  list_.push_back(std::move(attribute));
}

void Attributes::set_text(const std::string& name, std::string_view text) {
  if (!text.empty()) set({name, text});
}

const Attribute* Attributes::find(std::string_view name) const {
  const auto found = std::find_if(begin(), end(), [&](const auto& a) { return a.name == name; });
  return found == end() ? nullptr : &*found;
}

std::string Attributes::text(std::string_view name) const {
  const Attribute* found = find(name);
  return found != nullptr && found->type == ValueType::text ? found->bytes : std::string();
}

std::optional<double> Attributes::number(std::string_view name) const {
  const Attribute* found = find(name);
  return found != nullptr ? found->number() : std::nullopt;
}

void Schema::define(const Dimension& dimension) {
  if (const Dimension* known = find_dimension(dimension.name)) {
    if (*known == dimension) return;
    fail(ErrorKind::usage, "dimension '{}' is defined with lengths {} and {}; rename one",
         dimension.name, known->length, dimension.length);
  }
  if (dimension.length <= 0 && !dimension.unlimited) {
    fail(ErrorKind::usage, "dimension '{}' has length {}; it needs at least 1", dimension.name,
         dimension.length);
  }
  dimension_ids_.emplace(dimension.name, dimensions_.size());
  dimensions_.push_back(dimension);
}

int Schema::define(Variable variable) {
  if (const Variable* known = find_variable(variable.name)) {
    if (*known == variable) return variable_id(variable.name);
    fail(ErrorKind::usage, "two different variables of one file are named '{}'; rename one",
         variable.name);
  }
  for (const auto& name : variable.dimensions) id_in(dimension_ids_, name);
  const int id = static_cast<int>(variables_.size());
  variable_ids_.emplace(variable.name, id);
  variables_.push_back(std::move(variable));
  return id;
}

Attributes& Schema::attributes_of(int variable) {
  return variables_.at(variable).attributes;
}

const Dimension* Schema::find_dimension(std::string_view name) const {
  const auto found = dimension_ids_.find(name);
  return found == dimension_ids_.end() ? nullptr : &dimensions_[found->second];
}

const Variable* Schema::find_variable(std::string_view name) const {
  const auto found = variable_ids_.find(name);
  return found == variable_ids_.end() ? nullptr : &variables_[found->second];
}

int Schema::dimension_id(std::string_view name) const {
  return id_in(dimension_ids_, name);
}

int Schema::variable_id(std::string_view name) const {
  return id_in(variable_ids_, name);
}

bool Schema::has_records(const Variable& variable) const {
  return !variable.dimensions.empty() && find_dimension(variable.dimensions.front())->unlimited;
}

std::int64_t Schema::records() const {
  for (const auto& dimension : dimensions_) {
    if (dimension.unlimited) return dimension.length;
  }
  return 0;
}

void Schema::set_records(std::int64_t records) {
  for (Dimension& dimension : dimensions_) {
    if (dimension.unlimited) dimension.length = records;
  }
}

std::vector<std::int64_t> Schema::shape(const Variable& variable) const {
  std::vector<std::int64_t> lengths;
  lengths.reserve(variable.dimensions.size());
  for (const auto& name : variable.dimensions) lengths.push_back(find_dimension(name)->length);
  return lengths;
}

std::int64_t Schema::values_per_record(const Variable& variable) const {
  std::int64_t count = 1;
  for (std::size_t d = has_records(variable) ? 1 : 0; d < variable.dimensions.size(); ++d) {
    // The bound leaves room for sizes in bytes; only a damaged header exceeds it.
    if (__builtin_mul_overflow(count, find_dimension(variable.dimensions[d])->length, &count) ||
        count > (std::int64_t{1} << 48)) {
      fail(ErrorKind::bad_file, "variable '{}' is impossibly large", variable.name);
    }
  }
  return count;
}

std::int64_t Schema::values(const Variable& variable) const {
  return values_per_record(variable) * (has_records(variable) ? shape(variable).front() : 1);
}

}  // namespace landio
