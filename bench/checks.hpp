#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "bench/model.hpp"

// Each reads a file through NetCDF-C, and throws on all ranks at the first wrong value.
namespace landio::bench {

/// Every value of a gridded record of floats from a model without a subgrid, ocean included.
/// `tolerance` is relative. Of a split record, `path` is the first field's file.
void check_record(const Bench& bench, const Model& model, const std::string& path,
                  double tolerance = 0, bool is_split = false);

/// Each of the model's fields against the same one in the file `other`.
void check_alike(const Bench& bench, const Model& model, const std::string& path,
                 const std::string& other, double tolerance);

/// A site tape of such a model, whose sites lie in the cells `ids`.
void check_sites(const Bench& bench, const Model& model, const std::string& path,
                 std::span<const std::int64_t> ids);

/// A gridded record against each field's `[layer][cell]` means for this rank's cells.
void check_means(const Bench& bench, const Model& model, const Fields& fields,
                 const std::string& path, const std::vector<std::vector<double>>& means,
                 double tolerance);

/// A record of totals against each field's, by layer.
void check_totals(const Bench& bench, const Model& model, const std::string& path,
                  const std::vector<std::vector<double>>& totals, double tolerance);

/// Every value of the model's fields as state, with layers fastest.
void check_state(const Bench& bench, const Model& model, const std::string& path);

}  // namespace landio::bench
