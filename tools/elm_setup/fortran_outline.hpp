#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/elm_setup/fortran_tokens.hpp"

// As much of a Fortran file's structure as it takes to compare interfaces. Names are in lower case.
namespace landio::elm_setup {

struct Use {
  Token module;
  bool has_only = false;
  std::map<std::string, std::string> names;  ///< Each local name, and the module's name for it.
};

/// A call, or a reference to a function, that is given a PIO file handle.
struct HandleCall {
  std::string callee;  ///< Starts with `%` if it is bound to a type.
  std::string handle;
  std::vector<std::string> keywords;
  int line = 0;
};

/// A module, a program or a procedure.
struct Scope {
  std::string name;
  bool is_module = false;
  int host = -1;  ///< The index of the scope that contains this one.
  std::vector<Use> uses;
  std::set<std::string> handles;  ///< Variables of type `file_desc_t`.

  std::vector<std::string> arguments;
  std::set<std::string> optional_arguments;
  std::vector<HandleCall> calls;

  bool private_by_default = false;
  std::set<std::string> declared;
  std::map<std::string, bool> is_public;  ///< Where the module says so for a name.
  std::map<std::string, std::vector<std::string>> generics;
};

/// Hosts come before what they contain.
std::vector<Scope> outline_of(std::string_view source);

}  // namespace landio::elm_setup
