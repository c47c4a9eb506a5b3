#pragma once

#include <string>
#include <vector>

#include "history/plan/tape_plan.hpp"

// The names that `hist_file_name` gives finished files. All of this is serial.
namespace landio {

/// For each series, the final path of a file that has the records after step `begin`, up to `end`.
/// None if there is no such record, or the tape keeps landio's names.
std::vector<std::string> final_paths(const TapePlan& plan, std::int64_t begin, std::int64_t end);
/// The same for the full file that begins there.
std::vector<std::string> final_paths(const TapePlan& plan, std::int64_t begin);

/// Reports patterns that would give two files one name, or a name that cannot be.
void check_final_names(const TapePlans& plans, Findings& findings);

/// Whether the job may replace the file at `path` by the one that landio calls `own_path`.
bool may_replace(const Settings& settings, const std::string& path, const std::string& own_path);

/// Moves a tape's finished files to their final names, and returns where each now is. One that
/// cannot take its name stays as it is, with a warning.
std::vector<std::string> give_final_names(const TapePlan& plan,
                                          const std::vector<std::string>& own_paths,
                                          std::vector<std::string>& warnings);

}  // namespace landio
