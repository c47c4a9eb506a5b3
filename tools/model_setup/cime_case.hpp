#pragma once

#include <filesystem>
#include <string>

#include "tools/model_setup/land_model.hpp"

namespace landio::model_setup {

/// What a CIME case says of itself.
struct CimeCase {
  const LandModel& model;
  std::filesystem::path folder;
  std::filesystem::path source_root{};
  std::string compiler{};
  std::string mpi{};

  /// Within the case.
  [[nodiscard]] std::string mods_name() const { return "SourceMods/src." + model.component; }
  [[nodiscard]] std::filesystem::path source_mods() const { return folder / mods_name(); }
};

/// Throws unless the folder is a case.
std::filesystem::path find_case(const LandModel& model, const std::filesystem::path& given);
/// Asks the case's `xmlquery`. Throws unless it has that land model.
CimeCase ask_case(const LandModel& model, const std::filesystem::path& folder);

}  // namespace landio::model_setup
