#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/findings.hpp"
#include "tools/model_setup/source_tree.hpp"

// What is to become of the files in a case's SourceMods folder.
namespace landio::model_setup {

struct Change {
  enum class Action { none, write, remove };
  std::string name;
  Action action = Action::none;
  std::string text;         ///< What the file holds afterwards.
  std::string source_path;  ///< The file that a redirected one is made from; otherwise empty.
  std::string keep_as;      ///< The name that the present file is kept under, if it is the user's.
  std::string report;
  std::string put_back{};  ///< The kept file that takes the place of a removed one.
};

/// One change for each of the texts in `modules`, each redirected file, and each module of another
/// version of landio. Files of the user's that stand in the way are errors, unless `force`.
std::vector<Change> plan_changes(const LandModel& model, const FilesByName& modules,
                                 const FilesByName& sources, const std::filesystem::path& folder,
                                 bool force, Findings& findings);

/// The changes that undo those. A written file that the user has edited is an error, unless
/// `force`.
std::vector<Change> plan_removal(const std::filesystem::path& folder, bool force,
                                 Findings& findings);

/// Replaces no file until all the new ones are on disk, and then each one atomically.
void apply_changes(const std::vector<Change>& changes, const std::filesystem::path& folder);

}  // namespace landio::model_setup
