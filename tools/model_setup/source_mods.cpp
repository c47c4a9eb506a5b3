#include "tools/model_setup/source_mods.hpp"

#include "core/errors.hpp"
#include "core/files.hpp"
#include "tools/model_setup/redirect.hpp"
#include "tools/model_setup/stamp.hpp"

namespace landio::model_setup {
namespace {

namespace fs = std::filesystem;

// A stamp's origin is this, the model's name, or the name under which the user's original is kept.
constexpr std::string_view from_landio = "landio";

// CIME compiles no name with these endings.
constexpr std::string_view kept_suffix = ".before-landio";
constexpr std::string_view staged_suffix = ".landio-new";

class ChangePlanner {
 public:
  ChangePlanner(const fs::path& folder, bool force, Findings& findings)
      : folder_(folder), force_(force), findings_(findings) {
    for (const auto& [name, path] : fortran_files_in(folder)) present_[name] = read_source(path);
  }

  Change for_module(const std::string& name, const std::string& text) {
    Change change = writing(name, stamped(text, from_landio), "landio's module");
    if (present_.contains(name) && intact_origin(name) != from_landio) displace(change);
    return change;
  }

  Change for_redirected(const Redirection& file, const std::string& model,
                        const std::string& path) {
    const std::string& name = file.file;
    const std::string origin = intact_origin(name);
    if (!present_.contains(name) || origin == model) {
      return redirecting(file, path, model, model + "'s file, redirected");
    }
    if (origin.starts_with(name + std::string(kept_suffix)) && fs::exists(folder_ / origin)) {
      return redirecting(file, folder_ / origin, origin, "your " + origin + ", redirected");
    }
    const std::string& text = present_.at(name);
    if (redirected(file, text) == text) {
      return {name, Change::Action::none,
              text, folder_ / name,
              "",   fmt::format("kept {}: yours, and redirected already", name)};
    }
    const std::string kept = name_to_keep(name);
    Change change = redirecting(file, folder_ / name, kept, "");
    change.keep_as = kept;
    change.report =
        fmt::format("carried along {}: yours, redirected; the original is {}", name, kept);
    return change;
  }

  // Left in place, they would be compiled against modules that they no longer fit.
  void add_obsolete(const std::map<std::string, std::string>& modules,
                    std::vector<Change>& changes) {
    for (const auto& [name, text] : present_) {
      if (modules.contains(name) || !name.starts_with("landio_") || !stamp_of(text)) continue;
      Change change{
          name, Change::Action::remove,
          "",   "",
          "",   fmt::format("removed {}: this version of landio has no such module", name)};
      if (intact_origin(name) != from_landio) displace(change);
      changes.push_back(change);
    }
  }

  std::vector<Change> for_removal() {
    std::vector<Change> changes;
    for (const auto& [name, text] : present_) {
      const auto stamp = stamp_of(text);
      if (!stamp) continue;
      Change change{name, Change::Action::remove, "", "", "", "removed " + name};
      // A module of landio's does not name the file that --force took from its place.
      const std::string kept =
          stamp->origin == from_landio ? name + std::string(kept_suffix) : stamp->origin;
      if (kept.starts_with(name) && fs::exists(folder_ / kept) &&
          !stamp_of(read_source(folder_ / kept))) {
        change.put_back = kept;
        change.report = fmt::format("put back your {}, from {}", name, kept);
      }
      if (!stamp->is_intact) displace(change);
      changes.push_back(change);
    }
    return changes;
  }

 private:
  // Empty for a file that the user wrote or edited.
  [[nodiscard]] std::string intact_origin(const std::string& name) const {
    const auto stamp = present_.contains(name) ? stamp_of(present_.at(name)) : std::nullopt;
    return stamp && stamp->is_intact ? stamp->origin : "";
  }

