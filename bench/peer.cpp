#include "bench/peer.hpp"

#include <pio.h>

#include "bench/checks.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio::bench {
namespace {

// PIO and SCORPIO differ in how they turn a status into words.
void check_pio(int status) {
  if (status != PIO_NOERR) fail(ErrorKind::io, "PIO failed with status {}", status);
}

void put_text(int file, int variable, const char* name, const std::string& text) {
  if (text.empty()) return;
  check_pio(PIOc_put_att_text(file, variable, name, std::ssize(text), text.c_str()));
}

// PIO refuses a null array even of no elements.
template <class T>
T* address_of(std::vector<T>& values) {
  values.reserve(1);
  return values.data();
}

class PeerWrite : public Contender {
 public:
  PeerWrite(const Bench& bench, Model& model, Role role, const Choice& choice)
      : bench_(bench),
        model_(model),
        role_(role),
        folder_(bench),
        path_(path_in(folder_.path(), "peer.nc")),
        peer_(bench, model, role, choice) {}

  double run() override {
    return bench_.seconds_in([&] { peer_.write(path_); });
  }

  void check(Report& /*details*/) override {
    if (role_ == Role::history) {
      check_record(bench_, model_, path_);
    } else {
      check_state(bench_, model_, path_);
    }
  }

  void clean() override { folder_.clear(); }

 private:
  const Bench& bench_;
  const Model& model_;
  Role role_;
  Folder folder_;
  std::string path_;
  Peer peer_;
};

}  // namespace

std::vector<Knob> Peer::knobs(const Bench& bench) {
  Knob tasks{"io_tasks", {std::to_string(bench.comm().size())}};
  if (bench.comm().size() > 1) tasks.values.emplace_back("1");
  return {{"rearranger", {"box", "subset"}},
          tasks,
          {"buffer_size_limit", {"10485760", "1048576", "67108864"}},
          {"collective_buffering", {"default", "off"}}};
}

Peer::Peer(const Bench& bench, Model& model, Role role, const Choice& choice)
    : model_(model),
      role_(role),
      rearranger_(choice.at("rearranger") == "box" ? PIO_REARR_BOX : PIO_REARR_SUBSET),
      buffer_limit_(std::stoll(choice.at("buffer_size_limit"))) {
  const int tasks = std::stoi(choice.at("io_tasks"));
  check_pio(PIOc_Init_Intracomm(bench.comm().handle(), tasks, 1, 0, rearranger_, &system_));
  if (choice.at("collective_buffering") == "off") {
    check_pio(PIOc_set_hint(system_, "romio_cb_write", "disable"));
    check_pio(PIOc_set_hint(system_, "romio_cb_read", "disable"));
    check_pio(PIOc_set_hint(system_, "collective_buffering", "false"));
  }
  for (const Field& field : model.fields) decomposition_of(field);
  if (role == Role::state) return;
  for (const std::vector<double>& values : model.values) {
    floats_.emplace_back(values.begin(), values.end());
  }
}

Peer::~Peer() {
  for (const auto& [shape, decomposition] : decompositions_) {
    PIOc_freedecomp(system_, decomposition.id);
  }
  PIOc_finalize(system_);
}

const Peer::Decomposition& Peer::decomposition_of(const Field& field) {
  Decomposition& result = decompositions_[{field.level, field.axis}];
  if (result.id >= 0) return result;

  const Points& points = model_.points_of(field);
  const Land& land = model_.land;
  const bool history = role_ == Role::history;
  auto& dimensions = result.dimensions;
  if (!history) dimensions.emplace_back(name_of(field.level), points.total);
  if (!field.axis.empty()) dimensions.emplace_back(field.axis, field.layers);
  if (history) {
    dimensions.emplace_back("lat", land.lat.size());
    dimensions.emplace_back("lon", land.lon.size());
  }
  std::vector<int> lengths;
  for (const auto& [name, length] : dimensions) lengths.push_back(length);

  std::vector<PIO_Offset> places;
  for (std::int64_t layer = 0; layer < field.layers; ++layer) {
    for (const std::int64_t key : points.key) {
      places.push_back(1 +
                       (history ? layer * land.grid_points() + key : key * field.layers + layer));
    }
  }
  check_pio(PIOc_InitDecomp(system_, history ? PIO_FLOAT : PIO_DOUBLE,
                            static_cast<int>(lengths.size()), lengths.data(),
                            static_cast<int>(places.size()), address_of(places), &result.id,
                            &rearranger_, nullptr, nullptr));
  return result;
}

