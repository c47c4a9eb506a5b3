#include "history/before_start.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "core/files.hpp"
#include "history/resume/tape_checkpoint.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "pio_bridge/schema/classic_format.hpp"

namespace landio {

void check_writable(const Stream& stream, const Accumulator& accumulator, const Days& days,
                    std::int64_t nstep) {
  const Settings& settings = stream.model.settings;
  for (const Schema& header : headers_of(stream, true)) check_fits(header, settings.format);
  check_fits(describe_tape_checkpoint(stream, accumulator, days, {nstep}, nstep + 1).buffers.schema,
             settings.format);
  const Date now = date_at(stream.model.clock, nstep);
  check_parallel_path(temporary_name(CaseFiles(settings).history_restart(stream.number, now)));
  constexpr std::size_t longest_name = 255;
  for (const std::string& path : stream.files_at(nstep + 1)) {
    if (base_name(temporary_name(path)).size() <= longest_name) continue;
    fail(ErrorKind::config, "the name of {} is too long for a file; shorten caseid", path);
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
