#include "bench/checks.hpp"

#include <cmath>
#include <functional>

#include "core/errors.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio::bench {
namespace {

// The values of one variable, to compare one by one.
class Stored {
 public:
  Stored(const SerialFile& file, const Field& field, std::int64_t points)
      : file_(file), field_(field), variable_(file.schema().find_variable(field.name)) {
    if (variable_ == nullptr || file.schema().values(*variable_) != points * field.layers) {
      fail(ErrorKind::bad_file, "'{}' has no {} of {} values", file.path(), field.name,
           points * field.layers);
    }
  }

  void load(std::int64_t first, std::int64_t count) {
    first_ = first;
    values_ = file_.read_doubles(*variable_, first, count, static_cast<float>(missing));
  }

  void expect(std::int64_t index, double expected, double tolerance = 0) const {
    const double found = values_[index];
    if (std::abs(found - expected) <= tolerance * std::abs(expected)) return;
    fail(ErrorKind::bad_file, "value {} of {} in '{}' is {}, not {}", first_ + index, field_.name,
         file_.path(), found, expected);
  }

 private:
  const SerialFile& file_;
  const Field& field_;
  const Variable* variable_;
  std::int64_t first_ = 0;
  std::vector<double> values_;
};

// Ranks take turns at the fields.
void share_fields(const Bench& bench, const Model& model, const std::string& path,
                  const std::function<void(const SerialFile&, const Field&)>& check,
                  bool is_split = false) {
  const Communicator& comm = bench.comm();
  comm.together([&] {
    const SerialFile file(path);
    for (std::size_t f = comm.rank(); f < model.fields.size(); f += comm.size()) {
      const Field& field = model.fields[f];
      if (!is_split) {
        check(file, field);
        continue;
      }
      const std::size_t name_size = model.fields.front().name.size();
      check(SerialFile(std::string(path).replace(path.rfind(".h0.") + 4, name_size, field.name)),
            field);
    }
  });
}

double as_float(double value) {
  return static_cast<float>(value);
}

}  // namespace

void check_record(const Bench& bench, const Model& model, const std::string& path, double tolerance,
                  bool is_split) {
  const std::int64_t points = model.land.grid_points();
  const auto check = [&](const SerialFile& file, const Field& field) {
    Stored stored(file, field, points);
    for (std::int64_t layer = 0; layer < field.layers; ++layer) {
      stored.load(layer * points, points);
      auto next_land = model.land.ids.begin();
      for (std::int64_t id = 0; id < points; ++id) {
        if (next_land != model.land.ids.end() && *next_land == id) {
          stored.expect(id, as_float(value_at(field.first_plane + layer, id)), tolerance);
          ++next_land;
        } else {
          stored.expect(id, as_float(missing));
        }
      }
    }
  };
  share_fields(bench, model, path, check, is_split);
}

void check_alike(const Bench& bench, const Model& model, const std::string& path,
                 const std::string& other, double tolerance) {
  std::optional<SerialFile> theirs;
  bench.comm().together([&] { theirs.emplace(other); });
  share_fields(bench, model, path, [&](const SerialFile& file, const Field& field) {
    const Variable& variable =
        theirs->schema().variables()[theirs->schema().variable_id(field.name)];
    const std::int64_t count = theirs->schema().values(variable);
    const auto expected = theirs->read_doubles(variable, 0, count, as_float(missing));
    Stored stored(file, field, count / field.layers);
    stored.load(0, count);
    for (std::int64_t i = 0; i < count; ++i) stored.expect(i, expected[i], tolerance);
  });
}

void check_sites(const Bench& bench, const Model& model, const std::string& path,
                 std::span<const std::int64_t> ids) {
  const std::int64_t sites = std::ssize(ids);
  share_fields(bench, model, path, [&](const SerialFile& file, const Field& field) {
    Stored stored(file, field, sites);
    for (std::int64_t layer = 0; layer < field.layers; ++layer) {
      stored.load(layer * sites, sites);
      for (std::int64_t site = 0; site < sites; ++site) {
        stored.expect(site, as_float(value_at(field.first_plane + layer, ids[site])));
      }
    }
  });
}

void check_means(const Bench& bench, const Model& model, const Fields& fields,
                 const std::string& path, const std::vector<std::vector<double>>& means,
                 double tolerance) {
  const std::int64_t points = model.land.grid_points();
  const Points& cells = model.levels[Level::gridcell];
  bench.comm().together([&] {
    const SerialFile file(path);
    for (std::size_t f = 0; f < fields.size(); ++f) {
      Stored stored(file, fields[f], points);
      for (std::int64_t layer = 0; layer < fields[f].layers; ++layer) {
        stored.load(layer * points, points);
        for (std::int64_t cell = 0; cell < cells.size(); ++cell) {
          stored.expect(cells.key[cell], means[f][layer * cells.size() + cell], tolerance);
        }
      }
    }
  });
}

void check_totals(const Bench& bench, const Model& model, const std::string& path,
                  const std::vector<std::vector<double>>& totals, double tolerance) {
  share_fields(bench, model, path, [&](const SerialFile& file, const Field& field) {
    Stored stored(file, field, 1);
    stored.load(0, field.layers);
    for (std::int64_t layer = 0; layer < field.layers; ++layer) {
      stored.expect(layer, totals[&field - model.fields.data()][layer], tolerance);
    }
  });
}

void check_state(const Bench& bench, const Model& model, const std::string& path) {
  share_fields(bench, model, path, [&](const SerialFile& file, const Field& field) {
    const std::int64_t points = model.points_of(field).total;
    Stored stored(file, field, points);
    stored.load(0, points * field.layers);
    for (std::int64_t point = 0; point < points; ++point) {
      for (std::int64_t layer = 0; layer < field.layers; ++layer) {
        stored.expect(point * field.layers + layer, value_at(field.first_plane + layer, point));
      }
    }
  });
}

}  // namespace landio::bench
