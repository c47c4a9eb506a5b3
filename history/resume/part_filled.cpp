#include "history/resume/part_filled.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "history/files/frame.hpp"
#include "history/files/headers.hpp"
#include "pio_bridge/serial/rewrite.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {
namespace {

// The file's constants and attributes may be an older model's, but its records must be the same.
void check_records_match(const TapePlan& plan, const Schema& found, const Schema& wanted,
                         const std::string& path) {
  auto unmatched = std::ranges::count_if(
      found.variables(), [&](const Variable& variable) { return found.has_records(variable); });
  bool same = true;
  for (const Variable& variable : wanted.variables()) {
    if (!wanted.has_records(variable) || goes_without(plan, found, variable.name)) continue;
    --unmatched;
    const Variable* other = found.find_variable(variable.name);
    same = same && other != nullptr && other->type == variable.type &&
           other->dimensions == variable.dimensions &&
           found.values_per_record(*other) == wanted.values_per_record(variable);
  }
  if (!same || unmatched != 0) {
    fail(ErrorKind::bad_file,
         "the part-filled history file {} has other variables than its tape; put the "
         "original back, or start a branch run",
         path);
  }
}

}  // namespace

void cut_back(const OpenHistory& open, FileFormat format) {
  for (const std::string& path : open.paths) {
    const SerialFile file(path, open.records);
    Schema kept = file.schema();
    kept.set_records(open.records);
    file.classic() ? cut_back(path, *file.classic(), open.records)
                   : rewrite_as_classic(file, kept, format);
  }
}

void check_resumable(const TapePlan& plan, const OpenHistory& open) {
  check_open_history(open);
  const std::vector<Schema> headers = headers_of(plan, false);
  for (std::size_t s = 0; s < headers.size(); ++s) {
    const SerialFile file(open.paths.at(s), open.records);
    check_records_match(plan, file.schema(), headers[s], file.path());
    if (file.classic()) check_can_write(file.path());  // A compressed one is replaced.
  }
}

}  // namespace landio
