// release_host LAST_STEP: seven land cells with every level, on a grid of 3 x 4, configured by
// land.yaml. It ends by saving its state as state.nc. The stored files hold this model's values, so
// its arithmetic must stay. That needs no maths library, and gives the same bits everywhere.
#include <array>
#include <deque>
#include <iostream>
#include <landio/landio.hpp>
#include <string>
#include <utility>
#include <vector>

namespace {

using landio::Level;
using Values = std::vector<double>;

constexpr int soil_layers = 3;
constexpr int snow_layers = 3;
constexpr int pools = 2;

int draw(int key, std::int64_t stream, int choices) {
  const std::int64_t x = (key * 7919LL + stream * 104729) % 65521;
  return static_cast<int>((x * x + 17) % 65521 % choices);
}

// Sevenths fill the mantissa, so that another order of operations shows.
double noise(int key, std::int64_t stream) {
  return draw(key, stream, 1000) / 7.0;
}

double noise_with_gaps(int key, std::int64_t stream) {
  return draw(key, stream + 1, 6) == 0 ? landio::missing : noise(key, stream);
}

// A point's key names it on any layout.
struct Points {
  std::vector<int> key, parent, type, siblings;
  Values weight;
  std::vector<char> active;

  [[nodiscard]] std::size_t size() const { return key.size(); }

  // All first children come before all second ones, so that a cell's points are scattered.
  [[nodiscard]] Points children(int types) const {
    Points made;
    for (int child = 0; child < 2; ++child) {
      for (std::size_t p = 0; p < size(); ++p) {
        const int count = 1 + draw(key[p], 5, 2);
        if (child >= count) continue;
        made.key.push_back(key[p] * 3 + child + 100);
        made.parent.push_back(static_cast<int>(p));
        made.type.push_back(1 + draw(made.key.back(), 2, types));
        made.siblings.push_back(count);
      }
    }
    made.weight.resize(made.size());
    made.active.resize(made.size());
    return made;
  }

  void change_land_use(std::int64_t era) {
    for (std::size_t p = 0; p < size(); ++p) {
      weight[p] = (4 + draw(key[p], 10 + era, 8)) / 11.0 / siblings[p];
      active[p] = static_cast<char>(draw(key[p], 20 + era, 16) != 0);
    }
  }

  [[nodiscard]] landio::Subgrid subgrid() const {
    return {.parent = parent, .weight = weight, .type = type, .active = landio::logicals(active)};
  }
};

struct Patch {
  double leaf = 0;
  float height = 0;
  bool burnt = false;
};

class Model {
 public:
  explicit Model(landio::Recorder& io) {
    const std::array<std::int64_t, 7> land{0, 1, 3, 4, 6, 7, 10};
    for (const std::int64_t cell : io.deal_cells(land.size())) {
      ids_.push_back(land.at(cell) + 1);
      cells_.key.push_back(static_cast<int>(ids_.back()));
      area_.push_back(1000 + noise(cells_.key.back(), 3));
      landfrac_.push_back((1 + draw(cells_.key.back(), 4, 7)) / 7.0);
    }
    topounits_ = cells_.children(1);
    landunits_ = topounits_.children(12);
    columns_ = landunits_.children(3);
    pfts_ = columns_.children(16);
    rain_.resize(cells_.size());
    frost_days_.resize(cells_.size());
    seed_.resize(cells_.size());
    water_.resize(cells_.size());
    cohorts_.resize(columns_.size());
    scale_.resize(columns_.size());
    snl_.resize(columns_.size());
    thawed_.resize(columns_.size());
    t_soil_.resize(columns_.size() * soil_layers, 280);
    carbon_.resize(columns_.size() * soil_layers * pools, 1);
    patches_.resize(pfts_.size() + 1);  // One more, so that a rank without pfts has an address.
    describe_land(io);
    describe_fields(io);
    describe_state(io);
    set_surface(0);
  }

  void get(landio::Recorder& io) {
    io.get("WATER", Level::gridcell, water_);
    io.get_counts("cohort", Level::column, cohorts_);
    std::size_t items = 0;
    for (const int count : cohorts_) items += count;
    dbh_.resize(items);
    io.get_items("dbh", "cohort", dbh_);
  }

