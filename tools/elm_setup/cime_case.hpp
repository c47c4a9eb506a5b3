#pragma once

#include <filesystem>
#include <string>

namespace landio::elm_setup {

/// What a CIME case says of itself.
struct CimeCase {
  std::filesystem::path folder;
  std::filesystem::path source_root{};
  std::string compiler{};
  std::string mpi{};

  [[nodiscard]] std::filesystem::path source_mods() const { return folder / "SourceMods/src.elm"; }
};

/// Throws unless the folder is a case.
std::filesystem::path find_case(const std::filesystem::path& given);
/// Asks the case's `xmlquery`. Throws unless its land model is ELM.
CimeCase ask_case(const std::filesystem::path& folder);

}  // namespace landio::elm_setup
