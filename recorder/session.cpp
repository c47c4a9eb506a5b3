#include "recorder/session.hpp"

#include <cstdio>
#include <utility>

#include "config/catalogue/catalogue_file.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "recorder/config_reader.hpp"
#include "recorder/start.hpp"

namespace landio {
namespace {

constexpr std::string_view after_refused_step =
    "the last step was refused, so the state may be ahead of the clock";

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
    attempt_alone([&] { sink(severity, text); });
  };
}

BridgeOptions bridge_options(const Settings& settings, const LogSink& log) {
  return {settings.pio_numiotasks,
          settings.pio_stride,
          settings.pio_buffer_size_limit,
          settings.format,
          settings.pio_hints,
          {std::chrono::seconds(settings.pio_error_timeout), log},
          settings.output_dir,
          settings.pio_typename};
}

void refuse_if_streaming(Run& run, std::string_view call) {
  if (!run.writer.is_begun()) return;
  fail(ErrorKind::usage,
       "{} was called after begin_restart, and that restart is given up; end each begin_restart "
       "with write_restart",
       call);
}

}  // namespace

Session::Session(MPI_Comm host_comm, const Config& config, const Clock& clock, LogSink log)
    : host_log_(harmless(std::move(log))),
      root_log_([this](Severity severity, std::string_view text) {
        if (comm_.is_root()) host_log_(severity, text);
      }),
      comm_(host_comm),
      settings_(ConfigReader::read(comm_, config, config_findings_)),
      bridge_(comm_.handle(), bridge_options(settings_, host_log_)),
      moment_{clock} {
  comm_.together([&] {
    check_clock(clock);
    run_.emplace(comm_, bridge_, root_log_, Model{settings_, clock, {}, {}, {}});
  });
  if (const auto writers = std::ssize(bridge_.writer_ranks());
      writers < settings_.pio_numiotasks.value_or(0)) {
    config_findings_.warn(place_of(settings_.places, "pio_numiotasks"),
                          fmt::format("pio_numiotasks is {}, but this job has ranks for only {}",
                                      *settings_.pio_numiotasks, writers));
  }
}

Session::~Session() {
  const bool finalized = Communicator::mpi_has_ended();
  if (finalized || std::uncaught_exceptions() > exceptions_at_birth_) {
    bridge_.stranded.abandon();
    if (is_running() && finalized)
      root_log_(Severity::error,
                "MPI was finalized before close, so files may be unfinished; call close first");
  } else if (is_running()) {
    state_in_doubt_ = "close was not called, so the state's arrays may be gone";
    if (const auto error = attempt([this] { enter(&Session::close); }))
      root_log_(Severity::error, error->what());
  }
}

void Session::describe(std::string_view call, Phase latest,
                       const std::function<void(Description&)>& action) {
  keep_mistake(attempt_alone([&] {
    if (!run_ || run_->phase > latest) {
      fail(ErrorKind::usage, "{} was called after {}; describe the model first", call,
           run_ && !is_running() ? "open_restart" : "start");
    }
    action(run_->description);
  }));
}

void Session::put(const StateCall& call, const PutOptions& options) {
  if (stream_error_) return;
  const bool is_full = run_ && run_->writer.fills_portion(std::string(call.name));
  keep_mistake(attempt_alone([&] {
    const bool is_counts = call.kind == StateCall::Kind::counts;
    Run& run = is_counts ? running("put_counts") : running("put", first_phase_of_puts());
    State state = describe_state(run.description.catalogue, run.model.hierarchy, call, true);
    state.info.units = options.units;
    state.info.long_name = options.long_name;
    state.shape_only = options.shape_only;
    state.points_last = options.points_last;
    if (is_counts) check_dimension_name(run.description.catalogue, call.items);
    if (call.kind == StateCall::Kind::items)
      check_points(call.values, run.writer.item_count(state.items), fmt::format("'{}'", call.name));
    run.writer.put(std::move(state));
  }));
  if (!is_full) return;
  stream_error_ = attempt([&] {
    raise_mistakes();
    or_abandon_restart([&] { run_->write_portion(); });
  });
}

void Session::keep_mistake(const std::optional<Error>& error) {
  if (error) mistakes_.error("", error->what());
}

// Runs begin and end on all ranks at once, so this throws on all or none.
Run& Session::running(std::string_view call, Phase earliest) {
  if (run_ && run_->phase >= earliest) return *run_;
  if (run_) fail(ErrorKind::usage, "{} was called before start; call start first", call);
  fail(ErrorKind::usage, "{} was called after {}; make a new Recorder", call, why_ended_);
}

void Session::or_abandon_restart(const std::function<void()>& action) {
  const auto error = attempt(action);
  if (!error) return;
  if (run_) {
    run_->writer.end();
    run_->checkpoints.abandon();
  }
  throw Error(*error);
}

void Session::raise_mistakes(const std::function<void()>& check) {
  if (stream_error_) throw Error(*std::exchange(stream_error_, std::nullopt));
  const auto error = attempt_alone([&] {
    std::exchange(mistakes_, {}).raise(ErrorKind::usage);
    check();
  });
  const Stopwatch watch(bridge_.meters.wait);
  or_abandon_restart([&] { comm_.agree(error); });
}

void Session::end_run() {
  moment_ = moment();
  files_ = files();
  run_.reset();
}

void Session::or_end_run(const std::function<void()>& action) {
  const auto error = attempt(action);
  if (!error) return;
  why_ended_ = fmt::format("the run failed ({})", error->what());
  end_run();
  throw Error(*error);
}

