#include "api/session.hpp"

#include <cstdio>
#include <utility>

#include "api/config_reader.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/no_traps.hpp"

namespace landio {
namespace {

void print_message(Severity severity, std::string_view text) {
  std::FILE* stream = severity == Severity::note ? stdout : stderr;
  const char* label = severity == Severity::note      ? ""
                      : severity == Severity::warning ? "warning: "
                                                      : "error: ";
  std::fputs(fmt::format("landio: {}{}\n", label, text).c_str(), stream);
  std::fflush(stream);
}

// A sink that throws on one rank would leave the others waiting.
LogSink harmless(LogSink sink) {
  if (!sink) return print_message;
  return [sink = std::move(sink)](Severity severity, std::string_view text) {
    attempt([&] { sink(severity, text); });
  };
}

BridgeOptions bridge_options(const Settings& settings, const LogSink& log) {
  return {settings.pio_numiotasks,
          settings.pio_stride,
          settings.pio_buffer_size_limit,
          classic_version(settings.format),
          settings.pio_hints,
          {std::chrono::seconds(settings.pio_error_timeout), log}};
}

}  // namespace

Recorder::Impl::Impl(MPI_Comm host_comm, const Config& config, const Clock& clock, LogSink log)
    : host_log_(harmless(std::move(log))),
      root_log_([this](Severity severity, std::string_view text) {
        if (comm_.is_root()) host_log_(severity, text);
      }),
      comm_(host_comm),
      settings_(ConfigReader::read(comm_, config, config_findings_)),
      bridge_(comm_.handle(), bridge_options(settings_, host_log_)),
      moment_{clock} {
  comm_.together([&] { check_clock(clock); });
  if (const auto writers = std::ssize(bridge_.writer_ranks());
      writers < settings_.pio_numiotasks.value_or(0)) {
    config_findings_.warn(place_of(settings_.places, "pio_numiotasks"),
                          fmt::format("pio_numiotasks is {}, but this job has ranks for only {}",
                                      *settings_.pio_numiotasks, writers));
  }
}

Recorder::Impl::~Impl() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized != 0 || std::uncaught_exceptions() > exceptions_at_birth_) {
    bridge_.abandon();
    if (run_ && finalized != 0)
      root_log_(Severity::error,
                "MPI was finalized before close, so files may be unfinished; call close first");
  } else if (run_) {
    state_in_doubt_ = "close was not called, so the state's arrays may be gone";
    if (const auto error = attempt([this] { close(); })) root_log_(Severity::error, error->what());
  }
}

void Recorder::Impl::describe(std::string_view call,
                              const std::function<void(Description&)>& action) {
  const NoTraps no_traps;
  keep_mistake(attempt([&] {
    if (!description_)
      fail(ErrorKind::usage, "{} was called after start; describe the model first", call);
    action(*description_);
  }));
}

void Recorder::Impl::put(const std::function<void(Run&)>& action) {
  const NoTraps no_traps;
  keep_mistake(attempt([&] { action(running("put")); }));
}

void Recorder::Impl::keep_mistake(const std::optional<Error>& error) {
  if (error) mistakes_.error("", error->what());
}

// Runs begin and end on all ranks at once, so this throws on all or none.
Run& Recorder::Impl::running(std::string_view call) {
  if (run_) return *run_;
  if (description_) fail(ErrorKind::usage, "{} was called before start; call start first", call);
  fail(ErrorKind::usage, "{} was called after {}; make a new Recorder", call, why_ended_);
}

void Recorder::Impl::raise_mistakes(const std::function<void()>& check) {
  comm_.together([&] {
    std::exchange(mistakes_, {}).raise(ErrorKind::usage);
    check();
  });
}

void Recorder::Impl::end_run() {
  moment_ = moment();
  files_ = files();
  run_.reset();
}

void Recorder::Impl::or_end_run(const std::function<void()>& action) {
  const auto error = attempt(action);
  if (!error) return;
  why_ended_ = fmt::format("the run failed ({})", error->what());
  end_run();
  throw Error(*error);
}

void Recorder::Impl::start() {
  const NoTraps no_traps;
  if (!description_) fail(ErrorKind::usage, "start was called twice; make a new Recorder");
  Description description = *std::exchange(description_, std::nullopt);
  or_end_run([&] {
    raise_mistakes();
    run_.emplace(Run::Services{comm_, bridge_, root_log_}, settings_, config_findings_,
                 moment_.clock, std::move(description));
  });
}

bool Recorder::Impl::get(const std::function<std::string(Run&, const RestartInput*)>& prepare,
                         const std::function<bool(Run&, RestartInput&)>& read) {
  const NoTraps no_traps;
  Run& run = running("get");
  RestartInput* input = run.input();
  std::string request;
  raise_mistakes([&] { request = prepare(run, input); });
  comm_.require_same({request});
  return input != nullptr && read(run, *input);
}

void Recorder::Impl::step(std::int64_t n) {
  const NoTraps no_traps;
  Run& run = running("step");
  bool counts = false;
  state_in_doubt_ = "the last step was refused, so the state may be ahead of the clock";
  raise_mistakes([&] { counts = run.check_step(n); });
  if (run.nstep() == 0) comm_.require_same({fmt::format("step {}", n)});  // Both 0 and 1 pass.
  state_in_doubt_ = {};
  if (!counts) return;
  const bool restart_due = run.restart_due();
  or_end_run([&] { run.advance(); });
  if (restart_due) write_restart(std::nullopt);
}

void Recorder::Impl::write_restart(const std::optional<std::string>& path) {
  const NoTraps no_traps;
  Run& run = running("write_restart");
  const std::string_view earlier_doubt =
      std::exchange(state_in_doubt_, "the last restart was refused, so a put may be missing");
  raise_mistakes();
  state_in_doubt_ = earlier_doubt;
  flush();
  run.write_restart(path);
}

void Recorder::Impl::flush() {
  const NoTraps no_traps;
  Run& run = running("flush");
  or_end_run([&] { run.flush(); });
}

void Recorder::Impl::close() {
  const NoTraps no_traps;
  if (!run_) return;
  const auto error = attempt([&] {
    raise_mistakes();
    if (!run_->owes_final_restart()) return;
    if (state_in_doubt_.empty()) return write_restart(std::nullopt);
    root_log_(Severity::warning,
              fmt::format("no restart is written at the end: {}", state_in_doubt_));
  });
  const auto history_error = attempt([&] {
    if (run_) run_->close_history();
  });
  why_ended_ = "close";
  end_run();
  if (error && history_error) fail(error->kind(), "{}\n{}", error->what(), history_error->what());
  if (error || history_error) throw Error(error ? *error : *history_error);
}

Moment Recorder::Impl::moment() const {
  return run_ ? Moment{run_->model().clock, run_->nstep()} : moment_;
}

std::vector<std::string> Recorder::Impl::files() const {
  return run_ ? run_->files() : files_;
}

}  // namespace landio
