#include "restart/read/start_point.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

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
  if (settings.start_type == StartType::continue_run && saved != settings.caseid) {
    fail(ErrorKind::config,
         "the pointer file names {}, which is of case '{}', but caseid is '{}'; set caseid "
         "back, or start a branch run\n{}",
         file.path(), saved, settings.caseid, advice_on_sets(CaseFiles(settings), file.path()));
  }
  if (settings.start_type == StartType::branch && saved == settings.caseid &&
      !settings.brnch_retain_casename) {
    fail(ErrorKind::config,
         "a branch needs a new caseid, and {} is of case '{}' too; change caseid, or set "
         "brnch_retain_casename: true",
         file.path(), saved);
  }
}

// A file of landio's has several such attributes, so damage cannot make it pass for ELM's.
bool is_elms_own(const Schema& schema) {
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

bool needs_advice(const Settings& settings, const Error& error) {
  const bool of_a_file = error.kind() == ErrorKind::io || error.kind() == ErrorKind::bad_file;
  return of_a_file && settings.start_type == StartType::continue_run;
}

[[noreturn]] void fail_with_advice(const Settings& settings, const std::string& restart,
                                   const Error& error) {
  fail(error.kind(), "{}\n{}", error.what(), advice_on_sets(CaseFiles(settings), restart));
}

struct Head {
  std::optional<Moment> moment;
  bool takes_over;
};

}  // namespace

void with_advice_on_sets(const Settings& settings, const std::string& restart,
                         const std::function<void()>& read) try {
  read();
} catch (const Error& error) {
  if (!needs_advice(settings, error)) throw;
  fail_with_advice(settings, restart, error);
}

void with_advice_on_sets(const Communicator& comm, const Settings& settings,
                         const std::string& restart, const std::function<void()>& read) try {
  read();
} catch (const Error& error) {
  if (!needs_advice(settings, error)) throw;
  comm.on_root([&] { fail_with_advice(settings, restart, error); });
}

StartPoint find_start_point(const Settings& settings) {
  const bool continues = settings.start_type == StartType::continue_run;
  const bool starts_up = settings.start_type == StartType::startup;
  StartPoint start{starts_up ? settings.finidat : settings.nrevsn, std::nullopt};
  std::error_code missing_file;
  start.origin = std::filesystem::canonical(start.restart, missing_file).filename();
  if (starts_up) return start;
  with_advice_on_sets(settings, start.restart, [&] {
    if (continues) start.restart = Pointers(settings).set_to_resume();
    const SerialFile file(start.restart);
    check_is_restart(file.schema(), file.path());
    start.takes_over = continues && settings.elm_conventions && is_elms_own(file.schema());
    if (start.takes_over) {
      start.origin = base_name(file.path());
    } else if (continues) {
      check_set_head(file.schema(), file.path());
      start.origin = file.schema().attributes().text(origin_attribute);
      start.abandoned = file.schema().attributes().text(abandoned_attribute);
    }
    start.moment = read_clock(file);
    check_case_name(settings, file);
    check_resume_date(settings, file.path(), *start.moment);
  });
  return start;
}

StartPoint find_start_point(const Communicator& comm, const Settings& settings) {
  StartPoint start{settings.finidat, std::nullopt};
  if (settings.start_type == StartType::startup) {
    if (comm.is_root()) start = find_start_point(settings);
  } else {
    const Head head = comm.values_from_root<Head>([&] {
                            start = find_start_point(settings);
                            return std::vector{Head{start.moment, start.takes_over}};
                          })
                          .front();
    start.moment = head.moment;
    start.takes_over = head.takes_over;
    comm.broadcast(start.restart);
  }
  comm.broadcast(start.origin);
  return start;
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

std::vector<OpenHistory> check_what_is_replaced(
    const Settings& settings, const Date& now, const std::vector<std::string>& dated_now,
    const std::function<bool(const CaseFile&)>& has_series) {
  if (settings.start_type == StartType::continue_run) return {};
  const auto guard = [&](const std::string& path, std::string_view danger) {
    if (settings.overwrite) return;
    fail(ErrorKind::config,
         "{} is from an earlier run of this case, and this run could {}; use "
         "start_type: continue, another caseid or output_dir, or overwrite: true",
         path, danger);
  };
  std::map<std::pair<int, std::string>, CaseFile> last_begun;  // By tape and field.
  for (const CaseFile& file : CaseFiles(settings).list()) {
    if (file.temporary) continue;
    if (is_before(now, file.date) || std::ranges::count(dated_now, file.path) > 0) {
      if (!settings.overwrite && (has_series(file) || !is_lookalike(file)))
        guard(file.path, "replace it");
    } else if (file.kind == CaseFile::Kind::history) {
      last_begun[{file.tape, file.field}] = file;
    }
  }
  std::vector<OpenHistory> overlapping;
  for (const auto& [series, file] : last_begun) {
    const auto part = part_until(file.path, now);
    if (!part || is_lookalike(file)) continue;
    guard(file.path, "repeat its later records");
    overlapping.push_back(*part);
  }
  return overlapping;
}

}  // namespace landio
