#pragma once

#include <span>
#include <string>
#include <vector>

#include "pio_bridge/schema/classic_format.hpp"

namespace landio {

/// Makes the headers of classic files that each have some of a schema's variables. Each variable is
/// encoded once, however many files have it.
class ClassicEncoder {
 public:
  ClassicEncoder(const Schema& schema, FileFormat format);

  /// `variables` are ids in the schema. A file of some has only the dimensions that they use.
  /// None means all. `attributes` replace the global ones.
  [[nodiscard]] ClassicLayout layout(std::span<const int> variables = {},
                                     const Attributes* attributes = nullptr) const;
  [[nodiscard]] std::string header(std::span<const int> variables = {},
                                   const Attributes* attributes = nullptr) const;

 private:
  struct Entry {
    std::string name;
    std::vector<int> dimensions;
    std::string rest;  ///< Up to its offset.
    std::int64_t data_bytes;
    bool has_records;
  };

  /// Their ids in the schema, rising.
  [[nodiscard]] std::vector<int> dimensions_of(std::span<const int> variables) const;
  /// All that precedes the variables.
  [[nodiscard]] std::string start_of(std::span<const int> dimensions,
                                     const Attributes* attributes) const;
  [[nodiscard]] ClassicLayout layout_after(std::int64_t start_bytes,
                                           std::span<const int> variables) const;

  FileFormat format_;
  std::int64_t records_;
  std::vector<std::string> dimensions_;
  std::string attributes_;
  std::vector<Entry> entries_;
  std::vector<int> all_;
};

}  // namespace landio
