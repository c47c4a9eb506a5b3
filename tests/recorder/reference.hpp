#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/recorder/model.hpp"
#include "tests/support/netcdf_file.hpp"

// What a history record must hold, by ELM's rules, computed plainly on one rank.
namespace landio::test {

/// The steps first to last, both included.
struct Interval {
  std::int64_t first = 1;
  std::int64_t last = 1;
  std::function<bool(std::int64_t)> skips{};
};

/// `[layer][point of target]`, with `missing` where no sample counts.
std::vector<double> expected_record(const Model& model, const Quantity& field, Level target,
                                    const Interval& interval);

/// Spreads planes of land cells over the whole grid, with `missing` in the ocean.
std::vector<double> on_grid(const Model& model, const std::vector<double>& planes);

/// One record of a variable, with its fill value turned into `missing`.
std::vector<double> record_of(const NetcdfFile& file, const std::string& name, std::size_t record);

/// Bit for bit in the file's type, except for STD and local time, whose rounding is not promised.
void expect_record(const NetcdfFile& file, const Quantity& field, std::size_t record,
                   const std::vector<double>& expected);

/// All of the model's fields, on a gridded tape.
void expect_gridded_record(const NetcdfFile& file, const Model& model, std::size_t record,
                           const Interval& interval);

}  // namespace landio::test
