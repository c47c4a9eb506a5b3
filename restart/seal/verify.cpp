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

struct Tally {
  std::uint64_t checksum = 0;
  std::uint64_t not_finite = 0;
};

// `on_read` is told the number of values in each block.
Tally tally_of(const SerialFile& file, const Variable& variable,
               const std::function<void(std::int64_t)>& on_read) {
  constexpr std::int64_t block = 1 << 17;
  const std::int64_t values = file.schema().values(variable);
  std::vector<std::uint64_t> buffer(std::min(block, values));
  Tally tally;
  for (std::int64_t first = 0; first < values; first += block) {
    const std::int64_t count = std::min(block, values - first);
    file.read(variable, first, count, buffer.data());
    tally.checksum += checksum_of(buffer.data(), variable.type, first, count);
    tally.not_finite += count_not_finite(buffer.data(), variable.type, count);
    on_read(count);
  }
  return tally;
}

// Gives `take` each variable's tally, as soon as it is known.
void read_tallies(const SerialFile& file, const OnProgress& on_progress,
                  const std::function<void(const Variable&, const Tally&)>& take) {
  double all = 0;
  for (const Variable& variable : file.schema().variables())
    all += static_cast<double>(file.schema().values(variable));
  double done = 0;
  const auto on_read = [&](std::int64_t count) {
    if (on_progress) on_progress(file.path(), (done += static_cast<double>(count)) / all);
  };
  for (const Variable& variable : file.schema().variables())
    take(variable, tally_of(file, variable, on_read));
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

bool is_finite(const SerialFile& file, const Variable& variable) {
  return tally_of(file, variable, [](std::int64_t) {}).not_finite == 0;
}

Verified verify_restart_file(const std::string& path, const OnProgress& on_progress) {
  const SerialFile file(path);
  check_no_record_is_empty(file, file.schema().records());
  check_sealed_header(file.schema(), path);
  Verified verified{path};
  read_tallies(file, on_progress, [&](const Variable& variable, const Tally& tally) {
    check_checksum(variable, tally.checksum, path);
    if (tally.not_finite == 0) return;
    verified.not_finite.push_back(fmt::format("{} ({} of {})", variable.name, tally.not_finite,
                                              file.schema().values(variable)));
  });
  return verified;
}

std::vector<Verified> verify_pointer(const std::string& pointer, const OnProgress& on_progress) {
  const std::string restart = read_pointer(pointer);
  const std::vector<SetMember> members = read_members(restart);
  const NameList renamed(name_list_of(restart));
  std::vector<Verified> checked{verify_restart_file(restart, on_progress)};
  for (const SetMember& member : members) {
    checked.push_back(verify_restart_file(member.path, on_progress));
    if (auto open = progress_in(member.header, directory_of(member.path)).open) {
      open = where_now(*open, renamed);
      check_open_history(*open);
      for (const std::string& path : open->paths) {
        check_no_record_is_empty(SerialFile(path, open->records), open->records);
        checked.push_back({path});
      }
    }
  }
  return checked;
}

std::vector<std::string> reseal_restart_file(const std::string& path,
                                             const OnProgress& on_progress) {
  const SerialFile file(path);
  const Schema& before = file.schema();
  check_format_version(before, path);
  if (before.find_dimension("gridcell") == nullptr || before.records() > 0 ||
      is_history_restart(before)) {
    fail(ErrorKind::bad_file, "{} is no .r. restart file, and only those can be sealed", path);
  }
  std::vector<std::uint64_t> checksums;
  read_tallies(file, on_progress,
               [&](const Variable&, const Tally& tally) { checksums.push_back(tally.checksum); });
  Schema after = before;
  seal(after, checksums);
  if (after != before)
    rewrite_as_classic(file, after, file.classic() ? file.classic()->format : FileFormat::cdf5);

  std::vector<std::string> changed;
  for (const Variable& variable : after.variables()) {
    if (variable != *before.find_variable(variable.name)) changed.push_back(variable.name);
  }
  return changed;
}

}  // namespace landio
