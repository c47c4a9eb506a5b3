#pragma once

#include <array>
#include <string_view>

namespace landio {

/// All that the key `conventions` decides. Code asks for a choice, and never for the model.
struct Conventions {
  std::string_view name;               ///< Part of the file formats.
  std::string_view component = "elm";  ///< The default of that key.

  bool samples_step_zero = false;  ///< And writes it as a record, but on monthly tapes.
  bool stamps_the_end = false;     ///< The default of `hist_time_stamp`.
  bool layers_in_place = false;    ///< The default of `hist_layers`.
  bool adds_day_fraction = false;  ///< A time is whole days plus a fraction, which rounds twice.
  bool scales_first = false;       ///< A term of a mean is (x * s) * w, and not x * (s * w).
  bool halves_bounds = false;      ///< The middle is that of the two rounded bounds.
  /// A local time's two samples count in their own records, and not both in the later one's.
  bool local_samples_stay = false;

  /// Each tape has two series: `hNi` for fields with the flag I, which has no bounds, and `hNa`.
  bool splits_instants = false;
  bool tape_flag_wins = false;  ///< A tape's I or L is also that of a field that asks for another.
  std::string_view bounds_dimension = "hist_interval";
  std::string_view stamp_dimension = "string_date_len";  ///< Of `date_written` and `time_written`.
  int stamp_length = 8;

  bool narrow_coordinates = false;    ///< They have their tape's precision.
  bool zero_masks = false;            ///< Integers on a map are 0 over the ocean, and not missing.
  bool large_constants_once = false;  ///< Those below the cell are only in tape 1's first file.
  /// Those below the cell that have no axis are on every vector tape, as they are, and on no map.
  bool flat_constants_stay = false;
  bool has_cf_extras = true;  ///< Bounds, cell measures, and longitudes that do not jump.

  bool keeps_inactive_weights = false;
  bool last_weights = false;  ///< A vector file has its last record's weights, and no mean ones.
  bool few_subgrid_variables = false;  ///< Vector files do not index the levels above a point.

  /// As many layers are copied by position, wherever they lie, and others are blended. So restarts
  /// hold no depths.
  bool layers_by_position = false;
  bool takes_over = false;  ///< A continue run may start from a set of the model's own.
  /// The default of `restart_dated_pointers`. Under CIME they are then the only ones.
  bool dated_pointers = false;
};

/// The first is the default.
inline constexpr std::array all_conventions{
    Conventions{.name = "landio"},
    Conventions{.name = "elm",
                .samples_step_zero = true,
                .stamps_the_end = true,
                .layers_in_place = true,
                .adds_day_fraction = true,
                .scales_first = true,
                .narrow_coordinates = true,
                .zero_masks = true,
                .large_constants_once = true,
                .has_cf_extras = false,
                .keeps_inactive_weights = true,
                .last_weights = true,
                .few_subgrid_variables = true,
                .layers_by_position = true,
                .takes_over = true},
    Conventions{.name = "ctsm",
                .component = "clm2",
                .adds_day_fraction = true,
                .scales_first = true,
                .halves_bounds = true,
                .local_samples_stay = true,
                .splits_instants = true,
                .tape_flag_wins = true,
                .bounds_dimension = "nbnd",
                .stamp_dimension = "string_length",
                .stamp_length = 16,
                .narrow_coordinates = true,
                .large_constants_once = true,
                .flat_constants_stay = true,
                .has_cf_extras = false,
                .keeps_inactive_weights = true,
                .last_weights = true,
                .layers_by_position = true,
                .takes_over = true,
                .dated_pointers = true},
};

}  // namespace landio
