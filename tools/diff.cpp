#include "tools/diff.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "model/case_files.hpp"
#include "tools/netcdf_files.hpp"
#include "tools/progress.hpp"

namespace landio {
namespace {

// How many variables, or files, are how alike.
class Tally {
 public:
  void add(Likeness likeness) { ++counts_[likeness]; }
  [[nodiscard]] bool is_empty() const { return counts_.empty(); }
  [[nodiscard]] Likeness worst() const {
    return counts_.empty() ? Likeness::identical : counts_.rbegin()->first;
  }

  [[nodiscard]] int print_verdict(std::string_view things) const {
    int all = 0;
    for (const auto& entry : counts_) all += entry.second;
    if (worst() == Likeness::identical) {
      fmt::print("IDENTICAL: {} {} compared\n", all, things);
      return 0;
    }
    const bool is_close = worst() == Likeness::close;
    fmt::print("{}: {} of {} {}{} (places count from 0)\n", is_close ? "CLOSE" : "DIFFERENT",
               counts_.at(worst()), all, things, is_close ? " differ within the tolerance" : "");
    return is_close ? 0 : 1;
  }

 private:
  std::map<Likeness, int> counts_;
};

// The variables that count.
class Choice {
 public:
  explicit Choice(const DiffOptions& options) : options_(options) {}

  void skip(const std::string& name) { skipped_.insert(name); }
  [[nodiscard]] bool has_patterns() const {
    return !options_.only.empty() || !options_.except.empty();
  }

  std::vector<const Variable*> of(const SerialFile& file) {
    std::vector<const Variable*> chosen;
    for (const Variable& variable : file.schema().variables()) {
      const bool is_wanted = matches(options_.only, variable.name) || options_.only.empty();
      if (!matches(options_.except, variable.name) && is_wanted &&
          !skipped_.contains(variable.name))
        chosen.push_back(&variable);
    }
    return chosen;
  }

  // A slip in a pattern must not look like agreement.
  void check_was_met(const Tally& tally) const {
    const auto check = [&](const char* option, const std::vector<std::string>& patterns) {
      for (const std::string& pattern : patterns) {
        if (matched_.contains(pattern)) continue;
        fail(ErrorKind::usage, "{} '{}' matches no variable; check its spelling and case", option,
             pattern);
      }
    };
    check("--only", options_.only);
    check("--except", options_.except);
    if (has_patterns() && tally.is_empty())
      fail(ErrorKind::usage, "--only and --except leave no variable to compare; change them");
  }

 private:
  bool matches(const std::vector<std::string>& patterns, const std::string& name) {
    bool any = false;
    for (const std::string& pattern : patterns) {
      if (fnmatch(pattern.c_str(), name.c_str(), 0) != 0) continue;
      matched_.insert(pattern);
      any = true;
    }
    return any;
  }

  const DiffOptions& options_;
  std::set<std::string> matched_;
  // The last has only attributes, and would keep a rounded file from being close to an exact one.
  std::set<std::string> skipped_{"date_written", "time_written", "quantization_info"};
};

// The caseid that all of a folder's history and restart files begin with, or else "".
std::string only_caseid_in(const std::string& folder) {
  std::set<std::string> ids;
  for (const std::string& name : cases_in(folder)) ids.insert(name.substr(0, name.rfind('.') + 1));
  return ids.size() == 1 ? *ids.begin() : "";
}

class Differ {
 public:
  Differ(const std::optional<Tolerance>& tolerance, Choice& choice)
      : tolerance_(tolerance), choice_(choice) {}

