#pragma once

#include <mpi.h>

#include <landio/landio.hpp>
#include <vector>

#include "catalogue.hpp"
#include "model.hpp"

namespace demo {

/// A catalogue's fields, each in an array of its own. A field's name picks one signal of the
/// model's state, an offset and a scale. Two of the signals are missing part of the time.
class StandIns {
 public:
  /// Collective. Fields that would be too large on their own levels all go on the gridcell level.
  StandIns(MPI_Comm comm, const Catalogue& catalogue, const Surface& surface);

  [[nodiscard]] bool moved_to_gridcells() const { return moved_to_gridcells_; }

  void describe(landio::Recorder& io) const;
  void update(const Model& model);

 private:
  struct Field {
    CatalogueEntry entry;
    std::uint64_t key = 0;
    std::vector<double> values{};
  };

  std::map<std::string, std::int64_t> axis_sizes_;
  std::vector<Field> fields_;
  bool moved_to_gridcells_ = false;
};

}  // namespace demo
