#include "arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdio>
#include <map>

namespace demo {
namespace {

constexpr const char* examples = R"(Examples:
  landio-demo
  mpirun -np 2 landio-demo examples/demo/demo.yaml --start 1850-01-01 --days 31

Without CONFIG it writes daily means and a final restart into demo-output/.)";

// CLI11 alone would read 010 as 8.
int number_from(const std::string& option, const std::string& text, int least) {
  int value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end || value < least) {
    throw WrongCall(fmt::format("{}: '{}' is not a whole number from {} to {}", option, text, least,
                                std::numeric_limits<int>::max()));
  }
  return value;
}

// Whether the day exists depends on the calendar, and is for landio to say.
landio::Date date_from(const std::string& text) {
  landio::Date date;
  char rest = 0;
  if (std::sscanf(text.c_str(), "%6d-%2d-%2d%c", &date.year, &date.month, &date.day, &rest) != 3 ||
      date.month < 1 || date.month > 12 || date.day < 1 || date.day > 31) {
    throw WrongCall(fmt::format("--start: '{}' is not a date such as 2000-01-31", text));
  }
  return date;
}

}  // namespace

Arguments parse_arguments(int argc, char** argv) {
  using landio::Calendar;
  const std::map<std::string, Calendar> calendars{{"noleap", Calendar::noleap},
                                                  {"gregorian", Calendar::gregorian},
                                                  {"all_leap", Calendar::all_leap},
                                                  {"360_day", Calendar::day360}};
  Arguments arguments;
  CLI::App app("A small land model that writes its history and restarts with landio.",
               "landio-demo");
  const auto add = [&](const std::string& name, const std::string& type, const std::string& help,
                       const std::function<void(const std::string&)>& store) {
    return app.add_option_function<std::string>(name, store, help)->type_name(type);
  };
  const auto add_path = [&](const std::string& name, std::optional<std::string>& path,
                            const std::string& help) {
    add(name, "FILE", help, [&path](const std::string& text) { path = text; });
  };
  const auto add_number = [&](const std::string& name, std::optional<std::int64_t>& number,
                              int least, const std::string& help) {
    return add(name, "N", help, [&, name, least](const std::string& text) {
      number = number_from(name, text, least);
    });
  };
  add_path("CONFIG", arguments.config, "landio's configuration, in YAML");
  add_path("--domain", arguments.domain, "A domain file, in place of the built-in 4-degree grid");
  add_path("--fields", arguments.fields, "A catalogue of history fields, in place of the model's");
  add("--start", "YYYY-MM-DD", "The first day of a startup run (2000-01-01)",
      [&](const std::string& text) { arguments.start = date_from(text); });
  add("--calendar", "NAME", "noleap (the default), gregorian, all_leap or 360_day",
      [&](const std::string& text) { arguments.calendar = calendars.at(text); })
      ->transform(CLI::IsMember(calendars, CLI::ignore_case).description(""));
  add_number("--dt", arguments.dt, 1, "Seconds per step (1800)");
  CLI::Option* days =
      add_number("--days", arguments.days, 0, "Days to run, from this run's start (3)");
  add_number("--steps", arguments.steps, 0, "Steps to run, from this run's start")->excludes(days);
  app.add_flag("--land-use", arguments.land_use, "Change subgrid weights at every step");
  app.set_version_flag("--version", fmt::format("landio-demo {}\n", landio::version()));
  app.footer(examples);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    arguments.answer = app.help();
  } catch (const CLI::CallForVersion& version) {
    arguments.answer = version.what();
  } catch (const CLI::ParseError& error) {
    throw WrongCall(error.what());
  }
  return arguments;
}

}  // namespace demo
