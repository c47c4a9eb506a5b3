#include "restart/seal/verify.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "pio_bridge/serial/rewrite.hpp"
#include "pio_bridge/serial/serial_file.hpp"
#include "pio_bridge/transfer/checksum.hpp"
#include "restart/seal/seal.hpp"
#include "restart/sets/restart_set.hpp"

namespace landio {
namespace {

std::uint64_t read_checksum(const SerialFile& file, const Variable& variable) {
  constexpr std::int64_t block = 1 << 17;
  const std::int64_t values = file.schema().values(variable);
  std::vector<std::uint64_t> buffer(std::min(block, values));
  std::uint64_t sum = 0;
  for (std::int64_t first = 0; first < values; first += block) {
    const std::int64_t count = std::min(block, values - first);
    file.read(variable, first, count, buffer.data());
    sum += checksum_of(buffer.data(), variable.type, first, count);
  }
  return sum;
}

void verify_open_file(const SerialFile& file) {
  check_sealed_header(file.schema(), file.path());
  for (const Variable& variable : file.schema().variables()) {
    check_checksum(variable, read_checksum(file, variable), file.path());
  }
}

// A record that was cut off under its writer, or never reached the disk, reads as zeros.
void check_no_record_is_empty(const SerialFile& history, std::int64_t records) {
  if (!is_history_file(history.schema())) return;
  const auto dates = history.read_doubles(*history.schema().find_variable("mcdate"), 0, records);
  const auto empty = std::ranges::count(dates, 0);
  if (empty == 0) return;
  fail(ErrorKind::bad_file,
       "the history file {} has {} empty record{} of {}, beginning with number {}; restore it from "
       "a copy, or continue from a set before that record",
       history.path(), empty, empty == 1 ? "" : "s", records,
       std::ranges::find(dates, 0) - dates.begin() + 1);
}

}  // namespace

void verify_restart_file(const std::string& path) {
  const SerialFile file(path);
  check_no_record_is_empty(file, file.schema().records());
  verify_open_file(file);
}

std::vector<std::string> verify_pointer(const std::string& pointer) {
  const SerialFile restart(read_pointer(pointer));
  check_set_head(restart.schema(), restart.path());
  verify_open_file(restart);
  std::vector<std::string> checked{restart.path()};
  for (const SetMember& member : members_of(restart.schema(), restart.path())) {
    const SerialFile file(member.path);
    check_member(member, file.schema());
    verify_open_file(file);
    checked.push_back(member.path);
    if (const auto open = open_history_of(file.schema(), directory_of(member.path))) {
      check_open_history(*open);
      for (const std::string& path : open->paths) {
        check_no_record_is_empty(SerialFile(path, open->records), open->records);
        checked.push_back(path);
      }
    }
  }
  return checked;
}

std::vector<std::string> reseal_restart_file(const std::string& path) {
  Schema before;
  std::vector<std::uint64_t> checksums;
  {
    const SerialFile file(path);
    before = file.schema();
    check_format_version(before, path);
    if (before.find_dimension("gridcell") == nullptr || before.records() > 0 ||
        is_history_restart(before)) {
      fail(ErrorKind::bad_file, "{} is no .r. restart file, and only those can be sealed", path);
    }
    for (const Variable& variable : before.variables())
      checksums.push_back(read_checksum(file, variable));
  }
  Schema after = before;
  seal(after, checksums);
  replace_attributes(path, after);

  std::vector<std::string> changed;
  for (const Variable& variable : after.variables()) {
    if (variable != *before.find_variable(variable.name)) changed.push_back(variable.name);
  }
  return changed;
}

}  // namespace landio