// Ids are kept here, so that the peer pays for none of the inquiries that ELM makes.
std::vector<int> Peer::define(int file) {
  const bool history = role_ == Role::history;
  const int type = history ? PIO_FLOAT : PIO_DOUBLE;
  std::map<std::string, int> dimension_ids;
  const auto dimension_id = [&](const std::string& name, PIO_Offset length) {
    const auto [place, is_new] = dimension_ids.try_emplace(name);
    if (is_new) check_pio(PIOc_def_dim(file, name.c_str(), length, &place->second));
    return place->second;
  };

  std::vector<int> variables;
  for (const Field& field : model_.fields) {
    std::vector<int> ids;
    if (history) ids.push_back(dimension_id("time", PIO_UNLIMITED));
    for (const auto& [name, length] : decomposition_of(field).dimensions) {
      ids.push_back(dimension_id(name, length));
    }
    int& variable = variables.emplace_back();
    check_pio(PIOc_def_var(file, field.name.c_str(), type, static_cast<int>(ids.size()), ids.data(),
                           &variable));
    put_text(file, variable, "long_name", field.long_name);
    put_text(file, variable, "units", field.units);
    if (history) put_text(file, variable, "cell_methods", "time: mean");
    check_pio(PIOc_put_att_double(file, variable, "_FillValue", type, 1, &missing));
    check_pio(PIOc_put_att_double(file, variable, "missing_value", type, 1, &missing));
  }
  check_pio(PIOc_enddef(file));
  return variables;
}

void Peer::write(const std::string& path) {
  PIOc_set_buffer_size_limit(buffer_limit_);
  int file = -1;
  int format = PIO_IOTYPE_PNETCDF;
  check_pio(PIOc_createfile(system_, &file, &format, path.c_str(), PIO_CLOBBER | PIO_64BIT_DATA));
  const std::vector<int> variables = define(file);
  auto float_fill = static_cast<float>(missing);
  for (std::size_t f = 0; f < variables.size(); ++f) {
    const int layout = decomposition_of(model_.fields[f]).id;
    const PIO_Offset count = std::ssize(model_.values[f]);
    if (role_ == Role::history) {
      check_pio(PIOc_setframe(file, variables[f], 0));
      check_pio(PIOc_write_darray(file, variables[f], layout, count, address_of(floats_[f]),
                                  &float_fill));
    } else {
      check_pio(PIOc_write_darray(file, variables[f], layout, count, address_of(model_.values[f]),
                                  nullptr));
    }
  }
  check_pio(PIOc_closefile(file));
}

void Peer::read(const std::string& path) {
  PIOc_set_buffer_size_limit(buffer_limit_);
  int file = -1;
  int format = PIO_IOTYPE_PNETCDF;
  check_pio(PIOc_openfile(system_, &file, &format, path.c_str(), PIO_NOWRITE));
  for (std::size_t f = 0; f < model_.fields.size(); ++f) {
    int variable = -1;
    check_pio(PIOc_inq_varid(file, model_.fields[f].name.c_str(), &variable));
    check_pio(PIOc_read_darray(file, variable, decomposition_of(model_.fields[f]).id,
                               std::ssize(model_.values[f]), address_of(model_.values[f])));
  }
  check_pio(PIOc_closefile(file));
}

Entry peer_write(const Bench& bench, Model& model, Model& trial, Role role) {
  return {peer_name,
          [&, role](const Choice& choice, Size size) {
            return std::make_unique<PeerWrite>(bench, size == Size::full ? model : trial, role,
                                               choice);
          },
          Peer::knobs(bench)};
}

}  // namespace landio::bench