  void put(landio::Recorder& io) const {
    io.put("WATER", Level::gridcell, water_, {.units = "mm", .long_name = "stored water"});
    io.put_counts("cohort", Level::column, cohorts_);
    io.put_items("dbh", "cohort", dbh_, {.units = "cm"});
  }

  // State builds on the step before, so that any that is restored wrongly shows in later files.
  void advance(std::int64_t step) {
    set_surface(step);
    co2_ += 1 / 7.0;
    for (std::size_t g = 0; g < cells_.size(); ++g) {
      seed_[g] = seed_[g] / 2 + cells_.key[g] + static_cast<int>(step);
      water_[g] += noise(cells_.key[g], step);
      rain_[g] = static_cast<float>(water_[g] / co2_);
      frost_days_[g] = step % 5 == 0 ? landio::missing_int : seed_[g];
    }
    Values grown;
    auto dbh = dbh_.begin();
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      const int key = columns_.key[c];
      for (int j = 0; j < soil_layers; ++j) {
        t_soil_[j * columns_.size() + c] += noise(key + j, step) / 100;
        for (int k = 0; k < pools; ++k) {
          carbon_[(c * soil_layers + j) * pools + k] += noise(key + j + 5 * k, step);
        }
      }
      for (int n = 0; n < cohorts_[c]; ++n) grown.push_back(*dbh++ + noise(key + n, step));
      if (draw(key, step, 30) != 0) continue;
      grown.push_back(1);
      ++cohorts_[c];
    }
    dbh_ = std::move(grown);
    for (std::size_t p = 0; p < pfts_.size(); ++p) {
      Patch& patch = patches_[p];
      patch.burnt = patch.burnt != (draw(pfts_.key[p], step, 9) == 0);
      patch.height += patch.burnt ? 0.1F : 0.3F;
      patch.leaf += noise(pfts_.key[p], step) * patch.height;
    }
  }

 private:
  struct Forcing {
    const Points* points;
    Values values;
  };

  // Values that are new at each step.
  landio::Array forcing(const Points& points, int layers = 1) {
    return forcings_.emplace_back(Forcing{&points, Values(points.size() * layers)}).values;
  }

  template <class T>
  landio::Array of_patches(T Patch::*member) {
    return {&(patches_.front().*member), std::ssize(pfts_.key), sizeof(Patch)};
  }

  void describe_land(landio::Recorder& io) {
    const Values lat{-40, 0, 40}, lon{0, 70, 190, 350}, depth{0.1, 0.5, 2}, edges{0, 0.2, 1, 3};
    io.set_grid({.lat = lat,
                 .lon = lon,
                 .ids = ids_,
                 .area = area_,
                 .first_index = 1,
                 .landfrac = landfrac_});
    io.add_level(Level::topounit, {.parent = topounits_.parent, .weight = topounits_.weight});
    io.add_level(Level::landunit, landunits_.subgrid());
    io.add_level(Level::column, columns_.subgrid());
    io.add_level(Level::pft, pfts_.subgrid());
    soil_ = io.add_axis(
        "levgrnd", depth,
        {.units = "m", .long_name = "soil levels", .positive = "down", .bounds = edges});
    pool_ = io.add_axis("pool", pools);
    io.set_attribute("source", "release_host");
    io.set_attribute("member", 7);
    io.set_attribute("tuning", 0.1);
  }

