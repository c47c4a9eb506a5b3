#pragma once

#include <string>

#include "tools/model_setup/cime_case.hpp"

// Fortran modules suit one make of compiler, and a library one kind of MPI.
namespace landio::model_setup {

/// Throws if the case's COMPILER or MPILIB is not what this landio was built with. A name that it
/// does not know passes, since the case's build checks the compiler itself.
void check_toolchain(const CimeCase& cime);

/// CMake's lines that stop a build with another Fortran compiler, or another MPILIB than the case
/// has.
std::string toolchain_guard(const CimeCase& cime);

}  // namespace landio::model_setup
