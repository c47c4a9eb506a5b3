#include "history/resume/elm_tapes.hpp"

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {
namespace {

const Variable& required_variable(const SerialFile& file, const char* name, ValueType type) {
  const Variable* variable = file.schema().find_variable(name);
  if (variable == nullptr || variable->type != type || variable->dimensions.empty()) {
    fail(ErrorKind::bad_file, "{} lacks ELM's variable '{}'; start a branch run from the restart",
         file.path(), name);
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

}  // namespace

std::vector<OpenHistory> read_elm_tapes(const std::string& restart) {
  const SerialFile head(restart);
  const auto history = file_names_in(head, "locfnh");
  std::vector<OpenHistory> tapes;
  std::vector<std::string> unfinished;
  for (const auto& name : file_names_in(head, "locfnhr")) {
    const SerialFile file(path_in(directory_of(restart), name));
    tapes.push_back({{history.at(tapes.size())}, integer_in(file, "ntimes")});
    if (integer_in(file, "is_endhist") == 0) unfinished.push_back(std::to_string(tapes.size()));
  }
  if (unfinished.empty()) return tapes;
  fail(ErrorKind::config,
       "ELM itself wrote {} in the middle of an interval of tape {}, and landio cannot take over "
       "ELM's sums; go on without landio to a restart at which all intervals end, such as the "
       "start of a month, or start a branch run, which drops the unfinished intervals",
       restart, joined(unfinished, ", "));
}

// ELM's part-filled file cannot take records of a kind that ELM does not have.
bool adds_to_elm_file(const TapeSettings& tape, std::int64_t records) {
  if (tape.split || tape.file_period || tape.dates.from || tape.dates.to) return false;
  return records > 0 && records < tape.records_per_file;
}

void take_over_tapes(const HistoryContext& context, const std::string& restart,
                     std::deque<Tape>& tapes, std::int64_t nstep) {
  std::vector<std::int64_t> counts;
  const auto paths = context.comm.list_from_root([&] {
    std::vector<std::string> names;
    for (const OpenHistory& file : read_elm_tapes(restart)) {
      names.push_back(path_in(context.model.settings.output_dir, file.paths[0]));
      counts.push_back(file.records);
    }
    return names;
  });
  const auto records = context.comm.values_from_root<std::int64_t>([&] { return counts; });
  for (Tape& tape : tapes) {
    const std::size_t t = tape.plan.number - 1;
    if (t >= records.size()) continue;
    tape.progress.has_files = true;
    if (adds_to_elm_file(tape.plan.settings, records[t])) {
      tape.progress.open = {{paths[t]}, records[t], nstep};
    }
  }
  context.log(Severity::note, fmt::format("this run takes over from ELM's own {}", restart));
}

}  // namespace landio
