// replay_host plays back a world that world.py wrote, as one job for each four arguments:
//   world configuration ranks last_step
// A job takes the first `ranks` ranks. If those are more than two, the first has no cell.
#include <mpi.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iostream>
#include <landio/landio.hpp>
#include <span>

#include "tests/support/ranks.hpp"

namespace {

using landio::Level;

constexpr std::array levels{Level::gridcell, Level::landunit, Level::column, Level::pft};

struct Field {
  const char* name;
  std::size_t level;
  bool has_layers = false;
  const char* mask = "unity";
};

// In the order of world.py.
constexpr std::array<Field, 7> fields{{{"AIR", 0},
                                       {"SOIL", 2},
                                       {"LAKE", 2, false, "2"},
                                       {"SNOW", 2, true},
                                       {"LEAF", 3},
                                       {"STEM", 3},
                                       {"ROOT", 3, true}}};

// Lists of doubles, each after its length.
class WorldFile {
 public:
  explicit WorldFile(const std::string& path) : file_(path, std::ios::binary) {
    file_.exceptions(std::ios::failbit);
  }

  std::vector<double> next() {
    double length = 0;
    file_.read(reinterpret_cast<char*>(&length), sizeof(length));
    std::vector<double> values(static_cast<std::size_t>(length));
    file_.read(reinterpret_cast<char*>(values.data()), std::ssize(values) * 8);
    return values;
  }

  // The next list is [point][width]. Keeps the rows of `points`, in place.
  template <class T>
  void next_into(std::vector<T>& own, const std::vector<std::size_t>& points,
                 std::size_t width = 1) {
    const std::vector<double> all = next();
    own.resize(points.size() * width);
    for (std::size_t i = 0; i < own.size(); ++i) {
      own[i] = static_cast<T>(all.at(points[i / width] * width + i % width));
    }
  }

 private:
  std::ifstream file_;
};

struct OwnPoints {
  std::vector<std::size_t> in_world;
  std::vector<int> parent;
  std::vector<int> type;
  std::vector<int> active;
  std::vector<double> weight;
};

class Job {
 public:
  Job(MPI_Comm comm, const std::string& world, const std::string& config)
      : world_(world), io_(comm, landio::Config::from_file(config), read_clock()) {
    describe_grid(comm);
    for (std::size_t level = 1; level < levels.size(); ++level) describe_level(level);
    const std::vector<double> depths = world_.next();
    const std::vector<double> bounds = world_.next();
    const landio::Axis axis = io_.add_axis("lev", depths, {.bounds = bounds});
    layers_ = depths.size();
    read_step();
    for (std::size_t f = 0; f < fields.size(); ++f) {
      const landio::Array values(values_.at(f));
      io_.add_field(fields.at(f).name, levels.at(fields.at(f).level),
                    fields.at(f).has_layers ? interleaved(values, axis) : values,
                    {.landunit_mask = fields.at(f).mask});
    }
  }

  void run_to(std::int64_t last_step) {
    io_.start();
    for (std::int64_t step = 1; step <= last_step; ++step) {
      if (step > 1) read_step();
      if (step > io_.nstep()) io_.step(step);
    }
    io_.close();
  }

 private:
  landio::Clock read_clock() {
    const std::vector<double> seconds = world_.next();
    return {.start = {2000, 1, 1, static_cast<int>(seconds.at(0))},
            .dt = std::chrono::seconds(static_cast<int>(seconds.at(1)))};
  }

  void describe_grid(MPI_Comm comm) {
    const int idle = landio::test::ranks_in(comm) > 2 ? 1 : 0;
    const int owners = landio::test::ranks_in(comm) - idle;
    const std::vector<double> lat = world_.next();
    const std::vector<double> lon = world_.next();
    std::vector<int> ids;
    const std::vector<double> all = world_.next();
    for (int cell = 0; cell < std::ssize(all); ++cell) {
      if (cell % owners + idle != landio::test::rank_in(comm)) continue;
      points_[0].in_world.push_back(cell);
      ids.push_back(static_cast<int>(all[cell]));
    }
    std::vector<double> area;
    std::vector<double> landfrac;
    world_.next_into(area, points_[0].in_world);
    world_.next_into(landfrac, points_[0].in_world);
    io_.set_grid({.lat = lat, .lon = lon, .ids = ids, .area = area, .landfrac = landfrac});
  }

  void describe_level(std::size_t level) {
    OwnPoints& own = points_.at(level);
    const std::vector<std::size_t>& above = points_.at(level - 1).in_world;
    const std::vector<double> parents = world_.next();
    for (std::size_t point = 0; point < parents.size(); ++point) {
      const auto found = std::ranges::find(above, static_cast<std::size_t>(parents[point]));
      if (found == above.end()) continue;
      own.in_world.push_back(point);
      own.parent.push_back(static_cast<int>(found - above.begin()));
    }
    world_.next_into(own.type, own.in_world);
    own.weight.resize(own.parent.size());
    own.active.resize(own.parent.size());
    io_.add_level(
        levels.at(level),
        {.parent = own.parent, .weight = own.weight, .type = own.type, .active = own.active});
  }

  void read_step() {
    for (OwnPoints& own : std::span(points_).subspan(1)) {
      world_.next_into(own.weight, own.in_world);
      world_.next_into(own.active, own.in_world);
    }
    for (std::size_t f = 0; f < fields.size(); ++f) {
      world_.next_into(values_.at(f), points_.at(fields.at(f).level).in_world,
                       fields.at(f).has_layers ? layers_ : 1);
    }
  }

  WorldFile world_;
  std::array<OwnPoints, levels.size()> points_;
  std::array<std::vector<double>, fields.size()> values_;
  std::size_t layers_ = 0;
  landio::Recorder io_;
};

// Returns whether the job ended well on this rank.
bool run_job(std::span<char*, 4> words) {
  const int rank = landio::test::rank_in(MPI_COMM_WORLD);
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank < std::stoi(words[2]) ? 0 : MPI_UNDEFINED, rank, &comm);
  if (comm == MPI_COMM_NULL) return true;
  bool is_well = true;
  try {
    Job(comm, words[0], words[1]).run_to(std::stoi(words[3]));
  } catch (const landio::Error& error) {
    if (rank == 0) std::cerr << error.what() << '\n';
    is_well = false;
  }
  MPI_Comm_free(&comm);
  return is_well;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool is_well = true;
  for (auto words = std::span(argv, argc).subspan(1); words.size() >= 4; words = words.subspan(4)) {
    is_well = run_job(words.first<4>()) && is_well;
    landio::test::wait_for_world();
  }
  MPI_Finalize();
  return is_well ? 0 : 1;
}
