#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "config/catalogue/catalogue.hpp"
#include "config/settings.hpp"
#include "core/findings.hpp"
#include "model/tape_name.hpp"

namespace landio {

struct TapeField {
  std::string name;       ///< In the file: the field's name, with a suffix if it is a repeat.
  std::size_t field = 0;  ///< Index into Catalogue::fields.
  Reduction reduction;
  Level level = Level::gridcell;  ///< What it is averaged to.
  bool gridded = true;            ///< Whether it is on the tape's map, or else a vector.
  std::optional<int> keepbits{};
  bool asked_for_instant = false;  ///< Though its tape may have given it another flag.
};

/// The axis of a daily cycle.
inline constexpr const char* hour_axis = "hour";

/// A tape that has fields.
struct TapeFields {
  int number = 1;
  TapeSettings settings;
  std::vector<TapeField> fields;  ///< Sorted by name.
  char suffix = 0;                ///< See TapeName.
  bool is_first_part = true;      ///< Of those with this number that have fields.
};

/// The tape itself, or the two that the conventions make of it.
std::vector<TapeFields> parts_of(TapeFields tape);

/// Adds, for each level below the gridcell in `catalogue.sizes`, the field that holds its weights
/// in the cell. Its name begins with landio_ if the catalogue has a field of the usual one.
void add_weight_fields(Catalogue& catalogue);
/// The index of such a field.
std::size_t weight_field_of(const Catalogue& catalogue, Level level);

/// The variable that a tape by types or groups gets unless `hist_fexcl` names it. Else "".
std::string fraction_name(const TapeSettings& tape);

/// The part of resolve_tapes() that needs no catalogue.
void check_periods(const Settings& settings, std::chrono::seconds dt, Findings& findings);

/// Decides which fields each tape gets, by ELM's rules, and reports every setting that does not
/// suit these fields or this step length (the restart period included).
std::vector<TapeFields> resolve_tapes(const Settings& settings, const Catalogue& catalogue,
                                      std::chrono::seconds dt, Findings& findings);

}  // namespace landio
