#include "tools/model_setup/land_model.hpp"

namespace landio::model_setup {

const std::vector<LandModel>& land_models() {
  static const std::vector<LandModel> models{
      {.name = "ELM",
       .key = "elm",
       .component = "elm",
       .coupled_model = "E3SM",
       .redirections = {{"restFileMod.F90"},
                        {"WaterBudgetMod.F90"},
                        {"CNPBudgetMod.F90"},
                        {"elm_time_manager.F90"},
                        {"VegetationDataType.F90"}},
       .macros = "$SRCROOT/cime_config/machines/cmake_macros",
       .split_series = R"(h\d+\..+(?=\.\d{4,}-\d\d))"},
      {.name = "CTSM",
       .key = "ctsm",
       .component = "clm",
       .coupled_model = "CESM",
       .redirections = {{"restFileMod.F90"},
                        {"IssueFixedMetadataHandler.F90"},
                        {"clm_time_manager.F90"},
                        {"EnergyFluxType.F90"},
                        {"IrrigationMod.F90"},
                        {"CNDVType.F90"},
                        {"column_varcon.F90", "landio_io"}},
       .kept_files = {"restUtilMod.F90.in"},
       .macros = "$SRCROOT/ccs_config/machines/cmake_macros",
       .split_series = R"(h\d+[ai]\..+(?=\.\d{4,}-\d\d))",
       .is_built_by_make = true}};
  return models;
}

}  // namespace landio::model_setup
