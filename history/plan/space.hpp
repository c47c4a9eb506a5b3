#pragma once

#include <functional>
#include <vector>

#include "history/plan/tape_grid.hpp"
#include "history/plan/type_set.hpp"
#include "model/model.hpp"

namespace landio {

/// Where a rank's points lie along the last dimensions of a variable.
struct Positions {
  std::vector<Dimension> dimensions{};
  DistributionPtr where{};  ///< Null if every rank holds the one point.
};

/// What a variable runs over, apart from time and its own axes. Each kind is one function below.
/// Their arguments must outlive the result.
struct Space {
  std::int64_t points = 1;  ///< On this rank.
  Positions in_history{};
  Positions in_checkpoint{};
  Attributes attributes{};  ///< What CF needs to find a variable's coordinates and cell areas.
  /// Adds the variables that describe the space, but for those that the dataset has.
  std::function<void(Dataset&)> add_coordinates = [](Dataset&) {};
  std::optional<Level> by_type{};     ///< Whose types it tells apart; with groups, their coarsest.
  std::int64_t types = 1;             ///< Its points are [cell][type].
  std::vector<TypeSet> groups{};      ///< If those are its types.
  std::vector<std::string> labels{};  ///< The name of each type, or else its code.
};

/// The tape's cells, on its map or list.
Space map_space(const Model& model, const TapeGrid& tape_grid);
/// The same cells, which files show on the tape's other grid. So `in_history` places that
/// grid's points, and a frame must be remapped before it is written.
Space target_space(const Model& model, const TapeGrid& tape_grid);
/// False for a constant that such a grid has itself, and for codes, which have no mean.
bool suits_target_grid(const FieldInfo& constant);
/// A vector of the tape's points of one level.
Space level_space(const Model& model, const TapeGrid& tape_grid, Level level);
/// A copy of the space `cells` for each type of a level.
Space type_space(const Model& model, const Space& cells, Level level);
/// The same for each of some groups.
Space group_space(const Model& model, const Space& cells, const std::vector<std::string>& names);
/// One value for all of the tape's grid, which every rank holds. Zones and types are then axes.
Space reduced_space(const TapeGrid& tape_grid, OverCells how);

/// For "latitude" or "longitude".
Attributes coordinate_attributes(std::string_view name);
/// Adds `lat` or `lon` on a dimension of that name, which the dataset has.
void add_axis(Dataset& dataset, const std::string& name, ValueType type,
              const std::vector<Band>& bands, bool with_edges);
/// Gives a variable the space's dimensions and attributes.
Variable placed_in(const Space& space, Variable variable);

/// Packs `value(point, plane)` as that type.
PlaneCopy computed(ValueType type, std::function<double(LocalIndex, std::int64_t)> value);
/// Adds a variable of the space, with a value at each point of `where`, unless the dataset has one
/// of that name.
void add_placed(Dataset& dataset, const Space& space, Variable variable, DistributionPtr where,
                const std::function<double(LocalIndex)>& value);

/// The cell areas that fields name in `cell_measures`. CDO takes those for m^2, whatever their
/// units.
inline constexpr const char* area_measure = "area: area_m2";
/// If the space's fields name that measure, adds it, from the area of each point of `where`.
void add_measure(Dataset& dataset, const Space& space, ValueType type, DistributionPtr where,
                 const std::function<double(LocalIndex)>& km2);

}  // namespace landio
