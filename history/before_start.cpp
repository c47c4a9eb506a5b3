#include "history/before_start.hpp"

#include "core/calendar.hpp"
#include "core/files.hpp"
#include "history/files/headers.hpp"
#include "history/resume/tape_checkpoint.hpp"
#include "model/case_files.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "pio_bridge/schema/classic_format.hpp"

namespace landio {
namespace {

// It knows the N of `.rhN.` only as one digit.
void check_cime_can_archive(const TapePlan& plan) {
  constexpr int most_tapes = 10;
  if (plan.name.number > most_tapes) {
    fail(ErrorKind::config, "CIME would not archive the sums of tape {}; use a number up to {}",
         plan.name.number, most_tapes);
  }
  if (!plan.settings.split) return;
  for (const Product& product : plan.products) {
    const std::string& name = product.variable.name;
    if (!is_like_restart(not_a_restart + name)) continue;
    fail(ErrorKind::config,
         "CIME would take the files of {} on the split tape {} for restarts; give the field "
         "another name in hist_define",
         name, plan.name);
  }
}

}  // namespace

void check_writable(const TapePlan& plan, const Accumulator& accumulator, const Days& days,
                    std::int64_t nstep) {
  const Settings& settings = plan.model.settings;
  if (settings.under_cime) check_cime_can_archive(plan);
  for (const Schema& header : headers_of(plan, true)) check_fits(header, settings.format);
  check_fits(describe_tape_checkpoint(plan, accumulator, days, {nstep}, nstep + 1).buffers.schema,
             settings.format);
  const Date now = date_at(plan.model.clock, nstep);
  check_parallel_path(temporary_name(CaseFiles(settings).history_restart(plan.name, now)));
  constexpr std::size_t longest_name = 255;
  for (const std::string& path : plan.files_at(nstep + 1)) {
    if (base_name(temporary_name(path)).size() <= longest_name) continue;
    fail(ErrorKind::config, "the name of {} is too long for a file; shorten the case's name", path);
  }
}

}  // namespace landio
