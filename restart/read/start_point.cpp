#include "restart/read/start_point.hpp"

#include <algorithm>
#include <filesystem>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "restart/sets/pointers.hpp"

namespace landio {
namespace {

void check_case_name(const Settings& settings, const SerialFile& file) {
  const Attributes& attributes = file.schema().attributes();
  const std::string saved =
      attributes.text(attributes.find("case") != nullptr ? "case" : "case_id");
  if (continues(settings) && saved != settings.caseid) {
    fail(ErrorKind::config,
         "the pointer file names {}, which is of case '{}', but this is case '{}'; {}\n{}",
         file.path(), saved, settings.caseid,
         advice(settings, "set caseid back, or start a branch run",
                "to start from that case, set CONTINUE_RUN=FALSE and RUN_TYPE=branch"),
         advice_on_sets(settings, file.path()));
  }
  if (settings.start_type == StartType::branch && saved == settings.caseid &&
      !settings.brnch_retain_casename) {
    fail(ErrorKind::config, "a branch needs a new name, and {} is of case '{}' too; {}",
         file.path(), saved,
         advice(settings, "change caseid, or set brnch_retain_casename: true",
                "create another case, or set BRNCH_RETAIN_CASENAME=TRUE"));
  }
}

// A file of landio's has several such attributes, so damage cannot make it pass for a model's.
bool is_models_own(const Schema& schema) {
  return schema.find_variable("locfnhr") != nullptr &&
         std::ranges::none_of(schema.attributes(), [](const Attribute& attribute) {
           return attribute.name.starts_with("landio_");
         });
}

void check_resume_date(const Settings& settings, const std::string& path, const Moment& moment) {
  const std::string found = file_stamp(date_at(moment.clock, moment.nstep));
  if (settings.resume_date.empty() || settings.resume_date == found) return;
  fail(ErrorKind::config,
       "resume_date is {}, but {} is of {}; correct the date, or name that date's restart in {}",
       settings.resume_date, path, found,
       settings.start_type == StartType::branch ? "nrevsn" : CaseFiles(settings).pointer());
}

}  // namespace

void with_advice_on_sets(const Settings& settings, const std::string& restart,
                         const std::function<void()>& read, const Communicator* comm) try {
  read();
} catch (const Error& error) {
  const bool of_a_file = error.kind() == ErrorKind::io || error.kind() == ErrorKind::bad_file;
  if (!of_a_file || !continues(settings)) throw;
  const auto advise = [&] {
    fail(error.kind(), "{}\n{}", error.what(), advice_on_sets(settings, restart));
  };
  comm != nullptr ? comm->on_root(advise) : advise();
}

StartPoint find_start_point(const Settings& settings) {
  const bool starts_up = settings.start_type == StartType::startup;
  StartPoint start{starts_up ? settings.finidat : settings.nrevsn, std::nullopt};
  std::error_code missing_file;
  start.origin = std::filesystem::canonical(start.restart, missing_file).filename();
  if (starts_up) return start;
  with_advice_on_sets(settings, start.restart, [&] {
    if (continues(settings)) start.restart = Pointers(settings).set_to_resume();
    const SerialFile file(start.restart);
    check_is_restart(file.schema(), file.path());
    start.takes_over =
        continues(settings) && settings.conventions.takes_over && is_models_own(file.schema());
    if (start.takes_over) {
      start.origin = base_name(file.path());
    } else if (continues(settings)) {
      check_set_head(file.schema(), file.path());
      start.origin = file.schema().attributes().text(origin_attribute);
      start.first_step = static_cast<std::int64_t>(
          file.schema().attributes().number(first_step_attribute).value_or(0));
    }
    start.moment = read_clock(file);
    if (!continues(settings)) start.first_step = start.moment->nstep;
    check_case_name(settings, file);
    check_resume_date(settings, file.path(), *start.moment);
  });
  return start;
}

StartPoint find_start_point(const Communicator& comm, const Settings& settings) {
  struct Numbers {
    std::optional<Moment> moment;
    std::int64_t first_step;
    bool takes_over;
  };
  StartPoint start;
  const auto names = comm.list_from_root([&] {
    start = find_start_point(settings);
    return std::vector{start.restart, start.origin};
  });
  const auto [moment, first_step, takes_over] = comm.values_from_root<Numbers>([&] {
    return std::vector{Numbers{start.moment, start.first_step, start.takes_over}};
  })[0];
  return {names[0], moment, names[1], first_step, takes_over};
}

bool is_origin(const Settings& settings, const StartPoint& start, const std::string& restart) {
  if (continues(settings)) return base_name(restart) == start.origin && restart != start.restart;
  return same_file(restart, start.restart);
}

void check_same_clock(const StartPoint& start, const Clock& own) {
  const Clock& saved = start.moment->clock;
  if (saved.calendar == own.calendar && saved.dt == own.dt) return;
  fail(ErrorKind::config,
       "{} was written with the {} calendar and dt {} s, and this run has {} and {} s; use those "
       "(resume_point tells them), or make it the finidat of a startup run",
       start.restart, name_of(saved.calendar), saved.dt.count(), name_of(own.calendar),
       own.dt.count());
}

}  // namespace landio
