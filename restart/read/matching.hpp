#pragma once

#include <optional>
#include <span>
#include <string>

#include "landio/error.hpp"
#include "restart/read/single_cell.hpp"
#include "restart/state/state.hpp"

// Whether a restart file, of which `schema` is the header, suits the model. This needs no MPI.
namespace landio {

/// Such as "(column=12, levgrnd=15)". A name may be empty.
std::string shape_text(const std::vector<std::string>& names,
                       const std::vector<std::int64_t>& lengths);

struct SubgridMatch {
  bool is_described = false;        ///< If not, only the sizes could be compared.
  std::optional<Error> difference;  ///< Among this rank's points.
};

/// Compares the cells, coordinates, parents and types. Throws if the sizes differ. With a `cell`,
/// the run's subgrid is compared with that cell's, wherever it lies.
SubgridMatch compare_subgrid(const Schema& schema, const std::string& path,
                             const Hierarchy& hierarchy, const std::optional<CellInFile>& cell,
                             const ReadBindings& read);

constexpr bool is_text(ValueType type) {
  return type == ValueType::text || type == ValueType::string;
}

/// By its name or a former one. Null if the file lacks it.
const Variable* find_state(const Schema& schema, std::string_view name,
                           std::span<const std::string> former_names);

/// What fills `state` from `variable` at `where`. Throws if their shapes or types differ.
/// With `exactly`, no real number may be rounded.
Binding bind_state(const Schema& schema, const std::string& path, DistributionPtr where,
                   const State& state, const Variable& variable, bool exactly);

}  // namespace landio
