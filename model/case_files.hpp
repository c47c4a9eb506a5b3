#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "core/calendar.hpp"
#include "model/tape_name.hpp"

namespace landio {

/// A file in the output directory that has one of this case's names.
struct CaseFile {
  enum class Kind { history, restart, history_restart };
  std::string path;
  Kind kind = Kind::history;
  TapeName tape{};  ///< Numbered 0 for a restart.
  Date date{};      ///< From the name. A monthly name stands for the end of that month.
  bool temporary = false;
  std::string field{};  ///< In a name of a split tape's kind, which users give their files too.
};

/// The file names of one case, which are those of ELM and CTSM.
class CaseFiles {
 public:
  explicit CaseFiles(const Settings& settings);

  [[nodiscard]] const std::string& directory() const { return directory_; }
  /// What its files' names begin with, such as "case.elm_0001".
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string lock() const { return path("lock"); }
  [[nodiscard]] const std::string& pointer() const { return pointer_; }
  [[nodiscard]] std::string restart(const Date& date) const;
  [[nodiscard]] std::string history_restart(TapeName tape, const Date& date) const;
  /// `date` is the end of the file's first record. `field` is for a split tape.
  [[nodiscard]] std::string history(TapeName tape, const TapeSettings& settings, const Date& date,
                                    const std::string& field = "") const;
  /// What `hist_fields_list_file` writes.
  [[nodiscard]] std::string field_list() const { return path("fields.yaml"); }
  /// For the temporary of a file outside the case's names, which other cases may write at once.
  [[nodiscard]] std::string own_name_for(const std::string& file) const;

  [[nodiscard]] std::string path(const std::string& ending) const;

  /// Those in its directory, or among the `names` that a directory has. Oldest first.
  [[nodiscard]] std::vector<CaseFile> list() const;
  [[nodiscard]] std::vector<CaseFile> list(const std::string& directory,
                                           const std::vector<std::string>& names) const;

 private:
  std::string directory_;
  std::string name_;
  std::string pointer_;
};

/// The tape that has this file, of whatever case. Numbered 0 if it is not named like one.
TapeName tape_of(const std::string& path);
/// The name() of the case that has this `.r.` file, or "" if it is not named like one.
std::string case_of(const std::string& restart);
/// The name() of each case that has files in the directory.
std::set<std::string> cases_in(const std::string& directory);

}  // namespace landio
