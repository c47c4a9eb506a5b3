#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <functional>

#include "config/values.hpp"
#include "landio/landio.hpp"
#include "tools/check.hpp"
#include "tools/convert.hpp"
#include "tools/diff.hpp"
#if __has_include("tools/verify.hpp")
#include "tools/verify.hpp"
#endif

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

class Commands {
 public:
  Commands() {
    app_.set_version_flag("--version", version_line());
    app_.footer("Example:\n  landio check land.yaml --fields case.elm.fields.yaml");
    app_.require_subcommand(0, 1);
    add_convert();
    add_check();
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

  static void add_run_options(CLI::App& command, landio::CheckOptions& options) {
    command.add_option("CONFIG", options.config, "The YAML configuration")->required();
    command.add_option("--fields", options.fields,
                       "The catalogue that hist_fields_list_file writes");
    command.add_option("--group", options.group, "The top-level key that holds landio's keys");
    command.add_option("--dt", options.dt, "The model's step in seconds")
        ->transform(counting_to(landio::max_count))
        ->capture_default_str();
  }

  void add_convert() {
    add("convert", "Print the YAML for a Fortran namelist", "user_nl_elm > land.yaml",
        [this] { return landio::convert_file(path_); })
        .add_option("NAMELIST", path_, "With or without its &group ... / wrapper")
        ->required();
  }

  void add_check() {
    add_run_options(add("check", "Report what start-up would find in a configuration",
                        "land.yaml --fields case.elm.fields.yaml",
                        [this] { return landio::check_config(check_); }),
                    check_);
  }

  void add_diff() {
    CLI::App& command = add("diff", "Compare the values of two NetCDF files bit for bit",
                            "a/case.elm.h0.2000-01.nc b/case.elm.h0.2000-01.nc",
                            [this] { return landio::diff_files(path_, other_path_); });
    command.add_option("A", path_, "A NetCDF file")->required();
    command.add_option("B", other_path_, "The file to compare it with")->required();
  }

  void add_restart_commands() {
#if __has_include("tools/verify.hpp")
    add("verify", "Check a restart file, or the set that a pointer file names", "rpointer.lnd",
        [this] { return landio::verify_path(path_); })
        .add_option("PATH", path_, "A restart file or a pointer file")
        ->required();
    add("seal", "Give a restart file new checksums after you have edited it", "edited.nc",
        [this] { return landio::seal_file(path_); })
        .add_option("FILE", path_, "The restart file, which is changed in place")
        ->required();
#endif
  }

  CLI::App app_{"Serial tools for landio's configurations, history files and restarts.", "landio"};
  std::function<int()> action_;
  std::string path_;
  std::string other_path_;
  landio::CheckOptions check_;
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
