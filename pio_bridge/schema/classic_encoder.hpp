#pragma once

#include <span>
#include <string>
#include <vector>

#include "pio_bridge/schema/classic_format.hpp"

namespace landio {

/// Turns values of that width into the byte order of classic files, or back, in place.
void to_file_order(char* values, std::int64_t count, std::int64_t width);

/// Makes the headers of classic files that each have some of a schema's variables, and all of its
/// dimensions and attributes. Each variable is encoded once, however many files have it.
class ClassicEncoder {
 public:
  ClassicEncoder(const Schema& schema, FileFormat format);

  /// `variables` are ids in the schema. At least two of them have records.
  [[nodiscard]] ClassicLayout layout(std::span<const int> variables) const;
  /// For a file of one record, up to the start of its data.
  [[nodiscard]] std::string header(std::span<const int> variables) const;

 private:
  struct Entry {
    std::string bytes;  ///< All but its offset.
    std::int64_t data_bytes;
    bool has_records;
  };

  FileFormat format_;
  std::string start_;  ///< All that precedes the variables.
  std::vector<Entry> entries_;
};

}  // namespace landio
