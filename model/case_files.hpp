#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "core/calendar.hpp"
#include "model/tape_name.hpp"

namespace landio {

/// A file of this case in the output directory.
struct CaseFile {
  enum class Kind { history, restart, history_restart };
  std::string path;
  Kind kind = Kind::history;
  TapeName tape{};  ///< Numbered 0 for a restart.
  Date date{};      ///< From the name. A monthly name stands for the end of that month.
  bool temporary = false;
  std::string field{};  ///< In a name of a split tape's kind, which users give their files too.
  std::string
      own_path{};  ///< landio's, which tells all the above. Not `path` if that is a final name.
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
  /// The list of the final names that its history files took.
  [[nodiscard]] std::string name_list() const;
  /// Whether landio may itself want this name in the directory, for this case or another.
  [[nodiscard]] bool is_reserved(const std::string& name) const;
  /// For the temporary of a file outside the case's names, which other cases may write at once.
  [[nodiscard]] std::string own_name_for(const std::string& file) const;

  [[nodiscard]] std::string path(const std::string& ending) const;

  /// All of them, under landio's names or their final ones. Oldest first.
  [[nodiscard]] std::vector<CaseFile> list() const;
  /// Only those of restart sets.
  [[nodiscard]] std::vector<CaseFile> list_sets() const;
  /// Only those among the `names` that a directory has.
  [[nodiscard]] std::vector<CaseFile> list(const std::string& directory,
                                           const std::vector<std::string>& names) const;

 private:
  std::string directory_;
  std::string name_;
  std::string pointer_;
  bool under_cime_;
};

/// Whether CIME's archiver would take a file with this between two dots for a restart.
bool is_like_restart(const std::string& part);
/// Under CIME, a split tape's files have this before such a field. No variable begins so.
inline constexpr const char* not_a_restart = "-";

/// The tape that has this file, of whatever case. Numbered 0 if it is not named like one.
TapeName tape_of(const std::string& path);
/// The name() of the case that has this `.r.` file, or "" if it is not named like one.
std::string case_of(const std::string& restart);
/// The name_list() of the case that has this `.r.` or `.rhN.` file.
std::string name_list_of(const std::string& restart);
/// The name() of each case that has files in the directory.
std::set<std::string> cases_in(const std::string& directory);

}  // namespace landio