  [[nodiscard]] Change writing(const std::string& name, const std::string& text,
                               const std::string& what) const {
    const bool is_new = !present_.contains(name);
    const bool is_current = !is_new && present_.at(name) == text;
    const char* verb = is_current ? "up to date" : (is_new ? "wrote" : "replaced");
    return {name, is_current ? Change::Action::none : Change::Action::write,
            text, "",
            "",   fmt::format("{} {}: {}", verb, name, what)};
  }

  [[nodiscard]] Change redirecting(const Redirection& file, const std::string& path,
                                   std::string_view origin, const std::string& what) const {
    Change change = writing(file.file, stamped(redirected(file, read_source(path)), origin), what);
    change.source_path = path;
    return change;
  }

  void displace(Change& change) {
    change.keep_as = name_to_keep(change.name);
    change.report += "; yours is now " + change.keep_as;
    if (force_) return;
    findings_.error(folder_ / change.name,
                    fmt::format("{}; move it away, or use --force, which keeps it as {}",
                                stamp_of(present_.at(change.name))
                                    ? "you have edited this file of landio's"
                                    : "landio's module of this name would replace your own file",
                                change.keep_as));
  }

  // The first name that is free, or that holds this very text from an interrupted run.
  [[nodiscard]] std::string name_to_keep(const std::string& name) const {
    for (int number = 1;; ++number) {
      std::string kept = name + std::string(kept_suffix);
      if (number > 1) kept += fmt::format("-{}", number);
      const fs::path path = folder_ / kept;
      if (!fs::exists(fs::symlink_status(path))) return kept;
      if (fs::is_regular_file(fs::symlink_status(path)) && read_source(path) == present_.at(name)) {
        return kept;
      }
    }
  }

  fs::path folder_;
  bool force_;
  Findings& findings_;
  std::map<std::string, std::string> present_;
};

std::string staged_path(const fs::path& path) {
  return path.string() + std::string(staged_suffix);
}

void keep_original(const fs::path& path, const fs::path& kept) {
  if (fs::exists(kept)) return;
  // A link stays a link, so that later runs follow the file that the user maintains.
  if (fs::is_symlink(path)) {
    fs::copy_symlink(path, kept);
  } else {
    replace_text(kept, read_source(path));
  }
}

}  // namespace

std::vector<Change> plan_changes(const LandModel& model, const FilesByName& modules,
                                 const FilesByName& sources, const fs::path& folder, bool force,
                                 Findings& findings) {
  ChangePlanner planner(folder, force, findings);
  std::vector<Change> changes;
  changes.reserve(modules.size() + model.redirections.size());
  for (const auto& [name, text] : modules) changes.push_back(planner.for_module(name, text));
  for (const Redirection& file : model.redirections) {
    if (sources.contains(file.file))
      changes.push_back(planner.for_redirected(file, model.name, sources.at(file.file)));
  }
  planner.add_obsolete(modules, changes);
  return changes;
}

std::vector<Change> plan_removal(const fs::path& folder, bool force, Findings& findings) {
  return ChangePlanner(folder, force, findings).for_removal();
}

void apply_changes(const std::vector<Change>& changes, const fs::path& folder) {
  make_directories(folder);
  try {
    for (const Change& change : changes) {
      const fs::path path = folder / change.name;
      if (change.action == Change::Action::write) replace_text(staged_path(path), change.text);
      if (!change.keep_as.empty()) keep_original(path, folder / change.keep_as);
    }
  } catch (const std::exception&) {
    std::error_code ignored;
    for (const Change& change : changes) {
      fs::remove(staged_path(folder / change.name), ignored);
      fs::remove(temporary_name(staged_path(folder / change.name)), ignored);
    }
    throw;
  }
  for (const Change& change : changes) {
    const fs::path path = folder / change.name;
    if (change.action == Change::Action::write) rename_file(staged_path(path), path);
    if (!change.put_back.empty()) {
      rename_file(folder / change.put_back, path);
    } else if (change.action == Change::Action::remove) {
      remove_file(path);
    }
  }
  sync_path(folder);
}

}  // namespace landio::model_setup
