#pragma once

#include <span>
#include <string>
#include <vector>

#include "pio_bridge/schema/classic_decoder.hpp"

namespace landio {

/// Where each variable of a schema lies: in one classic file, or in the files of a split tape,
/// which share the variables out. It is made once, and serves every record.
struct FileLayout {
  struct File {
    std::string path;
    ClassicLayout layout;
  };
  struct Copy {
    int file;
    std::int64_t offset;
  };
  /// A variable, or one record of it.
  struct Values {
    std::int64_t width;
    std::int64_t count;
    bool has_records;
    std::vector<Copy> copies{};  ///< By file.
  };

  explicit FileLayout(Schema its_schema = {});

  /// Adds a new file with these of the schema's variables. None means all.
  void add_file(std::string path, ClassicLayout layout, std::span<const int> ids = {});
  /// Adds a file that is there, and to the schema what that lacks of its header.
  void add_file(std::string path, ClassicHeader header);

  Schema schema;
  std::vector<File> files;
  std::vector<Values> variables;  ///< By id.
};

}  // namespace landio
