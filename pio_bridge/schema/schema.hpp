#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/value_type.hpp"

namespace landio {

struct Attribute {
  std::string name;
  ValueType type = ValueType::text;
  std::string bytes;  ///< The values in this machine's byte order.

  Attribute(std::string key, ValueType value_type, std::string values)
      : name(std::move(key)), type(value_type), bytes(std::move(values)) {}
  Attribute(std::string key, std::string_view text) : name(std::move(key)), bytes(text) {}
  Attribute(std::string key, const std::vector<double>& values)
      : name(std::move(key)),
        type(ValueType::float64),
        bytes(bytes_of(values.data(), values.size())) {}
  template <class T>
  requires std::is_arithmetic_v<T> Attribute(std::string key, T value)
      : name(std::move(key)), type(value_type_of<T>()), bytes(bytes_of(value)) {}

  [[nodiscard]] std::int64_t length() const;
  /// The first value of a numeric attribute.
  [[nodiscard]] std::optional<double> number() const;
  /// All of them; none for text.
  [[nodiscard]] std::vector<double> numbers() const;

  friend bool operator==(const Attribute&, const Attribute&) = default;
};

/// Attributes in the order of their definition.
class Attributes {
 public:
  Attributes() = default;
  Attributes(std::initializer_list<Attribute> list) : list_(list) {}

  /// Adds the attribute, or replaces the one of that name.
  void set(Attribute attribute);
  /// Does nothing if `text` is empty.
  void set_text(const std::string& name, std::string_view text);
  [[nodiscard]] const Attribute* find(std::string_view name) const;
  /// Empty if there is no such text attribute.
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] std::optional<double> number(std::string_view name) const;

  [[nodiscard]] auto begin() const { return list_.begin(); }
  [[nodiscard]] auto end() const { return list_.end(); }
  [[nodiscard]] std::size_t size() const { return list_.size(); }

  friend bool operator==(const Attributes&, const Attributes&) = default;

 private:
  std::vector<Attribute> list_;
};

struct Dimension {
  std::string name;
  std::int64_t length = 0;  ///< If unlimited, the number of records.
  bool unlimited = false;

  friend bool operator==(const Dimension&, const Dimension&) = default;
};

struct Variable {
  std::string name;
  ValueType type = ValueType::float64;
  std::vector<std::string> dimensions{};  ///< Slowest first.
  Attributes attributes{};

  friend bool operator==(const Variable&, const Variable&) = default;
};

/// The files of a split tape share a schema, but may use one name for different things. These two
/// give such a name as the schema has it, and as its file does.
inline std::string name_in_part(const std::string& name, const std::string& part) {
  return name + '/' + part;
}
inline std::string stored_name(const std::string& name) {
  return name.substr(0, name.find('/'));
}

/// A NetCDF header, held locally: neither defining nor asking ever communicates.
/// Defining a thing again does nothing; defining it differently throws a usage error.
/// The index of a dimension or variable is its id in the file.
class Schema {
 public:
  /// A fixed dimension needs a length above 0, since NetCDF takes 0 to mean unlimited.
  void define(const Dimension& dimension);
  /// Its dimensions must be defined. Returns its index.
  int define(Variable variable);

  [[nodiscard]] const std::vector<Dimension>& dimensions() const { return dimensions_; }
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] Attributes& attributes() { return attributes_; }
  [[nodiscard]] const Attributes& attributes() const { return attributes_; }
  [[nodiscard]] Attributes& attributes_of(int variable);

  [[nodiscard]] const Dimension* find_dimension(std::string_view name) const;
  [[nodiscard]] const Variable* find_variable(std::string_view name) const;
  /// These two throw if there is no such name.
  [[nodiscard]] int dimension_id(std::string_view name) const;
  [[nodiscard]] int variable_id(std::string_view name) const;

  [[nodiscard]] bool has_records(const Variable& variable) const;
  [[nodiscard]] std::int64_t records() const;
  void set_records(std::int64_t records);
  /// The lengths of all its dimensions, the number of records included.
  [[nodiscard]] std::vector<std::int64_t> shape(const Variable& variable) const;
  /// The number of values in a fixed variable, or in one record of a record variable.
  [[nodiscard]] std::int64_t values_per_record(const Variable& variable) const;
  [[nodiscard]] std::int64_t bytes_per_record(const Variable& variable) const {
    return values_per_record(variable) * size_of(variable.type);
  }
  /// The number of values in all records.
  [[nodiscard]] std::int64_t values(const Variable& variable) const;

  friend bool operator==(const Schema&, const Schema&) = default;

 private:
  std::vector<Dimension> dimensions_;
  std::vector<Variable> variables_;
  Attributes attributes_;
  std::map<std::string, int, std::less<>> dimension_ids_;
  std::map<std::string, int, std::less<>> variable_ids_;
};

}  // namespace landio