  void describe_fields(landio::Recorder& io) {
    const landio::Axis snow = io.add_axis("levsno", snow_layers);
    io.add_field("TSA", Level::pft, forcing(pfts_),
                 {.units = "K", .long_name = "2 m air", .standard_name = "air_temperature"});
    io.add_field("TBOT", Level::gridcell, forcing(cells_), {.units = "K", .default_on = false});
    io.add_field("FSDS", Level::topounit, forcing(topounits_), {.avgflag = "X"});
    io.add_field("FSH", Level::pft, forcing(pfts_), {.units = "W/m^2", .column_scale = scale_});
    io.add_field("TSOI", Level::column, landio::layered(t_soil_, soil_), {.units = "K"});
    io.add_field("SOILC", Level::column, carbon(), {.landunit_mask = "nonurb"});
    io.add_field("SNO_T", Level::column, landio::layered(forcing(columns_, snow_layers), snow),
                 {.layers_present = snl_});
    io.add_field("SNO_LIQ", Level::column, landio::layered(forcing(columns_, snow_layers), snow),
                 {.layers_present = snl_, .absent_as_zero = true});
    io.add_field("THAW", Level::column, landio::layered(t_soil_, soil_),
                 {.layers_present = thawed_});
    io.add_field("RAIN", Level::gridcell, rain_, {.units = "mm/s"});
    io.add_field("FROST", Level::gridcell, frost_days_);
    io.add_field("LEAFC", Level::pft, of_patches(&Patch::leaf));
    io.add_field("HTOP", Level::pft, of_patches(&Patch::height));
    const landio::Array ground = forcing(landunits_);
    for (const std::string mask : {"natveg", "veg", "ice", "nonurb", "lake", "veg_plus_lake"}) {
      io.add_field("TG_" + mask, Level::landunit, ground,
                   {.default_on = false, .landunit_mask = mask});
    }
    io.add_field("TG_listed", Level::landunit, ground,
                 {.default_on = false, .landunit_mask = "7 8 11"});
    io.add_constant("WATSAT", Level::column, landio::layered(forcing(columns_, soil_layers), soil_),
                    {.long_name = "porosity"});
    io.add_constant("BASIN", Level::gridcell, cells_.key);
  }

  void describe_state(landio::Recorder& io) {
    io.add_state("T_SOISNO", Level::column, landio::layered(t_soil_, soil_),
                 {.units = "K", .long_name = "soil temperature"});
    io.add_state("soilc", Level::column, carbon());
    io.add_state("seed", Level::gridcell, seed_);
    io.add_state("height", Level::pft, of_patches(&Patch::height));
    io.add_state("burnt", Level::pft, of_patches(&Patch::burnt));
    io.add_state("co2", Level::global, landio::scalar(co2_));
    io.add_state("leaf", Level::pft, of_patches(&Patch::leaf));
  }

  landio::Array carbon() { return landio::interleaved(landio::interleaved(carbon_, pool_), soil_); }

  void set_surface(std::int64_t step) {
    for (Points* level : {&topounits_, &landunits_, &columns_, &pfts_}) {
      level->change_land_use(step / 10);
    }
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      scale_[c] = 1 + draw(columns_.key[c], step / 2, 4) / 3.0;
      snl_[c] = -draw(columns_.key[c], 30 + step / 9, snow_layers + 1);
      thawed_[c] = draw(columns_.key[c], 40 + step / 9, soil_layers + 1);
    }
    std::int64_t stream = 1000 * step;
    for (auto& [points, values] : forcings_) {
      stream += 20;
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto layer = static_cast<std::int64_t>(i / points->size());
        values[i] = noise_with_gaps(points->key[i % points->size()], stream + 2 * layer);
      }
    }
  }

  Points cells_, topounits_, landunits_, columns_, pfts_;
  landio::Axis soil_, pool_;
  std::vector<std::int64_t> ids_;
  Values area_, landfrac_, water_, scale_, t_soil_, carbon_, dbh_;
  std::vector<float> rain_;
  std::vector<int> seed_, frost_days_, cohorts_, snl_, thawed_;
  std::vector<Patch> patches_;
  std::deque<Forcing> forcings_;
  double co2_ = 280;
};

void run(std::int64_t last_step) {
  landio::Recorder io(MPI_COMM_WORLD, landio::Config::from_file("land.yaml"),
                      {.calendar = landio::Calendar::gregorian,
                       .start = {2000, 2, 28},
                       .dt = std::chrono::hours(1),
                       .reference = landio::Date{1999, 12, 31, 43200}});
  Model model(io);
  io.start();
  model.get(io);
  if (io.nstep() == 0) io.step(0);
  for (std::int64_t step = io.nstep() + 1; step <= last_step; ++step) {
    model.advance(step);
    if (io.restart_due()) model.put(io);
    io.step(step);
  }
  model.put(io);
  io.write_restart("state.nc");
  io.close();
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int status = 0;
  try {
    run(std::stoi(argv[1]));
  } catch (const landio::Error& error) {
    std::cerr << error.what() << '\n';
    status = 1;
  }
  MPI_Finalize();
  return status;
}
