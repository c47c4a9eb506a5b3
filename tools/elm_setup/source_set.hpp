#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/elm_setup/fortran_outline.hpp"

namespace landio::elm_setup {

struct Source {
  enum class Role {
    model,       ///< ELM's or the user's, compiled as it is.
    redirected,  ///< ELM's or the user's, compiled after `redirected`.
    landio,
  };
  std::string path;  ///< Of the file that the user would edit.
  Role role = Role::model;
  std::string text;
  std::vector<Scope> scopes;
};

/// A scope and the file that holds it.
struct Located {
  const Source* source = nullptr;
  const Scope* scope = nullptr;

  friend auto operator<=>(const Located&, const Located&) = default;
};

/// Fortran files that are compiled together, and what their names refer to.
class SourceSet {
 public:
  SourceSet() = default;
  SourceSet(const SourceSet&) = delete;
  SourceSet(SourceSet&&) = default;

  /// Of two modules of one name, the first counts.
  void add(std::string path, Source::Role role, std::string text);

  [[nodiscard]] const std::deque<Source>& sources() const { return sources_; }
  [[nodiscard]] std::optional<Located> module_named(const std::string& name) const;
  /// Whether `use module, only: name` would compile.
  [[nodiscard]] bool exports(const std::string& module, const std::string& name) const;
  /// The procedure that `name` means in a scope, or a generic's specific ones.
  [[nodiscard]] std::vector<Located> procedures(Located where, const std::string& name) const;

 private:
  struct Meaning {
    bool exists = false;
    std::vector<Located> procedures;
  };
  // `open` holds the modules being searched, since wrong code may use them in a circle.
  [[nodiscard]] Meaning exported(const std::string& module, const std::string& name,
                                 std::set<std::string>& open) const;
  [[nodiscard]] Meaning meaning_in(Located where, const std::string& name,
                                   std::set<std::string>& open) const;

  std::deque<Source> sources_;
  std::map<std::string, Located> modules_;
};

/// The scope that contains `inner`.
std::optional<Located> host_of(Located inner);

/// The statement whose list brings `name` into a scope or its hosts; null if there is none.
const Use* use_that_lists(Located where, const std::string& name);

}  // namespace landio::elm_setup