  Tally compare_files(const std::string& a, const std::string& b) {
    const SerialFile left(a);
    const SerialFile right(b);
    for (const SerialFile* file : {&left, &right}) {
      if (!file->has_groups()) continue;
      fail(ErrorKind::bad_file,
           "{} has groups, which diff cannot compare; flatten it with ncks -G :", file->path());
    }
    const std::vector<const Variable*> chosen = choice_.of(left);
    double values = 0;
    for (const Variable* variable : chosen)
      values += static_cast<double>(left.schema().values(*variable));
    double done = 0;
    const auto on_read = [&](std::int64_t count) {
      done += static_cast<double>(count);
      progress_.show(a, (files_done_ + done / values) / files_);
    };
    Tally tally;
    const auto report = [&](const Variable& variable, const Difference& difference) {
      tally.add(difference.likeness);
      if (!difference.text.empty()) print(variable.name + ": " + difference.text);
    };
    for (const Variable* variable : chosen) {
      const Variable* other = right.schema().find_variable(variable->name);
      report(*variable, other == nullptr ? Difference{Likeness::different, "only in " + a}
                                         : compare_values({left, *variable}, {right, *other},
                                                          tolerance_, on_read));
    }
    for (const Variable* variable : choice_.of(right)) {
      if (left.schema().find_variable(variable->name) == nullptr)
        report(*variable, {Likeness::different, "only in " + b});
    }
    return tally;
  }

  Tally compare_folders(const std::string& a, const std::string& b) {
    const auto pairs = pair_files({a, b});
    if (pairs.empty()) fail(ErrorKind::io, "neither {} nor {} holds a .nc file", a, b);
    files_ = static_cast<double>(pairs.size());
    Tally tally;
    for (const auto& entry : pairs) {
      if (const auto likeness = compare_pair(entry.second[0], entry.second[1]))
        tally.add(*likeness);
      ++files_done_;
    }
    return tally;
  }

 private:
  using Pair = std::array<std::string, 2>;

  std::map<std::string, Pair> pair_files(const Pair& folders) {
    Pair ids{only_caseid_in(folders[0]), only_caseid_in(folders[1])};
    if (ids[0].empty() || ids[1].empty()) ids = {};
    if (ids[0] != ids[1]) {
      for (const char* file_names : {"locfnh", "locfnhr"}) choice_.skip(file_names);
    }
    std::map<std::string, Pair> pairs;
    for (std::size_t side = 0; side < folders.size(); ++side) {
      for (const std::string& name : netcdf_files_under(folders[side])) {
        const bool has_id = name.starts_with(ids[side]);
        pairs[has_id ? name.substr(ids[side].size()) : "/" + name][side] =
            path_in(folders[side], name);
      }
    }
    return pairs;
  }

  // Nothing if the patterns choose none of their variables.
  std::optional<Likeness> compare_pair(const std::string& a, const std::string& b) {
    std::optional<Likeness> likeness = Likeness::different;
    if (a.empty() || b.empty()) {
      if (choice_.has_patterns()) {
        attempt([&] {
          if (choice_.of(SerialFile(a + b, 0)).empty()) likeness.reset();
        });
      }
      if (likeness) print(fmt::format("== {}{} has no counterpart", a, b));
      return likeness;
    }
    heading_ = fmt::format("== {} and {}\n", a, b);
    const auto error = attempt([&] {
      const Tally tally = compare_files(a, b);
      likeness = tally.worst();
      if (tally.is_empty() && choice_.has_patterns()) likeness.reset();
    });
    if (error) print(error->what());
    heading_.clear();
    return likeness;
  }

  void print(const std::string& line) {
    progress_.clear();
    fmt::print("{}{}\n", std::exchange(heading_, {}), line);
  }

  std::optional<Tolerance> tolerance_;
  Choice& choice_;
  Progress progress_;
  double files_ = 1;
  double files_done_ = 0;
  std::string heading_;  // For the first line about a pair of files.
};

}  // namespace

int diff_paths(const std::string& a, const std::string& b, const DiffOptions& options) {
  const bool are_folders = is_directory(a);
  if (are_folders != is_directory(b))
    fail(ErrorKind::io, "{} is no folder; give two files or two folders", are_folders ? b : a);
  Choice choice(options);
  const Tally tally = are_folders ? Differ(options.tolerance, choice).compare_folders(a, b)
                                  : Differ(options.tolerance, choice).compare_files(a, b);
  choice.check_was_met(tally);
  return tally.print_verdict(are_folders ? "files" : "variables");
}

}  // namespace landio
