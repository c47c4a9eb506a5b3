#pragma once

#include <string>

#include "model/case_files.hpp"

namespace landio {

/// A case's pointer files: the undated one, and those of single dates. A case that takes one from
/// another leaves that case a copy under its name, which then serves it. All serial.
class Pointers {
 public:
  explicit Pointers(const Settings& settings) : settings_(settings), files_(settings) {}

  /// Makes their directory, and checks that it can be written.
  void prepare() const;
  /// The `.r.` file that a continue run starts from. Throws if its pointer is missing or empty.
  [[nodiscard]] std::string set_to_resume() const;
  /// Whether the undated one names this file or, in a case without that, the one of its date.
  [[nodiscard]] bool name(const std::string& restart) const;
  void move_to(const std::string& restart, const Date& date, const LogSink& log) const;
  /// Removes those that name this case's set of that date.
  void retire(const Date& date) const;
  /// Removes the undated one, if it names any set of this case.
  void retire_undated() const;

 private:
  /// CIME would archive an undated one with each date.
  [[nodiscard]] bool only_dated() const {
    return settings_.under_cime && settings_.restart_dated_pointers;
  }
  [[nodiscard]] std::string dated(const std::string& stamp) const;
  [[nodiscard]] std::string temporary() const;
  /// `pointer`, or this case's copy if it has lost that.
  [[nodiscard]] std::string own(const std::string& pointer) const;
  [[nodiscard]] bool is_another_cases(const std::string& restart) const;
  void rename_old_copies() const;
  void take(const std::string& pointer, const std::string& restart, const LogSink& log) const;
  void write(const std::string& pointer, const std::string& restart) const;

  const Settings& settings_;
  CaseFiles files_;
};

}  // namespace landio
