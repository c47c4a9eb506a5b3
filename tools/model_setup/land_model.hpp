#pragma once

#include <string>
#include <vector>

namespace landio::model_setup {

/// A file of the model's that calls its NetCDF layer on the restart's handle.
struct Redirection {
  std::string file;
  /// No longer than the names that it replaces, so that no line outgrows Fortran's limit.
  std::string module = "landio_nc";
};

/// All that the command knows of one model.
struct LandModel {
  std::string name;
  std::string key;        ///< Of its command, and its folder in `drop_in`.
  std::string component;  ///< CIME's name for it.
  std::string coupled_model;
  std::vector<Redirection> redirections;
  /// Replaced files whose modules also stay, with `landio_` before their names.
  std::vector<std::string> kept_files{};
  std::string macros;        ///< The usual CMAKE_MACROS_DIR.
  std::string split_series;  ///< For CIME: what the names of one series of a split tape share.
  bool is_built_by_make = false;
};

const std::vector<LandModel>& land_models();

}  // namespace landio::model_setup
