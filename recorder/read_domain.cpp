#include "recorder/read_domain.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "core/errors.hpp"
#include "decomp/layout.hpp"
#include "pio_bridge/serial/domain_file.hpp"

namespace landio {
namespace {

constexpr std::size_t least_cells_per_message = 1 << 15;

// The places in memory of the owned cells, in the order in which the file yields them.
std::vector<std::size_t> places_in_file_order(const std::vector<std::int64_t>& owned,
                                              std::int64_t land_cells) {
  for (const std::int64_t cell : owned) {
    if (cell < 0 || cell >= land_cells) {
      fail(ErrorKind::internal, "cell {} was dealt from only {} land cells", cell, land_cells);
    }
  }
  std::vector<std::size_t> places(owned.size());
  std::iota(places.begin(), places.end(), 0);
  std::sort(places.begin(), places.end(), [&](auto a, auto b) { return owned[a] < owned[b]; });
  return places;
}

void make_room(Domain& domain, std::size_t cells) {
  domain.ids.resize(cells);
  domain.area.resize(domain.has_area ? cells : 0);
  domain.frac.resize(cells);
  domain.cell_lat.resize(cells);
  domain.cell_lon.resize(cells);
}

void keep_cell(Domain& domain, std::size_t place, const LandCell& cell) {
  domain.ids[place] = cell.id;
  if (domain.has_area) domain.area[place] = cell.area;
  domain.frac[place] = cell.frac;
  domain.cell_lat[place] = cell.lat;
  domain.cell_lon[place] = cell.lon;
}

std::vector<LandCell> next_land_cells(const DomainFile& file, std::int64_t& block) {
  std::vector<LandCell> cells;
  while (cells.size() < least_cells_per_message && block < file.blocks()) {
    const auto more = file.land_in(block++);
    cells.insert(cells.end(), more.begin(), more.end());
  }
  if (cells.empty()) fail(ErrorKind::io, "the domain file changed while it was read; run again");
  return cells;
}

// Each rank keeps an equal run of the points. A mesh with gaps is of no use, and none is kept.
void read_mesh(const Communicator& comm, const DomainFile* file, std::int64_t corners,
               Domain& domain) {
  const std::int64_t size = domain.unstructured_size;
  const std::int64_t share = (size + comm.size() - 1) / comm.size();
  const std::int64_t width = 2 + 2 * corners;
  for (std::int64_t id = 0, block = 0; id < size; ++block) {
    const auto rows = comm.values_from_root<double>([&] { return file->mesh_in(block); });
    if (rows.empty()) {
      domain.mesh_ids.clear();
      domain.mesh_lat = domain.mesh_lon = domain.corner_lat = domain.corner_lon = {};
      return;
    }
    comm.together([&] {
      for (auto row = rows.begin(); row != rows.end(); row += width, ++id) {
        if (id / share != comm.rank()) continue;
        domain.mesh_ids.push_back(id);
        domain.mesh_lat.push_back(row[0]);
        domain.mesh_lon.push_back(row[1]);
        domain.corner_lat.insert(domain.corner_lat.end(), row + 2, row + 2 + corners);
        domain.corner_lon.insert(domain.corner_lon.end(), row + 2 + corners, row + width);
      }
    });
  }
}

}  // namespace

Grid Domain::grid() const {
  return {.lat = lat,
          .lon = lon,
          .ids = ids,
          .area = has_area ? Array(area) : Array(),
          .unstructured_size = unstructured_size,
          .mesh_ids = mesh_ids,
          .mesh_lat = mesh_lat,
          .mesh_lon = mesh_lon,
          .corner_lat = corner_lat,
          .corner_lon = corner_lon,
          .landfrac = has_frac ? Array(frac) : Array()};
}

std::vector<std::int64_t> deal_cells(const Settings& settings, const Communicator& comm,
                                     std::int64_t land_cells) {
  if (land_cells <= 0) return {};
  if (settings.decomposition == Decomposition::block)
    return block_cells(land_cells, comm.size(), comm.rank());
  return round_robin_cells(land_cells, {comm.size(), settings.clump_pproc}, settings.nsegspc,
                           comm.rank());
}

Domain read_domain(const Communicator& comm, const std::string& path,
                   const std::function<std::vector<std::int64_t>(std::int64_t land_cells)>& deal) {
  std::unique_ptr<const DomainFile> file;
  const auto sizes = comm.values_from_root<std::int64_t>([&] {
    file = std::make_unique<const DomainFile>(path);
    return std::vector<std::int64_t>{file->land_cells(), file->structured() ? 0 : file->points(),
                                     file->has_area() ? 1 : 0, file->corners(),
                                     file->has_frac() ? 1 : 0};
  });
  const std::int64_t land_cells = sizes[0];
  Domain domain;
  domain.unstructured_size = sizes[1];
  domain.has_area = sizes[2] != 0;
  domain.has_frac = sizes[4] != 0;
  domain.lat = comm.values_from_root<double>([&] { return file->lat_axis(); });
  domain.lon = comm.values_from_root<double>([&] { return file->lon_axis(); });

  std::vector<std::int64_t> owned;
  std::vector<std::size_t> places;
  comm.together([&] {
    owned = deal(land_cells);
    places = places_in_file_order(owned, land_cells);
    make_room(domain, owned.size());
  });

  auto place = places.begin();
  std::int64_t block = 0;
  for (std::int64_t first = 0; first < land_cells;) {
    const auto cells =
        comm.values_from_root<LandCell>([&] { return next_land_cells(*file, block); });
    for (; place != places.end() && owned[*place] < first + std::ssize(cells); ++place) {
      keep_cell(domain, *place, cells[owned[*place] - first]);
    }
    first += std::ssize(cells);
  }
  if (domain.unstructured_size > 0) {
    domain.lat = domain.cell_lat;
    domain.lon = domain.cell_lon;
    if (sizes[3] > 0) read_mesh(comm, file.get(), sizes[3], domain);
  }
  return domain;
}

}  // namespace landio
