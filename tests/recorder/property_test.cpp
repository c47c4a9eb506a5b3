#include <fmt/format.h>

#include <cmath>
#include <random>

#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

class Dice {
 public:
  explicit Dice(int seed) : random_(seed) {}
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  bool one_in(int n) { return below(n) == 0; }
  template <class T>
  T among(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937 random_;
};

Quantity random_field(const Model& model, int number, Dice& dice) {
  const Words flags{"A", "I", "X", "M", "SUM", "STD", "L43200", "A", "L01800"};
  auto levels = model.shape.levels;
  levels.push_back(Level::gridcell);
  Quantity field{.name = fmt::format("F{:02}", number),
                 .level = dice.among(levels),
                 .type = dice.among<Type>({Type::float64, Type::float64, Type::float64,
                                           Type::float32, Type::int32, Type::int64}),
                 .layers = dice.among<int>({0, 0, 1, 3, 9}),
                 .storage = static_cast<Storage>(dice.below(4)),
                 .flag = flags[number % flags.size()],
                 .missing_share = dice.among<double>({0, 0.2, 0.8})};
  if (model.has(Level::landunit) && field.level >= Level::landunit && dice.one_in(2)) {
    field.mask =
        dice.among(Words{"natveg", "veg", "ice", "nonurb", "lake", "veg_plus_lake", "2 7 9"});
  }
  field.scaled = model.has(Level::column) && field.level >= Level::column && dice.one_in(2);
  if (field.layers > 0) field.present = static_cast<Present>(dice.below(3));
  field.absent_as_zero = field.present != Present::all && dice.one_in(2);
  return field;
}

// Seeds 0 to 15 have each choice of levels; later ones have all levels.
Model random_model(int seed, Dice& dice) {
  Shape shape{.rows = 1 + dice.below(4),
              .columns = 3 + dice.below(5),
              .unstructured = seed % 3 == 0,
              .levels = {},
              .land_use = !dice.one_in(4),
              .weight_in_cell = dice.one_in(3),
              .seed = static_cast<std::uint64_t>(seed)};
  shape.cells = 1 + dice.below(shape.rows * shape.columns);
  for (int level = 1; level <= 4; ++level) {
    if (seed > 15 || (seed >> (level - 1)) % 2 == 1) {
      shape.levels.push_back(static_cast<Level>(level));
    }
  }
  Model model(shape);
  model.clock.start.second = 3600 * dice.below(24);
  if (dice.one_in(2)) {
    for (double& longitude : model.lon) longitude -= 180;
  }
  for (int number = 0; number < 27; ++number) {
    model.fields.push_back(random_field(model, number, dice));
  }
  return model;
}

// The fields that can be averaged to `level`.
Model with_fields_for(Level level, Model model) {
  std::erase_if(model.fields, [&](const Quantity& field) { return field.level < level; });
  return model;
}

// Tape 1 is gridded, 2 is gridded in float, 3 keeps each field's level, and 4 to 8 have one each.
int tape_of(Level level) {
  return 4 + static_cast<int>(level);
}

// Tapes share samples, but end their intervals at different steps.
int period_of(int tape) {
  return 3 + tape % 3;
}

std::string property_tapes(const Model& model) {
  const Words codes{"GRID", "TOPO", "LAND", "COLS", "PFTS"};
  std::string config =
      all_fields_on(2, model) + all_fields_on(3, model) + "hist_dov2xy(3): false\n";
  std::vector<int> tapes{1, 2, 3};
  for (const Level level : subgrid_levels) {
    const Model part = with_fields_for(level, model);
    if (!model.has(level) || part.fields.empty()) continue;
    tapes.push_back(tape_of(level));
    config +=
        fmt::format("{1}hist_dov2xy({0}): false\nhist_type1d_pertape({0}): {2}\n", tapes.back(),
                    all_fields_on(tapes.back(), part), codes[static_cast<int>(level)]);
  }
  for (const int tape : tapes) {
    config += fmt::format("hist_nhtfrq({0}): {1}\nhist_mfilt({0}): 9\nhist_ndens({0}): {2}\n", tape,
                          period_of(tape), tape == 2 ? 2 : 1);
  }
  return config;
}

void expect_tape(const Model& model, const std::string& folder, int tape,
                 std::optional<Level> level) {
  SCOPED_TRACE(fmt::format("tape {}", tape));
  const NetcdfFile file(only_file(folder, fmt::format(".h{}.", tape - 1)));
  const int period = period_of(tape);
  for (const int record : {0, 1}) {
    for (const auto& field : model.fields) {
      const Values expected = expected_record(model, field, level.value_or(field.level),
                                              {record * period + 1, (record + 1) * period});
      expect_record(file, field, record, tape <= 2 ? on_grid(model, expected) : expected);
    }
  }
}

void expect_all_tapes(const Model& model, const std::string& folder) {
  expect_tape(model, folder, 1, Level::gridcell);
  expect_tape(model, folder, 2, Level::gridcell);
  expect_tape(model, folder, 3, std::nullopt);
  for (const Level level : subgrid_levels) {
    const Model part = with_fields_for(level, model);
    if (model.has(level) && !part.fields.empty()) expect_tape(part, folder, tape_of(level), level);
  }
}

// Tape 9 has days that end at midnight, with a random mix of the keys for times and files.
class DailyTape {
 public:
  DailyTape(const Model& model, Dice& dice)
      : model_(model),
        bins_(dice.among<int>({1, 2, 4})),
        first_day_(dice.below(2)),
        split_(dice.one_in(2)),
        gridded_(dice.one_in(2)),
        file_length_(dice.among(Words{"9", "1 month", "season", "10 years"})) {
    std::erase_if(model_.fields, [&](const Quantity& field) {
      return bins_ > 1 && (field.flag == "I" || field.flag[0] == 'L');
    });
  }

