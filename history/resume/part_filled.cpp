#include "history/resume/part_filled.hpp"

#include <algorithm>
#include <filesystem>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "history/files/frame.hpp"
#include "pio_bridge/serial/rewrite.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {
namespace {

// The file's constants and attributes may be an older model's, but its records must be the same.
void check_records_match(const Schema& found, const Schema& wanted, const std::string& path) {
  const auto count_in = [](const Schema& schema) {
    return std::count_if(schema.variables().begin(), schema.variables().end(),
                         [&](const Variable& variable) { return schema.has_records(variable); });
  };
  bool same = count_in(found) == count_in(wanted);
  for (const Variable& variable : wanted.variables()) {
    if (!wanted.has_records(variable)) continue;
    const Variable* other = found.find_variable(variable.name);
    same = same && other != nullptr && other->type == variable.type &&
           other->dimensions == variable.dimensions &&
           found.values_per_record(*other) == wanted.values_per_record(variable);
  }
  if (!same) {
    fail(ErrorKind::bad_file,
         "the part-filled history file {} has other variables than its tape; put the "
         "original back, or start a branch run",
         path);
  }
}

}  // namespace

// The count goes first, so that a kill leaves no record that is counted but cut off.
void cut_back(const OpenHistory& open, FileFormat format) {
  std::optional<FileFormat> found;
  Schema schema;
  {
    const SerialFile file(open.path, open.records);
    found = file.classic_format();
    schema = file.schema();
  }
  if (!found) return expand_to_classic(open.path, format, open.records);
  if (schema.records() != open.records) set_record_count(open.path, *found, open.records);
  const std::int64_t end = padded(data_end(open.path, schema, *found, open.records));
  if (file_size(open.path) > end) std::filesystem::resize_file(open.path, end);
}

void check_resumable(const Stream& stream, const OpenHistory& open) {
  check_open_history(open);
  const SerialFile file(open.path, open.records);
  check_records_match(file.schema(), header_of(stream, false), open.path);
  if (file.classic_format()) check_can_write(open.path);  // A compressed one is replaced.
}

}  // namespace landio
