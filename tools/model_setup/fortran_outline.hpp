#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/model_setup/fortran_tokens.hpp"

// As much of a Fortran file as the checks that no compiler makes need. Names are in lower case.
namespace landio::model_setup {

struct Use {
  Token module;
  std::string routine;          ///< Empty outside any.
  std::set<std::string> words;  ///< All that follow the module, such as `only` and the names.
};

/// A call, or a reference to a function, that is given a PIO file handle.
struct HandleCall {
  std::string callee;
  std::string handle;
  int line = 0;
};

/// A procedure, with those that it contains.
struct Routine {
  std::string name;
  std::vector<std::string> arguments{};
  std::vector<HandleCall> calls{};
};

struct Outline {
  std::vector<std::string> modules;
  std::vector<Use> uses;
  std::vector<Routine> routines;
};

Outline outline_of(std::string_view source);

}  // namespace landio::model_setup
