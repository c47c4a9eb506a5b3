#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tools/model_setup/build_flags.hpp"
#include "tools/model_setup/cime_case.hpp"

// What a case needs besides the modules. Each function returns a line for each thing that it
// changed, and changes nothing the second time.
namespace landio::model_setup {

/// Throws what edit_case() would, before anything is written.
void check_case_files(const CimeCase& cime);
std::vector<std::string> edit_case(const CimeCase& cime, const BuildFlags& flags);
std::vector<std::string> restore_case(const CimeCase& cime);

}  // namespace landio::model_setup
