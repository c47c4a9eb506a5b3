#pragma once

#include <landio/landio.hpp>

#include "catalogue.hpp"
#include "model.hpp"

// All that the model tells landio. The Recorder borrows the model's arrays, so they must not move.
namespace demo {

struct ModelAxes {
  landio::Axis soil;
  landio::Axis snow;
};

/// The grid, the subgrid, attributes, time-constant fields and restart state.
/// Names that `catalogue` uses for something else are left to it.
ModelAxes describe_model(landio::Recorder& io, const landio::Domain& domain, Model& model,
                         const Catalogue& catalogue);

/// The model's own history fields.
void describe_fields(landio::Recorder& io, const Model& model, const ModelAxes& axes);

/// Cohorts come and go, so they cannot be borrowed: they are packed and copied for each restart.
void put_cohorts(landio::Recorder& io, const Plants& plants);

/// Leaves the cohorts as they are if the run has no restart to read them from.
void get_cohorts(landio::Recorder& io, Plants& plants);

}  // namespace demo
