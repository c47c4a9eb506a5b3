#include <algorithm>
#include <memory>

#include "api/c_convert.hpp"
#include "api/c_handles.hpp"

namespace {

struct OwnedDomain : landio_domain {
  explicit OwnedDomain(landio::Domain from) : landio_domain{}, owner(std::move(from)) {
    unstructured_size = owner.unstructured_size;
    lat_size = std::ssize(owner.lat);
    lon_size = std::ssize(owner.lon);
    lat = owner.lat.data();
    lon = owner.lon.data();
    cells = std::ssize(owner.ids);
    ids = owner.ids.data();
    area = owner.has_area ? owner.area.data() : nullptr;
    frac = owner.frac.data();
    cell_lat = owner.cell_lat.data();
    cell_lon = owner.cell_lon.data();
    has_area = owner.has_area;
    mesh_points = std::ssize(owner.mesh_ids);
    corners = mesh_points > 0 ? std::ssize(owner.corner_lat) / mesh_points : 0;
    mesh_ids = owner.mesh_ids.data();
    mesh_lat = owner.mesh_lat.data();
    mesh_lon = owner.mesh_lon.data();
    corner_lat = owner.corner_lat.data();
    corner_lon = owner.corner_lon.data();
    has_frac = owner.has_frac;
  }

  landio::Domain owner;
};

}  // namespace

int64_t landio_deal_cells(landio_recorder* io, int64_t land_cells, int64_t* cells,
                          int64_t capacity) {
  return landio::c::asked(io, int64_t{0}, [&](const landio::Recorder& recorder) {
    const auto owned = recorder.deal_cells(land_cells);
    if (cells != nullptr)
      std::copy_n(owned.begin(), std::min<int64_t>(std::ssize(owned), capacity), cells);
    return std::ssize(owned);
  });
}

landio_status landio_read_domain(landio_recorder* io, const char* path, landio_domain** domain,
                                 landio_error** error) {
  if (domain != nullptr) *domain = nullptr;
  return landio::c::collectively(io, error, [&](const landio::Recorder& recorder) {
    auto read = recorder.read_domain(landio::c::text(path));
    std::unique_ptr<OwnedDomain> owned;
    landio::CAccess::session_of(*io).comm().together(
        [&] { owned = std::make_unique<OwnedDomain>(std::move(read)); });
    if (domain != nullptr) *domain = owned.release();
  });
}

void landio_domain_grid(const landio_domain* domain, landio_grid* grid) {
  if (domain == nullptr) return;
  landio_grid result{};
  result.lat = landio_const_array_of(domain->lat, LANDIO_FLOAT64, domain->lat_size);
  result.lon = landio_const_array_of(domain->lon, LANDIO_FLOAT64, domain->lon_size);
  result.ids = landio_const_array_of(domain->ids, LANDIO_INT64, domain->cells);
  if (domain->has_area) {
    result.area = landio_const_array_of(domain->area, LANDIO_FLOAT64, domain->cells);
  }
  if (domain->has_frac) {
    result.landfrac = landio_const_array_of(domain->frac, LANDIO_FLOAT64, domain->cells);
  }
  result.unstructured_size = domain->unstructured_size;
  const int64_t points = domain->mesh_points;
  result.mesh_ids = landio_const_array_of(domain->mesh_ids, LANDIO_INT64, points);
  result.mesh_lat = landio_const_array_of(domain->mesh_lat, LANDIO_FLOAT64, points);
  result.mesh_lon = landio_const_array_of(domain->mesh_lon, LANDIO_FLOAT64, points);
  result.corner_lat =
      landio_const_array_of(domain->corner_lat, LANDIO_FLOAT64, points * domain->corners);
  result.corner_lon =
      landio_const_array_of(domain->corner_lon, LANDIO_FLOAT64, points * domain->corners);
  // A bad struct_size is left as it is, for landio_set_grid to report.
  landio::attempt_alone([&] { landio::c::store(result, grid, "landio_grid"); });
}

void landio_domain_free(landio_domain* domain) {
  delete static_cast<OwnedDomain*>(domain);
}
