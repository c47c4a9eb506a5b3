#pragma once

#include "core/findings.hpp"
#include "tools/model_setup/fortran_outline.hpp"

// Faults that would compile, and show only in the run. All others are left to the compiler.
namespace landio::model_setup {

struct Source {
  enum class Role { model, redirected, landio };
  std::string name;
  std::string path;  ///< Of the file that the user would edit.
  Role role = Role::model;
  Outline outline;
};

/// `build` holds what the case will compile, and `replaced` the files that landio's stand in for.
void check_sources(const std::vector<Source>& build, const std::vector<Source>& replaced,
                   Findings& findings);

}  // namespace landio::model_setup
