#pragma once

#include <array>
#include <string>
#include <string_view>

namespace landio::elm_setup {

/// The file that opens and closes restarts, and writes the pointer file.
inline constexpr std::string_view restart_driver_file = "restFileMod.F90";
/// ELM's files that call its NetCDF layer on the restart's handle.
inline constexpr std::array<std::string_view, 5> redirected_files{
    restart_driver_file, "WaterBudgetMod.F90", "CNPBudgetMod.F90", "elm_time_manager.F90",
    "VegetationDataType.F90"};

inline constexpr const char* elm_netcdf_module = "ncdio_pio";
/// No longer than the names that it replaces, so that no line outgrows Fortran's limit.
inline constexpr const char* landio_netcdf_module = "landio_nc";

/// `text`, which is one of `redirected_files`, with landio's module in the `use` statements that
/// need it. Nothing else changes.
std::string redirected(std::string_view file_name, std::string text);

}  // namespace landio::elm_setup
