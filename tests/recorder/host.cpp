#include "tests/recorder/host.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>
#include <numeric>
#include <random>

#include "tests/support/ranks.hpp"

namespace landio::test {
namespace {

constexpr double garbage = std::numeric_limits<double>::signaling_NaN();
constexpr int garbage_int = 1 << 30;

template <class T>
void store(char* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

template <class T>
double load(const char* from, T missing_value) {
  T value{};
  std::memcpy(&value, from, sizeof value);
  return value == missing_value ? missing : static_cast<double>(value);
}

std::vector<int> owned_cells(const Model& model, MPI_Comm comm, const Recorder& io, Layout layout) {
  if (layout == Layout::dealt) {
    const auto cells = io.deal_cells(model.shape.cells);
    return {cells.begin(), cells.end()};
  }
  const int ranks = ranks_in(comm);
  const int skipped = layout == Layout::root_empty && ranks > 1 ? 1 : 0;
  std::mt19937_64 random(model.shape.seed + ranks);
  std::vector<int> cells(model.shape.cells);
  std::iota(cells.begin(), cells.end(), 0);
  std::shuffle(cells.begin(), cells.end(), random);
  std::erase_if(cells, [&](int) {
    return skipped + static_cast<int>(random() % (ranks - skipped)) != rank_in(comm);
  });
  return cells;
}

}  // namespace

Buffer::Buffer(const Quantity& quantity, std::size_t points)
    : quantity_(quantity),
      points_(static_cast<std::ptrdiff_t>(points)),
      width_(quantity.type == Type::float64 || quantity.type == Type::int64 ? 8 : 4),
      layer_stride_(points_) {
  const std::ptrdiff_t planes = quantity.planes();
  if (quantity.storage == Storage::interleaved) {
    point_stride_ = planes;
    layer_stride_ = 1;
  } else if (quantity.storage == Storage::padded) {
    origin_ = 1;
    point_stride_ = 3;
    layer_stride_ = 3 * points_ + 5;
  } else if (quantity.storage == Storage::reversed) {
    origin_ = std::max<std::ptrdiff_t>(points_ * planes - 1, 0);
    point_stride_ = -1;
    layer_stride_ = -points_;
  }
  // No longer than needed, so that a sanitizer sees any access past the end.
  if (points_ > 0) {
    bytes_.resize(
        std::max(offset(0, 0), offset(static_cast<int>(points_) - 1, quantity.planes() - 1)) +
        width_);
  }
  spoil();
}

std::size_t Buffer::offset(int point, int layer) const {
  return (origin_ + point * point_stride_ + layer * layer_stride_) * width_;
}

Array Buffer::view(Recorder& io) {
  void* first = bytes_.empty() ? nullptr : &bytes_[offset(0, 0)];
  const Array values(first, quantity_.type, points_, point_stride_ * width_);
  if (quantity_.layers == 0) return values;
  return values.along(io.add_axis(quantity_.axis(), quantity_.layers), layer_stride_ * width_);
}

void Buffer::spoil() {
  for (std::size_t at = 0; at < bytes_.size(); at += width_) {
    if (width_ == 8) {
      store(&bytes_[at], garbage);
    } else {
      store(&bytes_[at], std::numeric_limits<float>::signaling_NaN());
    }
  }
}

void Buffer::set(int point, int layer, double value) {
  char* to = &bytes_[offset(point, layer)];
  if (quantity_.type == Type::float64) return store(to, value);
  if (quantity_.type == Type::float32) return store(to, static_cast<float>(value));
  const std::int32_t whole = value == missing ? missing_int : static_cast<std::int32_t>(value);
  return width_ == 8 ? store(to, std::int64_t{whole}) : store(to, whole);
}

double Buffer::get(int point, int layer) const {
  const char* from = &bytes_[offset(point, layer)];
  if (quantity_.type == Type::float64) return load(from, missing);
  if (quantity_.type == Type::float32) return load(from, static_cast<float>(missing));
  return width_ == 8 ? load(from, std::int64_t{missing_int}) : load(from, missing_int);
}

Host::Host(const Model& model, MPI_Comm comm, const Recorder& io, Layout layout)
    : model_(model), rank_(rank_in(comm)), first_index_(layout == Layout::dealt ? 0 : 1) {
  levels_[Level::gridcell].points = owned_cells(model, comm, io, layout);
  for (const Level level : model.shape.levels) scatter(level);
  column_scale_.resize(points(Level::column).size());
  for (const auto& field : model.fields) {
    fields_.emplace_back(field, points(field.level).size());
    layers_present_.emplace_back(points(field.level).size());
  }
  for (const auto& state : model.states) states_.emplace_back(state, points(state.level).size());
  advance_weights(io.nstep());
}

// All cells' first points, then all their second ones, and so on.
void Host::scatter(Level level) {
  const auto& all = model_.points[level];
  std::map<int, int> local_parent;
  for (const int parent : points(model_.above(level))) {
    local_parent.emplace(parent, static_cast<int>(local_parent.size()) + first_index_);
  }
  std::map<int, int> seen_in_cell;
  std::multimap<int, int> by_place;
  for (int point = 0; point < std::ssize(all); ++point) {
    if (local_parent.contains(all[point].parent)) {
      by_place.emplace(seen_in_cell[all[point].cell]++, point);
    }
  }
  Points& mine = levels_[level];
  for (const auto& [place, point] : by_place) {
    mine.points.push_back(point);
    mine.parent.push_back(local_parent.at(all[point].parent));
    mine.type.push_back(all[point].type);
  }
  mine.active.resize(mine.points.size());
  mine.weight.resize(mine.points.size());
  mine.weight_in_cell.resize(mine.points.size());
}

void Host::describe_grid(Recorder& io) const {
  std::vector<std::int64_t> ids;
  std::vector<double> area;
  std::vector<double> cell_lat;
  std::vector<double> cell_lon;
  for (const int cell : points(Level::gridcell)) {
    ids.push_back(model_.ids[cell] + first_index_);
    area.push_back(Model::area(cell));
    cell_lat.push_back(model_.cell_lat(cell));
    cell_lon.push_back(model_.cell_lon(cell));
  }
  Grid grid{
      .lat = model_.lat, .lon = model_.lon, .ids = ids, .area = area, .first_index = first_index_};
  if (model_.shape.unstructured) {
    grid.lat = cell_lat;
    grid.lon = cell_lon;
    grid.unstructured_size = std::ssize(model_.lat) * std::ssize(model_.lon);
  }
  io.set_grid(grid);
}

void Host::describe(Recorder& io) {
  describe_grid(io);
  for (const Level level : model_.shape.levels) {
    const Points& mine = levels_[level];
    const bool given = model_.shape.weight_in_cell && level == Level::column;
    io.add_level(level, {.parent = mine.parent,
                         .weight = mine.weight,
                         .type = mine.type,
                         .active = logicals(mine.active),
                         .weight_in_cell = given ? Array(mine.weight_in_cell) : Array(),
                         .first_index = first_index_});
  }
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const Quantity& field = model_.fields[i];
    io.add_field(
        field.name, field.level, fields_[i].view(io),
        {.units = "K",
         .long_name = "the field " + field.name,
         .avgflag = field.flag,
         .landunit_mask = field.mask,
         .column_scale = field.scaled ? Array(column_scale_) : Array(),
         .layers_present = field.present != Present::all ? Array(layers_present_[i]) : Array(),
         .absent_as_zero = field.absent_as_zero});
  }
  for (std::size_t i = 0; i < states_.size(); ++i) {
    io.add_state(model_.states[i].name, model_.states[i].level, states_[i].view(io));
  }
}

void Host::advance_weights(std::int64_t step) {
  for (const Level level : model_.shape.levels) {
    Points& mine = levels_[level];
    for (std::size_t i = 0; i < mine.points.size(); ++i) {
      const int point = mine.points[i];
      const bool active = model_.active(level, point, step);
      mine.active[i] = model_.flagged_active(level, point, step) ? 1 : 0;
      mine.weight[i] = active ? model_.weight(level, point, step) : garbage;
      mine.weight_in_cell[i] =
          active ? model_.weight_in(Level::gridcell, level, point, step) : garbage;
      if (level == Level::column) {
        column_scale_[i] = active ? model_.column_scale(point, step) : garbage;
      }
    }
  }
}

void Host::advance_field(std::size_t index, std::int64_t step) {
  const Quantity& field = model_.fields[index];
  const auto& mine = points(field.level);
  fields_[index].spoil();
  for (int i = 0; i < std::ssize(mine); ++i) {
    layers_present_[index][i] = garbage_int;
    if (!model_.active(field.level, mine[i], step)) continue;
    const int present = model_.layers_present(field, mine[i], step);
    const bool last = field.present == Present::last;
    layers_present_[index][i] = last ? -present : present;
    for (int n = 0; n < present; ++n) {
      const int layer = last ? field.layers - 1 - n : n;
      fields_[index].set(i, layer, model_.value(field, mine[i], layer, step));
    }
  }
}

void Host::advance(std::int64_t step) {
  advance_weights(step);
  for (std::size_t index = 0; index < fields_.size(); ++index) advance_field(index, step);
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Quantity& state = model_.states[index];
    const auto& mine = points(state.level);
    for (int i = 0; i < std::ssize(mine); ++i) {
      for (int layer = 0; layer < state.planes(); ++layer) {
        states_[index].set(i, layer, model_.value(state, mine[i], layer, step));
      }
    }
  }
}

bool Host::has_state_of(std::int64_t step) const {
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Quantity& state = model_.states[index];
    const auto& mine = points(state.level);
    for (int i = 0; i < std::ssize(mine); ++i) {
      for (int layer = 0; layer < state.planes(); ++layer) {
        if (states_[index].get(i, layer) != model_.value(state, mine[i], layer, step)) return false;
      }
    }
  }
  return true;
}

void Host::plant(std::size_t field, int point, double value) {
  const auto& mine = points(model_.fields.at(field).level);
  const auto found = std::find(mine.begin(), mine.end(), point);
  if (found != mine.end()) fields_[field].set(static_cast<int>(found - mine.begin()), 0, value);
}

}  // namespace landio::test
