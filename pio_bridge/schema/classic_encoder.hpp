#pragma once

#include <span>
#include <string>
#include <vector>

#include "pio_bridge/schema/classic_format.hpp"

namespace landio {

/// Makes the headers of classic files that each have some of a schema's variables, and all of its
/// dimensions. Each variable is encoded once, however many files have it.
class ClassicEncoder {
 public:
  ClassicEncoder(const Schema& schema, FileFormat format);

  /// `variables` are ids in the schema. None means all. `attributes` replace its global ones.
  [[nodiscard]] ClassicLayout layout(std::span<const int> variables = {},
                                     const Attributes* attributes = nullptr) const;
  [[nodiscard]] std::string header(std::span<const int> variables = {},
                                   const Attributes* attributes = nullptr) const;

 private:
  struct Entry {
    std::string bytes;  ///< All but its offset.
    std::int64_t data_bytes;
    bool has_records;
  };

  /// All that precedes the variables.
  [[nodiscard]] std::string start_with(const Attributes* attributes) const;

  FileFormat format_;
  std::string start_;  ///< With the schema's own attributes.
  std::size_t attributes_at_ = 0;
  std::vector<Entry> entries_;
  std::vector<int> all_;
};

}  // namespace landio