  [[nodiscard]] std::string config() const {
    return all_fields_on(9, model_) +
           fmt::format(
               "hist_nhtfrq(9): daily\nhist_ndens(9): 1\nhist_mfilt(9): {}\nhist_split(9): {}\n"
               "hist_dov2xy(9): {}\nhist_keepbits(9): {{F00: 9}}\n"
               "hist_dates(9): [{}, 2000-01-03]\nhist_diurnal(9): {}\n",
               file_length_, split_, gridded_, first_day_ == 0 ? "null" : "2000-01-01-86399",
               bins_ == 1 ? "''" : fmt::format("{} hours", 24 / bins_));
  }

  void expect(const std::string& folder) const {
    SCOPED_TRACE(config());
    for (const auto& field : model_.fields) {
      const NetcdfFile file(only_file(folder, split_ ? ".h8." + field.name + "." : ".h8."));
      ASSERT_EQ(file.length("time"), 2 - first_day_);
      for (int day = first_day_; day < 2; ++day) {
        expect_record(file, field, day - first_day_, record(field, day));
      }
    }
  }

 private:
  // In hours since the first midnight. Steps have 6.
  [[nodiscard]] std::int64_t end_of(std::int64_t step) const {
    return model_.clock.start.second / 3600 + 6 * step;
  }

  [[nodiscard]] Values record(const Quantity& field, int day) const {
    Interval interval;
    while (end_of(interval.first - 1) / 24 < day) ++interval.first;
    while (end_of(interval.last) / 24 <= day) ++interval.last;
    Values all;
    for (int bin = 0; bin < bins_; ++bin) {
      interval.skips = [&](std::int64_t step) {
        return bins_ > 1 && (end_of(step) - 3) % 24 * bins_ / 24 != bin;
      };
      Values part =
          expected_record(model_, field, gridded_ ? Level::gridcell : field.level, interval);
      if (gridded_) part = on_grid(model_, part);
      all.insert(all.end(), part.begin(), part.end());
    }
    for (double& value : all) {
      if (field.name != "F00" || value == missing) continue;
      int exponent = 0;
      const double fraction = std::frexp(value, &exponent);
      value = std::ldexp(std::nearbyint(1024 * fraction) / 1024, exponent);
    }
    return all;
  }

  Model model_;
  int bins_;
  int first_day_;
  bool split_;
  bool gridded_;
  std::string file_length_;
};

class RandomModel : public testing::TestWithParam<int> {};

TEST_P(RandomModel, HistoryMatchesTheSerialReference) {
  Dice dice(GetParam());
  const Model model = random_model(GetParam(), dice);
  const DailyTape daily(model, dice);
  const Scratch scratch;
  run(model, {.folder = scratch.path(),
              .config = property_tapes(model) + daily.config(),
              .ranks = dice.among<int>({1, 1, 2, 2, 3, 5}),
              .layout = static_cast<Layout>(dice.below(3)),
              .until = 10});
  on_root([&] {
    expect_all_tapes(model, scratch.path());
    daily.expect(scratch.path());
  });
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomModel, testing::Range(0, 24));

// Enough cells and planes of one kind for any blocking of the sampling loop to go round many times.
TEST(LargerModel, HistoryMatchesTheSerialReference) {
  Model model({.rows = 20, .columns = 30, .cells = 401});
  for (int number = 0; number < 11; ++number) {
    model.fields.push_back({.name = fmt::format("F{}", number),
                            .level = number % 4 == 0 ? Level::pft : Level::column,
                            .layers = number == 1 ? 9 : 0,
                            .missing_share = number < 6 ? 0 : 0.01});
  }
  const Scratch scratch;
  run(model, {.folder = scratch.path(), .config = "hist_nhtfrq: 3\nhist_ndens: 1\n", .until = 3});
  on_root([&] {
    expect_gridded_record(NetcdfFile(only_file(scratch.path(), ".h0.")), model, 0, {1, 3});
  });
}

}  // namespace
}  // namespace landio::test
