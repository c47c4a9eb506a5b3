#include <algorithm>

#include "bench/checks.hpp"
#include "bench/commands.hpp"
#include "bench/host.hpp"
#include "bench/plain_loop.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace landio::bench {
namespace {

constexpr std::size_t definition_count = 50;
constexpr std::int64_t steps_per_day = 48;
constexpr double cell_km2 = 100;
constexpr double sum_tolerance = 1e-10;

using Values = std::vector<std::vector<double>>;

// A field defined from the fields `a` and `b`, which have the same axis.
struct Defined {
  const char* pattern;
  double (*of_layer)(double a, double b);  // Summed over the layers.
  std::size_t a = 0;
  std::size_t b = 0;
};

bool both_valid(double a, double b) {
  return a != missing && b != missing;
}

// The kinds that examples/cmip.yaml has, conditions and daily statistics, spread over all fields.
std::vector<Defined> definitions_for(const Fields& fields) {
  const auto plus = [](double a, double b) { return both_valid(a, b) ? a + b : missing; };
  const std::vector<Defined> flat{
      {"{0} / 1000", [](double a, double) { return a == missing ? a : a / 1000; }},
      {"{0} + {1}", plus},
      {"where({0} > {1}, {0}, {1})",
       [](double a, double b) { return both_valid(a, b) ? std::max(a, b) : missing; }},
      {"daily_max({0})", [](double a, double) { return a; }}};
  std::vector<Defined> all;
  for (std::size_t n = 0; n < definition_count; ++n) {
    const std::size_t a = n * fields.size() / definition_count;
    Defined& defined = all.emplace_back(fields[a].axis.empty() ? flat[n % flat.size()]
                                                               : Defined{"sum({0} + {1})", plus});
    defined.a = defined.b = a;
    do {
      defined.b = (defined.b + 1) % fields.size();
    } while (fields[defined.b].axis != fields[a].axis);
  }
  return all;
}

std::string defined_name(std::size_t n) {
  return fmt::format("defined_{}", n);
}

Choice defining(const Fields& fields) {
  std::vector<std::string> names;
  std::vector<std::string> entries;
  for (const Defined& defined : definitions_for(fields)) {
    const auto quoted = [&](std::size_t f) { return "'" + fields[f].name + "'"; };
    names.push_back(defined_name(names.size()));
    entries.push_back(names.back() + ": " +
                      in_quotes(fmt::format(fmt::runtime(defined.pattern), quoted(defined.a),
                                            quoted(defined.b))));
  }
  return {{"hist_define", "{" + joined(entries, ", ") + "}"},
          {"hist_fincl1", "[" + joined(names, ", ") + "]"}};
}

// The fields never change, so the mean of an expression is the expression of the means.
void check_defined(const Bench& bench, const Model& model, const std::string& path,
                   const Values& means) {
  const std::size_t cells = model.levels[Level::gridcell].key.size();
  Fields fields;
  Values expected;
  for (const Defined& defined : definitions_for(model.fields)) {
    fields.push_back({defined_name(fields.size())});
    std::vector<double>& sums = expected.emplace_back(cells, missing);
    for (std::size_t i = 0; i < means[defined.a].size(); ++i) {
      const double term = defined.of_layer(means[defined.a][i], means[defined.b][i]);
      double& sum = sums[i % cells];
      if (term != missing) sum = sum == missing ? term : sum + term;
    }
  }
  check_means(bench, model, fields, path, expected, sum_tolerance);
}

Values plain_totals(const Bench& bench, const Model& model) {
  Values totals;
  for (std::size_t f = 0; f < model.fields.size(); ++f) {
    const Field& field = model.fields[f];
    const Points& points = model.points_of(field);
    std::vector<double>& sums = totals.emplace_back(field.layers);
    for (std::int64_t i = 0; i < std::ssize(model.values[f]); ++i) {
      const double value = model.values[f][i];
      const double share =
          field.level == Level::gridcell ? 1 : points.weight_in_cell[i % points.size()];
      if (value != missing) sums[i / points.size()] += value * share * cell_km2 * 1e6;
    }
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), MPI_DOUBLE, MPI_SUM,
                  bench.comm().handle());
  }
  return totals;
}

// Steps within an interval of whole days, which a tape of all fields averages.
class Stepping : public Contender {
 public:
  enum class Extra { none, definitions, totals };

  Stepping(const Bench& bench, Model& model, Extra extra)
      : bench_(bench),
        model_(model),
        extra_(extra),
        interval_(((bench.options().repeats + 1) / steps_per_day + 1) * steps_per_day),
        folder_(bench),
        recorder_(start_recorder(bench, model, Role::history, folder_, settings())) {
    take_step();
  }

  double run() override {
    return bench_.seconds_in([&] { take_step(); });
  }

  void check(Report& /*details*/) override {
    while (recorder_.nstep() < interval_) take_step();
    PlainLoop reference(model_);
    reference.sample();
    const Values means = reference.means();
    const std::string path = folder_.file_named(".h0.");
    check_means(bench_, model_, model_.fields, path, means, sum_tolerance);
    if (extra_ == Extra::definitions) check_defined(bench_, model_, path, means);
    if (extra_ == Extra::totals) {
      check_totals(bench_, model_, folder_.file_named(".h1."), plain_totals(bench_, model_),
                   sum_tolerance);
    }
  }

  void clean() override { folder_.clear(); }

 private:
  [[nodiscard]] Choice settings() const {
    Choice common = with(record_every(interval_), {{"hist_ndens", "1"}});
    if (extra_ == Extra::none) return common;
    if (extra_ == Extra::definitions) return with(common, defining(model_.fields));
    return with(common, {{"hist_fincl2", "['*']"},
                         {"hist_reduce(2)", "total"},
                         {"hist_nhtfrq(2)", std::to_string(interval_)},
                         {"hist_mfilt(2)", "1"},
                         {"hist_ndens(2)", "1"}});
  }

  void take_step() { recorder_.step(recorder_.nstep() + 1); }

  const Bench& bench_;
  Model& model_;
  Extra extra_;
  std::int64_t interval_;
  Folder folder_;
  Recorder recorder_;
};

}  // namespace

void measure_computed(const Bench& bench, Report& report) {
  Model model = subgrid_model(bench);
  model.area.assign(model.levels[Level::gridcell].key.size(), cell_km2);
  const auto entry = [&](const char* name, Stepping::Extra extra) {
    return Entry{name, [&bench, &model, extra](const Choice&, Size) {
                   return std::make_unique<Stepping>(bench, model, extra);
                 }};
  };
  compete(bench,
          {entry("landio", Stepping::Extra::none), entry("defined", Stepping::Extra::definitions),
           entry("totals", Stepping::Extra::totals)},
          report);
  report.set_text("method",
                  "Seconds for one step that writes nothing, with all points active. defined: 50 "
                  "defined fields more. totals: a second tape, of every field's global total.");
  model.describe(report.section("workload"));
}

}  // namespace landio::bench
