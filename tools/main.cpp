#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <functional>

#include "config/values.hpp"
#include "core/calendar.hpp"
#include "landio/landio.hpp"
#include "tools/check.hpp"
#include "tools/convert.hpp"
#include "tools/diff.hpp"
#include "tools/info.hpp"
#include "tools/model_setup/command.hpp"
#include "tools/plan.hpp"
#include "tools/stats.hpp"
#include "tools/verify.hpp"

namespace {

constexpr int wrong_call = 2;

std::string version_line() {
  return fmt::format("landio {}", landio::version());
}

// CLI11 alone would read 0900 as octal.
CLI::Validator counting_to(std::int64_t highest) {
  const auto rewrite = [highest](std::string& text) -> std::string {
    const auto number = landio::whole_number_in(text);
    if (!number || *number < 1 || *number > highest) {
      return fmt::format("expected a whole number from 1 to {}, not '{}'", highest, text);
    }
    text = std::to_string(*number);
    return "";
  };
  return {rewrite, ""};
}

// CLI11 alone would take nan, and refuse Fortran's 1d-6.
double tolerance_from(const std::string& option, const std::string& text) {
  const auto number = landio::number_in(text);
  if (!number || *number < 0)
    throw CLI::ValidationError(option, "expected a number from 0 up, such as 1e-6");
  return *number;
}

landio::Clock clock_from(const std::string& start, const std::string& calendar_name, int dt) {
  const auto calendar = landio::calendar_named(calendar_name);
  if (!calendar)
    throw CLI::ValidationError("--calendar", "expected noleap, gregorian, all_leap or 360_day");
  const auto date = landio::date_in(start);
  if (!date || !is_valid(*calendar, *date)) {
    throw CLI::ValidationError("--start", "expected a day of this calendar, such as 2000-01-31");
  }
  return {*calendar, *date, std::chrono::seconds(dt)};
}

class Commands {
 public:
  Commands() {
    app_.set_version_flag("--version", version_line());
    app_.footer("Example:\n  landio check land.yaml --fields case.elm.fields.yaml");
    app_.require_subcommand(0, 1);
    for (const auto& model : landio::model_setup::land_models()) add_model_setup(model);
    add_convert();
    add_check();
    add_plan();
    add_info();
    add_diff();
    add_restart_commands();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : wrong_call;
    }
    if (action_) return action_();
    fmt::print(stderr, "{}", app_.help());
    return wrong_call;
  }

 private:
  CLI::App& add(const std::string& name, const std::string& purpose, const std::string& example,
                const std::function<int()>& action) {
    CLI::App& command = *app_.add_subcommand(name, purpose);
    command.set_version_flag("--version", version_line());
    command.footer(fmt::format("Example:\n  landio {} {}", name, example));
    command.callback([this, action] { action_ = action; });
    return command;
  }

  static void add_run_options(CLI::App& command, landio::RunOptions& options) {
    command.add_option("CONFIG", options.config, "The YAML configuration")->required();
    command.add_option("--fields", options.fields,
                       "The catalogue that hist_fields_list_file writes");
    command.add_option("--group", options.group, "The top-level key that holds landio's keys");
    command.add_option("--dt", options.dt, "The model's step in seconds")
        ->transform(counting_to(landio::max_count))
        ->capture_default_str();
  }

  void add_model_setup(const landio::model_setup::LandModel& model) {
    CLI::App& command = add(
        model.key + "-setup", "Make a case of " + model.name + " write its files through landio",
        "mycase", [&] { return landio::model_setup::set_up(model, model_setup_); });
    const CLI::Validator not_empty(
        [](const std::string& path) { return path.empty() ? "expected a folder" : ""; }, "");
    command
        .add_option("CASE", model_setup_.folder,
                    "A CIME case or, with DEST, " + model.name + "'s source")
        ->required()
        ->check(not_empty);
    command.add_option("DEST", model_setup_.destination, "A folder for the modules alone")
        ->check(not_empty);
    command.add_flag("--undo", model_setup_.undo, "Take landio out again");
    command.add_flag("--force", model_setup_.force,
                     "Replace your own versions of landio's modules, and keep them beside");
  }

  void add_convert() {
    add("convert", "Print the YAML for a Fortran namelist", "user_nl_elm > land.yaml",
        [this] { return landio::convert_file(path_); })
        .add_option("NAMELIST", path_, "With or without its &group ... / wrapper")
        ->required();
  }

