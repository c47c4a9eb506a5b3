#include "history/resume/models_tapes.hpp"

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "model/tape_files.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {
namespace {

const Variable& required_variable(const SerialFile& file, const char* name, ValueType type) {
  const Variable* variable = file.schema().find_variable(name);
  if (variable == nullptr || variable->type != type || variable->dimensions.empty()) {
    fail(ErrorKind::bad_file,
         "{} lacks the model's variable '{}'; start a branch run from the restart", file.path(),
         name);
  }
  return *variable;
}

std::vector<std::string> file_names_in(const SerialFile& file, const char* name) {
  const Variable& table = required_variable(file, name, ValueType::text);
  const std::int64_t width = file.schema().shape(table).back();
  std::vector<std::string> names;
  for (std::int64_t first = 0; first < file.schema().values(table); first += width) {
    std::string row(width, '\0');
    file.read(table, first, width, row.data());
    names.push_back(base_name(std::string(trimmed(row.substr(0, row.find('\0'))))));
  }
  return names;
}

std::int64_t integer_in(const SerialFile& file, const char* name) {
  std::int32_t value = 0;
  file.read(required_variable(file, name, ValueType::int32), 0, 1, &value);
  return value;
}

// A model's part-filled file cannot take records of a kind that the model does not have.
bool takes_more(const TapeSettings& tape, std::int64_t records) {
  return !tape.split && !tape.file_period && !tape.dates.from && !tape.dates.to &&
         tape.utc_offset == 0 && records < tape.records_per_file;
}

}  // namespace

std::map<TapeName, Schema> read_models_tapes(const std::string& restart, std::int64_t nstep,
                                             const TapePlans& plans) {
  const SerialFile head(restart);
  const auto history = file_names_in(head, "locfnh");
  const auto sums = file_names_in(head, "locfnhr");
  std::map<TapeName, Schema> tapes;
  std::vector<std::string> unfinished;
  for (std::size_t row = 0; row < sums.size(); ++row) {
    const TapeName name = tape_of(sums[row]);
    if (name.number == 0) continue;  // The row of a tape without fields.
    // CTSM leaves the end of its last table unwritten.
    const SerialFile file(path_in(directory_of(restart), sums[row]), SerialFile::any_length);
    const OpenHistory last{{history.at(row)}, integer_in(file, "ntimes"), nstep};
    const TapePlan* plan = find_tape(plans, name);
    const bool is_open =
        last.records > 0 && (plan == nullptr || takes_more(plan->settings, last.records));
    record_progress(tapes[name], {nstep, is_open ? std::optional(last) : std::nullopt});
    if (integer_in(file, "is_endhist") == 0) unfinished.push_back(fmt::format("{}", name));
  }
  if (unfinished.empty()) return tapes;
  fail(ErrorKind::config,
       "the model itself wrote {} in the middle of an interval of tape {}, and landio cannot take "
       "over its sums; go on without landio to a restart at which all intervals end, such as the "
       "start of a month, or start a branch run, which drops the unfinished intervals",
       restart, joined(unfinished, ", "));
}

}  // namespace landio
