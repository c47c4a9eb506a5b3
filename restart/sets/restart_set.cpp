#include "restart/sets/restart_set.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "model/subgrid_variables.hpp"
#include "pio_bridge/serial/serial_file.hpp"
#include "restart/seal/seal.hpp"
#include "restart/state/stored_clock.hpp"

namespace landio {
namespace {

constexpr const char* members_attribute = "landio_history_restarts";

}  // namespace

void check_is_restart(const Schema& schema, const std::string& path) {
  if (!is_history_file(schema) && !is_history_restart(schema)) return;
  fail(ErrorKind::bad_file, "{} is a history {}, which holds no model state; use a .r. file", path,
       is_history_file(schema) ? "file" : "restart");
}

bool is_host_state(const std::string& name) {
  return !is_subgrid_name(name) && name != "locfnh" && name != "locfnhr" &&
         name != "history_tape_in_use" && !is_clock_variable(name);
}

std::set<std::string> host_state_of(const Schema& restart) {
  std::set<std::string> names;
  for (const Variable& variable : restart.variables()) {
    const bool is_coordinate = variable.dimensions == std::vector{variable.name} &&
                               variable.attributes.find("_FillValue") == nullptr;
    if (is_host_state(variable.name) && !is_coordinate) names.insert(variable.name);
  }
  return names;
}

void list_members(Schema& restart, const std::vector<SetMember>& members) {
  std::vector<std::string> lines;
  lines.reserve(members.size());
  for (const SetMember& member : members) {
    lines.push_back(
        fmt::format("{} {} {}", member.tape, member.header_checksum, base_name(member.path)));
  }
  restart.attributes().set_text(members_attribute,
                                lines.empty() ? "none" : fmt::format("{}", fmt::join(lines, "\n")));
}

void check_set_head(const Schema& restart, const std::string& path) {
  check_sealed_header(restart, path);
  if (restart.attributes().find(members_attribute) != nullptr) return;
  fail(ErrorKind::bad_file,
       "{} was not committed with its history restarts, so a run cannot continue from it; start "
       "a branch run from it",
       path);
}

std::vector<SetMember> members_of(const Schema& restart, const std::string& path) {
  std::vector<SetMember> members;
  auto lines = stream_of(restart.attributes().text(members_attribute));
  for (SetMember member; lines >> member.tape.number;) {
    member.tape.suffix = lines.peek() == ' ' ? '\0' : static_cast<char>(lines.get());
    if (!(lines >> member.header_checksum)) break;
    std::getline(lines.ignore(), member.path);
    member.path = path_in(directory_of(path), base_name(member.path));
    members.push_back(member);
  }
  return members;
}

void check_member(const SetMember& member, const Schema& found) {
  check_sealed_header(found, member.path);
  if (found.attributes().text(header_checksum_attribute) != member.header_checksum) {
    fail(ErrorKind::bad_file,
         "{} is not the file that was written with its restart; restore the set from one run",
         member.path);
  }
}

std::string read_pointer(const std::string& pointer) {
  if (!file_exists(pointer)) {
    fail(ErrorKind::io, "the pointer file {} is missing, so there is nothing to continue from",
         pointer);
  }
  const std::string text = read_text(pointer, 1 << 16);
  const std::string name(trimmed(text));
  if (name.empty()) fail(ErrorKind::bad_file, "the pointer file {} is empty", pointer);
  if (std::any_of(name.begin(), name.end(), [](unsigned char c) { return c < ' '; })) {
    fail(ErrorKind::bad_file, "the pointer file {} must hold one line, the restart file's name",
         pointer);
  }
  return path_in(directory_of(pointer), name);
}

std::vector<SetMember> read_members(const std::string& restart) {
  const SerialFile head(restart);
  check_set_head(head.schema(), restart);
  std::vector<SetMember> members = members_of(head.schema(), restart);
  for (SetMember& member : members) {
    member.header = SerialFile(member.path).schema();
    check_member(member, member.header);
  }
  return members;
}

bool is_complete_set(const std::string& restart) {
  return !attempt([&] { read_members(restart); });
}

std::string advice_on_sets(const Settings& settings, const std::string& refused) {
  const CaseFiles files(settings);
  std::string list;
  for (const CaseFile& file : files.list_sets()) {
    if (file.kind != CaseFile::Kind::restart || file.temporary) continue;
    if (!same_file(file.path, refused) && is_complete_set(file.path)) list += "\n  " + file.path;
  }
  if (list.empty()) {
    return fmt::format("No other complete restart set of this case is in {}. {}", files.directory(),
                       advice(settings, "Check caseid and output_dir, or use start_type: startup.",
                              "Copy the files of a folder of DOUT_S_ROOT/rest into RUNDIR, or set "
                              "CONTINUE_RUN=FALSE."));
  }
  return fmt::format(
      "To continue from a complete set, check it with `landio verify` and put its name in {}{}. "
      "Complete sets:{}",
      files.pointer(), advice(settings, "", ", and that date in the other rpointer files"), list);
}

}  // namespace landio
