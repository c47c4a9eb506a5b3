#include "tests/recorder/reference.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace landio::test {
namespace {

bool mask_admits(const std::string& mask, int landunit_type) {
  static const std::map<std::string, std::set<int>> types{{"natveg", {1}},
                                                          {"veg", {1, 2}},
                                                          {"ice", {3, 4}},
                                                          {"lake", {5}},
                                                          {"2 7 9", {2, 7, 9}},
                                                          {"veg_plus_lake", {1, 2, 5}},
                                                          {"nonurb", {1, 2, 3, 4, 5, 6}}};
  return types.at(mask).contains(landunit_type);
}

double layer_value(const Model& model, const Quantity& field, int point, int layer,
                   std::int64_t step) {
  const int present = model.layers_present(field, point, step);
  if (layer >= present) return field.absent_as_zero ? 0 : missing;
  const int shift = field.present == Present::last ? field.layers - present : 0;
  return model.value(field, point, layer + shift, step);
}

// One step's plane: sum(x * s * w) / sum(w) over the children that count.
std::vector<double> sample(const Model& model, const Quantity& field, Level target, int layer,
                           std::int64_t step) {
  std::vector<double> sums(model.size(target), 0);
  std::vector<double> weights(sums.size(), 0);
  for (int point = 0; point < model.size(field.level); ++point) {
    if (!model.active(field.level, point, step)) continue;
    const double x = layer_value(model, field, point, layer, step);
    const double w = model.weight_in(target, field.level, point, step);
    if (x == missing || w == 0) continue;
    if (target == Level::gridcell && field.mask != "unity") {
      const int landunit = model.ancestor(field.level, point, Level::landunit);
      if (!mask_admits(field.mask, model.points[Level::landunit][landunit].type)) continue;
    }
    const double s =
        field.scaled && target < Level::column
            ? model.column_scale(model.ancestor(field.level, point, Level::column), step)
            : 1;
    const int owner = model.ancestor(field.level, point, target);
    sums[owner] += x * (s * w);
    weights[owner] += w;
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = weights[i] == 0 ? missing : sums[i] / weights[i];
  }
  return sums;
}

double reduce(const std::string& flag, std::vector<double> samples) {
  if (flag == "I") return samples.back();
  std::erase(samples, missing);
  if (samples.empty()) return missing;
  if (flag == "X") return *std::max_element(samples.begin(), samples.end());
  if (flag == "M") return *std::min_element(samples.begin(), samples.end());
  const double sum = std::accumulate(samples.begin(), samples.end(), 0.0);
  const auto count = static_cast<double>(samples.size());
  if (flag == "SUM") return sum;
  if (flag == "A") return sum / count;
  double squares = 0;
  for (const double x : samples) squares += (x - sum / count) * (x - sum / count);
  return std::sqrt(squares / count);
}

// `samples` begin with the step before the interval. Each step that passes the target blends its
// sample with the one before.
double at_local_time(const Model& model, int target_second, double longitude,
                     const Interval& interval, const std::vector<double>& samples) {
  const std::int64_t dt = model.clock.dt.count();
  const std::int64_t origin =
      model.clock.start.second + static_cast<std::int64_t>(std::floor(240 * longitude));
  double sum = 0;
  double weights = 0;
  for (std::int64_t target = target_second - origin - 86400; target <= interval.last * dt;
       target += 86400) {
    if (target <= (interval.first - 1) * dt) continue;
    for (const std::int64_t step : {(target - 1) / dt, (target - 1) / dt + 1}) {
      const double x = samples[step - interval.first + 1];
      if (x == missing) continue;
      const auto weight = static_cast<double>(dt - std::abs(step * dt - target));
      sum += x * weight;
      weights += weight;
    }
  }
  return weights == 0 ? missing : sum / weights;
}

}  // namespace

std::vector<double> expected_record(const Model& model, const Quantity& field, Level target,
                                    const Interval& interval) {
  std::vector<double> record;
  for (int layer = 0; layer < field.planes(); ++layer) {
    std::vector<std::vector<double>> series(model.size(target));
    const std::int64_t first = interval.first - (field.flag[0] == 'L' ? 1 : 0);
    for (std::int64_t step = first; step <= interval.last; ++step) {
      const bool is_skipped = interval.skips && interval.skips(step);
      const auto plane = is_skipped || (step < 1 && step < interval.first)
                             ? std::vector(series.size(), missing)
                             : sample(model, field, target, layer, step);
      for (std::size_t point = 0; point < plane.size(); ++point) {
        series[point].push_back(plane[point]);
      }
    }
    for (int point = 0; point < model.size(target); ++point) {
      const double longitude = model.cell_lon(model.points[target][point].cell);
      record.push_back(field.flag[0] == 'L' ? at_local_time(model, std::stoi(field.flag.substr(1)),
                                                            longitude, interval, series[point])
                                            : reduce(field.flag, series[point]));
    }
  }
  return record;
}

std::vector<double> on_grid(const Model& model, const std::vector<double>& planes) {
  const std::size_t cells = model.ids.size();
  const std::size_t grid = model.lat.size() * model.lon.size();
  std::vector<double> result(planes.size() / cells * grid, missing);
  for (std::size_t i = 0; i < planes.size(); ++i) {
    result[i / cells * grid + model.ids[i % cells]] = planes[i];
  }
  return result;
}

std::vector<double> record_of(const NetcdfFile& file, const std::string& name, std::size_t record) {
  const auto all = file.values(name);
  const std::size_t size = all.size() / file.length("time");
  const double fill = file.number(name, "_FillValue");
  std::vector<double> result;
  for (std::size_t i = record * size; i < (record + 1) * size; ++i) {
    result.push_back(all.at(i) == fill ? missing : all[i]);
  }
  return result;
}

void expect_record(const NetcdfFile& file, const Quantity& field, std::size_t record,
                   const std::vector<double>& expected) {
  const auto actual = record_of(file, field.name, record);
  ASSERT_EQ(actual.size(), expected.size()) << field.name;
  const bool is_float = file.type(field.name) == NC_FLOAT;
  const bool exact = field.flag != "STD" && field.flag[0] != 'L';
  const double rounding = is_float ? 1e-4 : 1e-11;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const bool narrowed = is_float && expected[i] != missing;
    ASSERT_NEAR(actual[i], narrowed ? static_cast<float>(expected[i]) : expected[i],
                exact ? 0 : rounding)
        << field.name << ":" << field.flag << " on " << name_of(field.level) << ", record "
        << record << ", value " << i;
  }
}

void expect_gridded_record(const NetcdfFile& file, const Model& model, std::size_t record,
                           const Interval& interval) {
  for (const auto& field : model.fields) {
    expect_record(file, field, record,
                  on_grid(model, expected_record(model, field, Level::gridcell, interval)));
  }
}

}  // namespace landio::test
