#include "history/before_start.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "core/calendar.hpp"
#include "core/files.hpp"
#include "history/resume/tape_checkpoint.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "pio_bridge/schema/classic_format.hpp"

namespace landio {
namespace {

// It takes any name with `.r.`, `.rh.` or `.rhN.` for a restart, and knows N only as one digit.
void check_cime_can_archive(const Stream& stream) {
  constexpr int most_tapes = 10;
  if (stream.number > most_tapes) {
    fail(ErrorKind::config, "CIME would not archive the sums of tape {}; use a number up to {}",
         stream.number, most_tapes);
  }
  if (!stream.settings.split) return;
  for (const Product& product : stream.products) {
    const std::string& name = product.variable.name;
    const auto matches = [dotted = "." + name + "."](const char* pattern) {
      return fnmatch(pattern, dotted.c_str(), 0) == 0;
    };
    if (!matches("*.r.*") && !matches("*.rh.*") && !matches("*.rh[0-9].*")) continue;
    fail(ErrorKind::config,
         "CIME would take the files of {} on the split tape {} for restarts; give the field "
         "another name in hist_define",
         name, stream.number);
  }
}

}  // namespace

void check_writable(const Stream& stream, const Accumulator& accumulator, const Days& days,
                    std::int64_t nstep) {
  const Settings& settings = stream.model.settings;
  if (settings.under_cime) check_cime_can_archive(stream);
  for (const Schema& header : headers_of(stream, true)) check_fits(header, settings.format);
  check_fits(describe_tape_checkpoint(stream, accumulator, days, {nstep}, nstep + 1).buffers.schema,
             settings.format);
  const Date now = date_at(stream.model.clock, nstep);
  check_parallel_path(temporary_name(CaseFiles(settings).history_restart(stream.number, now)));
  constexpr std::size_t longest_name = 255;
  for (const std::string& path : stream.files_at(nstep + 1)) {
    if (base_name(temporary_name(path)).size() <= longest_name) continue;
    fail(ErrorKind::config, "the name of {} is too long for a file; shorten the case's name", path);
  }
}

std::vector<std::string> files_of_step_zero(const Plan& plan) {
  std::vector<std::string> paths;
  for (const Stream& stream : plan) {
    if (!stream.timetable.ends_record(0)) continue;
    for (auto& path : stream.files_at(0)) paths.push_back(std::move(path));
  }
  return paths;
}

bool has_series(const Plan& plan, const CaseFile& file) {
  const auto stream = std::ranges::find(plan, file.tape, &Stream::number);
  return stream != plan.end() && stream->settings.split &&
         std::ranges::any_of(stream->fields(),
                             [&](const Product& p) { return p.variable.name == file.field; });
}

}  // namespace landio
