#include "tools/info.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/calendar.hpp"
#include "core/file_lock.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "history/resume/tape_checkpoint.hpp"
#include "restart/read/matching.hpp"
#include "restart/seal/seal.hpp"
#include "tools/next_job.hpp"
#include "tools/progress.hpp"
#include "tools/record_log.hpp"
#include "tools/verify.hpp"

namespace landio {
namespace {

// Of a long list, the first and the last few.
void print_some(const Lines& lines) {
  constexpr std::size_t shown = 5;
  for (std::size_t l = 0; l < lines.size(); ++l) {
    if (l == shown && lines.size() > 2 * shown + 1) {
      fmt::print("  ... {} more\n", lines.size() - 2 * shown);
      l = lines.size() - shown;
    }
    fmt::print("  {}\n", lines[l]);
  }
}

bool has_cells(const Schema& schema) {
  return schema.find_dimension(format_word(Level::gridcell)) != nullptr;
}

// Those of a continue run of the case with that name(), which is also willing to take over a
// model's.
Settings settings_of(const std::string& folder, const std::string& name) {
  Settings settings;
  const std::size_t dot = name.rfind('.');
  settings.caseid = name.substr(0, dot);
  settings.component = name.substr(dot + 1);
  settings.output_dir = folder;
  settings.start_type = StartType::continue_run;
  settings.conventions.takes_over = true;
  return settings;
}

void print_lock(const Settings& settings) {
  const std::string holder = FileLock::holder_of(CaseFiles(settings).lock());
  if (!holder.empty()) fmt::print("A job is running ({}).\n", holder);
}

void print_continue(const Settings& settings) {
  Lines lines;
  despite_running_job(settings, [&] {
    const auto error = attempt([&] {
      const StartPoint start = find_start_point(settings);
      Findings none;
      lines = describe_start(settings,
                             plan_start(settings, start, *start.moment, {}, Known::nothing, none));
    });
    if (error) lines = {fmt::format("A continue run would be refused: {}", error->what())};
    return !error;
  });
  fmt::print("{}\n", joined(lines, "\n"));
}

// A run folder also holds the files of other components, under names of the same form.
bool is_land_case(const std::vector<CaseFile>& files) {
  for (const CaseFile& file : files) {
    bool is_land = false;
    const auto unreadable = attempt([&] {
      const SerialFile found(file.path, 0);
      const Schema& schema = found.schema();
      is_land = is_history_file(schema) || has_cells(schema) || is_history_restart(schema);
    });
    if (!unreadable) return is_land;
  }
  return true;
}

// The series of a split tape share a line as long as they cover the same time.
void print_tape(TapeName name, const std::map<std::string, RecordLog>& series) {
  std::map<std::pair<std::string, Lines>, std::vector<std::string>> alike;
  for (const auto& [field, log] : series) alike[{log.summary(), log.remarks()}].push_back(field);
  for (const auto& [told, fields] : alike) {
    double bytes = 0;
    for (const auto& field : fields) bytes += static_cast<double>(series.at(field).bytes());
    const std::string what = fields.back().empty() ? counted(series.at("").fields(), "field")
                                                   : "split, each of " + first_few(fields);
    fmt::print("{}: {}, {}, {}\n", tape_title(name), what, told.first, size_text(bytes));
    print_some(told.second);
  }
}

std::string state_of_set(const std::string& restart) {
  if (is_complete_set(restart)) return "complete";
  bool is_foreign = false;
  attempt([&] { is_foreign = !is_sealed(SerialFile(restart).schema()); });
  return is_foreign ? "not written by landio" : "incomplete or damaged";
}

// Without the configuration, rpntfil is not known. So this is the shortest name of a file that
// points into the case, which is the undated pointer, or else the newest dated one or the case's
// own copy.
std::string find_pointer(const CaseFiles& files) {
  std::string best;
  for (const std::string& name : list_directory(files.directory())) {
    const std::string path = path_in(files.directory(), name);
    if (!best.empty() && std::pair(name.size(), best) >= std::pair(best.size(), name)) continue;
    attempt([&] {
      if (!std::filesystem::is_regular_file(path)) return;  // Reading a pipe would wait.
      if (is_pointer(path) && case_of(read_pointer(path)) == files.name()) best = name;
    });
  }
  return best;
}

void print_case(Settings settings, const std::vector<CaseFile>& files) {
  std::map<TapeName, std::map<std::string, RecordLog>> tapes;  // And then by field.
  Lines sets;
  std::int64_t temporaries = 0;
  Progress progress;
  double done = 0;
  for (const CaseFile& file : files) {
    progress.show(file.path, done++ / static_cast<double>(files.size()));
    if (file.temporary) {
      ++temporaries;
    } else if (file.kind == CaseFile::Kind::history && !is_lookalike(file)) {
      tapes[file.tape][file.field].add(file.path);
    } else if (file.kind == CaseFile::Kind::restart) {
      const std::string state = state_of_set(file.path);
      if (file_exists(file.path)) sets.push_back(fmt::format("{}  {}", to_text(file.date), state));
    }
  }
  progress.clear();
  for (const auto& [name, series] : tapes) print_tape(name, series);
  fmt::print("{}\n", counted(std::ssize(sets), "restart set"));
  print_some(sets);
  if (temporaries > 0) {
    fmt::print("{}, of a job that is running or was killed\n",
               counted(temporaries, "temporary file"));
  }
  print_lock(settings);
  settings.rpntfil = find_pointer(CaseFiles(settings));
  if (settings.rpntfil.empty()) {
    fmt::print("No pointer file here names a set of this case.\n");
    return;
  }
  fmt::print("pointer {}\n", CaseFiles(settings).pointer());
  print_continue(settings);
}

void show_folder(const std::string& folder) {
  int cases = 0;
  for (const std::string& name : cases_in(folder)) {
    const Settings settings = settings_of(folder, name);
    const std::vector<CaseFile> files = CaseFiles(settings).list();
    if (!is_land_case(files)) continue;
    fmt::print("{}case {}\n", cases++ > 0 ? "\n" : "", name);
    print_case(settings, files);
  }
  if (cases > 0) return;
  fail(ErrorKind::io, "{} holds no history or restart files of a land model; give its output_dir",
       folder);
}

void show_pointer(const std::string& pointer) {
  const std::string restart = read_pointer(pointer);
  std::string name = case_of(restart);
  if (name.empty()) name = SerialFile(restart).schema().attributes().text("case") + ".elm";
  Settings settings = settings_of(directory_of(restart), name);
  settings.rpntdir = directory_of(pointer);
  settings.rpntfil = base_name(pointer);
  fmt::print("pointer file of case {}\n", name);
  print_lock(settings);
  print_continue(settings);
}

void print_variable(const Schema& schema, const Variable& variable) {
  Lines parts{variable.name + shape_text(variable.dimensions, schema.shape(variable))};
  for (const char* name : {"units", "cell_methods"}) {
    if (auto text = variable.attributes.text(name); !text.empty()) parts.push_back(text);
  }
  fmt::print("  {}\n", joined(parts, ", "));
}

void print_title(const SerialFile& file, std::string_view kind) {
  const Attributes& attributes = file.schema().attributes();
  const std::string name = attributes.text(attributes.find("case") != nullptr ? "case" : "case_id");
  fmt::print("{}{}, {}{}\n", kind, name.empty() ? "" : " of case " + name,
             size_text(static_cast<double>(file_size(file.path()))),
             file.classic() ? "" : ", NetCDF-4");
}

void show_history(const SerialFile& file) {
  print_title(file, "history file");
  RecordLog log;
  log.add(file.path());
  fmt::print("{}\n", log.summary());
  print_some(log.remarks());
  fmt::print("{}\n", counted(log.fields(), "field"));
  for (const Variable& variable : file.schema().variables()) {
    if (is_tape_field(file.schema(), variable)) print_variable(file.schema(), variable);
  }
}

void show_history_restart(const SerialFile& file) {
  print_title(file, "history restart");
  const TapeProgress progress = progress_in(file.schema(), directory_of(file.path()));
  fmt::print("its interval began after step {}\n", progress.interval_begin);
  if (progress.open) {
    fmt::print("it counts on {} in {}\n", counted(progress.open->records, "record"),
               first_few(where_now(*progress.open, NameList(name_list_of(file.path()))).paths));
  }
  fmt::print("{}\n", joined(describe_saved_tape(file.schema()), "\n"));
}

void show_restart(const SerialFile& file) {
  const Schema& schema = file.schema();
  print_title(file, "restart");
  std::optional<Moment> moment;
  const auto no_clock = attempt([&] { moment = read_clock(file); });
  fmt::print("{}\n", no_clock ? no_clock->what() : "at " + describe_moment(*moment));
  if (const std::string origin = schema.attributes().text(origin_attribute); !origin.empty())
    fmt::print("its run began from {}\n", origin);
  Lines sizes;
  for (const Level level : subgrid_levels) {
    if (const Dimension* points = schema.find_dimension(format_word(level)))
      sizes.push_back(counted(points->length, points->name));
  }
  fmt::print("{}\n", joined(sizes, ", "));
  if (!is_sealed(schema)) {
    fmt::print("landio did not write it, so it has no checksums\n");
  } else if (moment) {
    const auto broken = attempt([&] {
      const auto tapes = read_members(file.path());
      fmt::print("it heads a complete set with {}\n", counted(std::ssize(tapes), "tape"));
      for (const SetMember& tape : tapes)
        fmt::print("{}\n", describe_progress(tape, *moment, directory_of(file.path())));
    });
    if (broken) fmt::print("{}\n", broken->what());
  }
  const auto state = host_state_of(schema);
  fmt::print("{}\n", counted(std::ssize(state), "state variable"));
  for (const std::string& name : state) print_variable(schema, *schema.find_variable(name));
}

}  // namespace

int show_info(const std::string& path) {
  if (is_directory(path)) {
    show_folder(path);
  } else if (is_pointer(path)) {
    show_pointer(path);
  } else if (const SerialFile file(path, 0); is_history_file(file.schema())) {
    show_history(file);
  } else if (is_history_restart(file.schema())) {
    show_history_restart(file);
  } else if (has_cells(file.schema())) {
    show_restart(file);
  } else {
    fail(ErrorKind::bad_file,
         "{} is no history file or restart that landio can read; ncdump -h shows what it holds",
         path);
  }
  return 0;
}

}  // namespace landio