void Session::open_restart() {
  if (!run_ || run_->phase != Phase::describing) {
    fail(ErrorKind::usage, "open_restart was called twice, or after start; call it once, before");
  }
  or_end_run([&] {
    raise_mistakes();
    landio::open_restart(*run_, config_findings_);
  });
  is_opened_early_ = true;
}

void Session::start() {
  if (!run_ || is_running()) fail(ErrorKind::usage, "start was called twice; make a new Recorder");
  or_end_run([&] {
    raise_mistakes();
    start_job(*run_, config_findings_);
  });
}

const Schema* Session::restart_header() {
  const StateReader* reader = nullptr;
  keep_mistake(attempt(
      [&] { reader = running("an inquiry of the restart", Phase::restart_open).open_reader(); }));
  return reader != nullptr ? &reader->input.schema() : nullptr;
}

bool Session::get(const StateCall& call, const GetOptions& options) {
  Run& run = running("get", Phase::restart_open);
  StateReader* reader = run.open_reader();
  const Variable* stored = reader != nullptr
                               ? find_state(reader->input.schema(), call.name, options.former_names)
                               : nullptr;
  State state;
  const auto examine = [&] {
    state = describe_state(run.description.catalogue, run.model.hierarchy, call, false);
    state.former_names = options.former_names;
    check_restorable(state);
    if (reader != nullptr) reader->prepare(state);
  };
  bool found = false;
  const auto read = [&] {
    found = reader != nullptr && reader->get(state);
    if (found) run.writer.expected.note_got(state);
  };
  // Laying a ragged set out takes all ranks.
  if (is_opened_early_ && call.kind != StateCall::Kind::counts &&
      (reader == nullptr || reader->has_at_hand(stored))) {
    keep_mistake(attempt_alone([&] {
      examine();
      if (mistakes_.errors().empty()) read();
    }));
    // The ranks must take the same way through the host's code until they hear of a mistake.
    return stored != nullptr;
  }
  raise_mistakes([&] {
    refuse_if_streaming(run, "get");
    examine();
  });
  std::vector<std::string> axes = state.info.axes;
  for (int a = 0; a < state.values.axes(); ++a)
    axes[a] += fmt::format("{}{}", axes[a].empty() ? "" : "=", state.values.layers(a).axis.size);
  comm_.require_same({fmt::format("a get of '{}' on {}({}) of type {}, formerly '{}'",
                                  state.info.name, point_dimension(state), joined(axes, ", "),
                                  type_word(state.info), joined(state.former_names, ", "))});
  // Damage shows here before start has checked the file.
  is_running() ? read() : with_advice_on_sets(settings_, run.start.restart, read, &comm_);
  return found;
}

void Session::step(std::int64_t n) {
  Run& run = running("step");
  bool counts = false;
  state_in_doubt_ = after_refused_step;
  // The only collective of a step that writes nothing.
  const auto error = attempt([&] {
    raise_mistakes([&] {
      refuse_if_streaming(run, "step");
      counts = run.prepare_step(n);
    });
  });
  if (error && error->kind() != ErrorKind::usage) or_end_run([&] { throw Error(*error); });
  if (error) throw Error(*error);
  if (run.nstep == 0) comm_.require_same({fmt::format("step {}", n)});  // Both 0 and 1 pass.
  state_in_doubt_ = {};
  if (!counts) return;
  const bool restart_due = n > 0 && run.restart_due();
  or_end_run([&] { run.advance(n); });
  if (restart_due) write_restart(std::nullopt);
}

Phase Session::first_phase_of_puts() const {
  return settings_.use_init_interp ? Phase::restart_open : Phase::running;
}

Run& Session::prepare_restart(std::string_view call, Phase earliest,
                              const std::function<void(Run&)>& check) {
  Run& run = running(call, earliest);
  run.writer.claim_puts();
  if (state_in_doubt_ == after_refused_step) {
    fail(ErrorKind::usage,
         "{} is refused: {}; mend the cause and call step again, or continue from the last restart",
         call, after_refused_step);
  }
  const std::string_view earlier_doubt =
      std::exchange(state_in_doubt_, "the last restart was refused, so a put may be missing");
  raise_mistakes([&] { check(run); });
  state_in_doubt_ = earlier_doubt;
  if (!run.writer.is_begun() && is_running()) flush();
  return run;
}

void Session::begin_restart() {
  Run& run = prepare_restart("begin_restart", Phase::running,
                             [](Run& begun) { refuse_if_streaming(begun, "begin_restart"); });
  or_abandon_restart([&] { run.begin_restart(); });
}

void Session::write_restart(const std::optional<std::string>& path) {
  const auto earliest = path ? first_phase_of_puts() : Phase::running;
  Run& run = prepare_restart("write_restart", earliest, [&](Run& begun) {
    if (path) refuse_if_streaming(begun, "write_restart with a path");
    begun.writer.check_complete();
  });
  or_abandon_restart([&] {
    if (path) return run.write_restart_alone(*path);
    if (!run.writer.is_begun()) run.begin_restart();
    run.commit_restart();
  });
}

void Session::flush() {
  Run& run = running("flush");
  or_end_run([&] { run.flush(); });
}

void Session::close() {
  if (!is_running()) return;
  const auto error = attempt([&] {
    raise_mistakes([&] { refuse_if_streaming(*run_, "close"); });
    if (run_->last_restart == run_->nstep) return;
    if (!restarts_at_end(settings_)) return run_->log_unsaved_steps();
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

Moment Session::moment() const {
  return run_ ? Moment{run_->model.clock, run_->nstep} : moment_;
}

std::vector<std::string> Session::files() const {
  return run_ ? run_->files() : files_;
}

}  // namespace landio
