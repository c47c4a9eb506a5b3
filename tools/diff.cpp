#include "tools/diff.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "model/case_files.hpp"
#include "tools/progress.hpp"

namespace landio {
namespace {

// How many variables, or files, are how alike.
class Tally {
 public:
  void add(Likeness likeness) { ++counts_[likeness]; }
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

// The caseid that all of a folder's history and restart files begin with, or else "".
std::string only_caseid_in(const std::string& folder) {
  std::set<std::string> ids;
  for (const std::string& name : cases_in(folder)) ids.insert(name.substr(0, name.rfind('.') + 1));
  return ids.size() == 1 ? *ids.begin() : "";
}

class Differ {
 public:
  explicit Differ(const std::optional<Tolerance>& tolerance) : tolerance_(tolerance) {}

  Tally compare_files(const std::string& a, const std::string& b) {
    const SerialFile left(a);
    const SerialFile right(b);
    for (const SerialFile* file : {&left, &right}) {
      if (!file->has_groups()) continue;
      fail(ErrorKind::bad_file,
           "{} has groups, which diff cannot compare; flatten it with ncks -G :", file->path());
    }
    double values = 0;
    for (const Variable& variable : left.schema().variables())
      values += static_cast<double>(left.schema().values(variable));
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
    for (const Variable& variable : left.schema().variables()) {
      if (skipped_.contains(variable.name)) continue;
      const Variable* other = right.schema().find_variable(variable.name);
      report(variable, other == nullptr ? Difference{Likeness::different, "only in " + a}
                                        : compare_values({left, variable}, {right, *other},
                                                         tolerance_, on_read));
    }
    for (const Variable& variable : right.schema().variables()) {
      if (!skipped_.contains(variable.name) && !left.schema().find_variable(variable.name))
        report(variable, {Likeness::different, "only in " + b});
    }
    return tally;
  }

  Tally compare_folders(const std::string& a, const std::string& b) {
    const auto pairs = pair_files({a, b});
    if (pairs.empty()) fail(ErrorKind::io, "neither {} nor {} holds a .nc file", a, b);
    files_ = static_cast<double>(pairs.size());
    Tally tally;
    for (const auto& entry : pairs) {
      tally.add(compare_pair(entry.second[0], entry.second[1]));
      ++files_done_;
    }
    return tally;
  }

 private:
  using Pair = std::array<std::string, 2>;

  std::map<std::string, Pair> pair_files(const Pair& folders) {
    Pair ids{only_caseid_in(folders[0]), only_caseid_in(folders[1])};
    if (ids[0].empty() || ids[1].empty()) ids = {};
    if (ids[0] != ids[1]) skipped_.insert({"locfnh", "locfnhr"});  // They hold file names.
    std::map<std::string, Pair> pairs;
    for (std::size_t side = 0; side < folders.size(); ++side) {
      for (const std::string& name : list_directory(folders[side])) {
        if (!name.ends_with(".nc")) continue;
        const bool has_id = name.starts_with(ids[side]);
        pairs[has_id ? name.substr(ids[side].size()) : "/" + name][side] =
            path_in(folders[side], name);
      }
    }
    return pairs;
  }

  Likeness compare_pair(const std::string& a, const std::string& b) {
    Likeness likeness = Likeness::different;
    if (a.empty() || b.empty()) {
      print(fmt::format("== {}{} has no counterpart", a, b));
      return likeness;
    }
    heading_ = fmt::format("== {} and {}\n", a, b);
    if (const auto error = attempt([&] { likeness = compare_files(a, b).worst(); }))
      print(error->what());
    heading_.clear();
    return likeness;
  }

  void print(const std::string& line) {
    progress_.clear();
    fmt::print("{}{}\n", std::exchange(heading_, {}), line);
  }

  std::optional<Tolerance> tolerance_;
  // The last has only attributes, and would keep a rounded file from being close to an exact one.
  std::set<std::string> skipped_{"date_written", "time_written", "quantization_info"};
  Progress progress_;
  double files_ = 1;
  double files_done_ = 0;
  std::string heading_;  // For the first line about a pair of files.
};

}  // namespace

int diff_paths(const std::string& a, const std::string& b,
               const std::optional<Tolerance>& tolerance) {
  if (!is_directory(a) && !is_directory(b)) {
    const Tally variables = Differ(tolerance).compare_files(a, b);
    return variables.print_verdict("variables");
  }
  for (const std::string& path : {a, b}) {
    if (!is_directory(path))
      fail(ErrorKind::io, "{} is no folder; give two files or two folders", path);
  }
  const Tally files = Differ(tolerance).compare_folders(a, b);
  return files.print_verdict("files");
}

}  // namespace landio