  void add_check() {
    CLI::App& command = add("check", "Report what start-up would find in a configuration",
                            "land.yaml --fields case.elm.fields.yaml --domain domain.nc --files",
                            [this] { return landio::check_config(check_); });
    add_run_options(command, check_.run);
    command.add_option("--domain", check_.domain, "The domain file");
    command.add_flag("--files", check_.files,
                     "Also check the restart, the folders and earlier output");
    command.add_option("--start", start_, "The first day of a startup run, as YYYY-MM-DD");
    command.add_option("--calendar", calendar_, "noleap, gregorian, all_leap or 360_day");
    command.parse_complete_callback([this, &command] {
      check_.has_start = command.count("--start") > 0;
      check_.has_calendar = command.count("--calendar") > 0;
      check_.has_dt = command.count("--dt") > 0;
      check_.clock = clock_from(check_.has_start ? start_ : "1-1-1", calendar_, check_.run.dt);
    });
  }

  void add_info() {
    CLI::App& command =
        add("info", "Show what a run holds, and what a continue run would do", "demo-output",
            [this] { return wants_stats_ ? landio::show_stats(path_) : landio::show_info(path_); });
    command.add_option("PATH", path_, "A run's folder, or a pointer, restart or history file")
        ->required();
    command.add_flag("--stats", wants_stats_,
                     "Show each field's range and mean, and its missing and non-finite values");
  }

  void add_plan() {
    CLI::App& command =
        add("plan", "Show the files, bytes and memory that a run will need",
            "land.yaml --fields case.elm.fields.yaml --domain domain.nc --years 10 --ranks 128",
            [this] { return landio::plan_run(plan_); });
    add_run_options(command, plan_.run);
    command.get_option("--fields")->required();
    command.add_option("--domain", plan_.domain, "The domain file")->required();
    CLI::Option* years = command.add_option("--years", plan_.years, "Years to run")
                             ->transform(counting_to(100'000))
                             ->capture_default_str();
    command.add_option("--days", plan_.days, "Days to run, in place of years")
        ->transform(counting_to(36'500'000))
        ->excludes(years);
    command.add_option("--ranks", plan_.ranks, "MPI ranks")
        ->transform(counting_to(100'000'000))
        ->capture_default_str();
    command.add_option("--start", start_, "The first day, as YYYY-MM-DD")->capture_default_str();
    command.add_option("--calendar", calendar_, "noleap, gregorian, all_leap or 360_day")
        ->capture_default_str();
    command.add_flag("--json", plan_.json, "Print one JSON object that lists every file");
    command.parse_complete_callback(
        [this] { plan_.clock = clock_from(start_, calendar_, plan_.run.dt); });
  }

  void add_diff() {
    CLI::App& command = add("diff", "Compare the values of two NetCDF files, or of two runs",
                            "old-run new-run --rtol 1e-6",
                            [this] { return landio::diff_paths(path_, other_path_, diff_); });
    command.add_option("A", path_, "A NetCDF file, or a folder of them")->required();
    command.add_option("B", other_path_, "The file or folder to compare it with")->required();
    const auto add_tolerance = [&](const std::string& name, double landio::Tolerance::*part,
                                   const std::string& help) {
      const auto store = [this, name, part](const std::string& text) {
        if (!diff_.tolerance) diff_.tolerance.emplace();
        *diff_.tolerance.*part = tolerance_from(name, text);
      };
      command.add_option_function<std::string>(name, store, help)->type_name("NUMBER");
    };
    add_tolerance("--rtol", &landio::Tolerance::relative, "Accept this relative difference");
    add_tolerance("--atol", &landio::Tolerance::absolute, "Accept this absolute difference");
    const auto add_patterns = [&](const std::string& name, std::vector<std::string>& patterns,
                                  const std::string& help) {
      command.add_option(name, patterns, help)->type_name("PATTERN")->allow_extra_args(false);
    };
    add_patterns("--only", diff_.only, "Compare just the variables that match; may be repeated");
    add_patterns("--except", diff_.except, "Leave out the variables that match; may be repeated");
  }

  void add_restart_commands() {
    add("verify", "Check a restart file, or the set that a pointer file names", "rpointer.lnd",
        [this] { return landio::verify_path(path_); })
        .add_option("PATH", path_, "A restart file or a pointer file")
        ->required();
    add("seal", "Give a restart file new checksums after you have edited it", "edited.nc",
        [this] { return landio::seal_file(path_); })
        .add_option("FILE", path_, "The restart file, which is changed in place")
        ->required();
  }

  CLI::App app_{"Serial tools for landio's configurations, history files and restarts.", "landio"};
  std::function<int()> action_;
  std::string path_;
  std::string other_path_;
  bool wants_stats_ = false;
  landio::DiffOptions diff_;
  landio::model_setup::Options model_setup_;
  landio::CheckOptions check_;
  landio::PlanOptions plan_;
  std::string start_ = "2000-01-01";
  std::string calendar_ = "noleap";
};

}  // namespace

int main(int argc, char** argv) {
  try {
    const int status = Commands().run(argc, argv);
    if (std::fflush(stdout) == 0) return status;
    std::perror("error: cannot write the output");
  } catch (const std::exception& error) {
    std::fputs((std::string("error: ") + error.what() + "\n").c_str(), stderr);
  }
  return 1;
}
