#include "recorder/read_domain.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "core/errors.hpp"
#include "decomp/layout.hpp"
#include "pio_bridge/serial/domain_file.hpp"

namespace landio {
namespace {

// The rows of a table that rank 0 reads, in equal runs of which each rank keeps one.
template <class T>
class SpreadTable {
 public:
  SpreadTable(const Communicator& comm, std::int64_t rows, std::int64_t values_per_row)
      : comm_(comm),
        rows_(rows),
        share_((rows + comm.size() - 1) / comm.size()),
        words_per_row_(values_per_row * std::int64_t{sizeof(T) / sizeof(std::int64_t)}) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(std::int64_t) == 0);
  }

  // Collective. `next` gives rank 0 the following rows. Returns false if it gives none.
  bool fill(const std::function<std::vector<T>()>& next) {
    for (std::int64_t done = 0; done < rows_;) {
      Communicator::ListsByRank mail;
      const std::int64_t end = comm_.values_from_root<std::int64_t>(
          [&] { return std::vector{address(recast<std::int64_t>(next()), done, mail)}; })[0];
      if (end == std::exchange(done, end)) return false;
      mail = comm_.deliver(mail);
      comm_.together([&] { words_.insert(words_.end(), mail[0].begin(), mail[0].end()); });
    }
    return true;
  }

  [[nodiscard]] std::int64_t first_own_row() const { return share_ * comm_.rank(); }
  [[nodiscard]] std::vector<T> own_rows() const { return recast<T>(words_); }

  // Collective. Asks their keepers for these rows, in this order.
  [[nodiscard]] std::vector<T> fetch(const std::vector<std::int64_t>& rows) const {
    Communicator::ListsByRank mail;
    for (const std::int64_t row : rows) mail[keeper_of(row)].push_back(row);
    mail = comm_.deliver(mail);
    for (auto& [asker, list] : mail) {
      for (const std::int64_t row : std::exchange(list, {}))
        append_row(list, words_, row - first_own_row());
    }
    mail = comm_.deliver(mail);
    Words found;
    std::map<int, std::int64_t> taken;
    for (const std::int64_t row : rows)
      append_row(found, mail[keeper_of(row)], taken[keeper_of(row)]++);
    return recast<T>(found);
  }

 private:
  using Words = std::vector<std::int64_t>;

  template <class To, class From>
  static std::vector<To> recast(const std::vector<From>& from) {
    const auto bytes = std::as_bytes(std::span(from));
    std::vector<To> to(bytes.size() / sizeof(To));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(to)).begin());
    return to;
  }

  [[nodiscard]] int keeper_of(std::int64_t row) const { return static_cast<int>(row / share_); }

  void append_row(Words& to, const Words& from, std::int64_t row) const {
    const auto words = std::span(from).subspan(row * words_per_row_, words_per_row_);
    to.insert(to.end(), words.begin(), words.end());
  }

  // Sorts the rows from number `first` on by their keepers, and returns where they end.
  std::int64_t address(const Words& words, std::int64_t first,
                       Communicator::ListsByRank& mail) const {
    const std::int64_t end = std::min(rows_, first + std::ssize(words) / words_per_row_);
    for (std::int64_t row = first; row < end; ++row)
      append_row(mail[keeper_of(row)], words, row - first);
    return end;
  }

  const Communicator& comm_;
  std::int64_t rows_;
  std::int64_t share_;
  std::int64_t words_per_row_;
  Words words_;
};

std::vector<LandCell> next_land_cells(const DomainFile& file, std::int64_t& block) {
  constexpr std::size_t least_cells = 1 << 15;
  std::vector<LandCell> cells;
  while (cells.size() < least_cells && block < file.blocks()) {
    const auto more = file.land_in(block++);
    cells.insert(cells.end(), more.begin(), more.end());
  }
  if (cells.empty()) fail(ErrorKind::io, "the domain file changed while it was read; run again");
  return cells;
}

// From one point's values, as DomainFile::mesh_in gives them.
void add_to_mesh(Domain& domain, std::int64_t id, std::span<const double> point) {
  const auto middle = point.begin() + 1 + std::ssize(point) / 2;
  domain.mesh_ids.push_back(id);
  domain.mesh_lat.push_back(point[0]);
  domain.mesh_lon.push_back(point[1]);
  domain.corner_lat.insert(domain.corner_lat.end(), point.begin() + 2, middle);
  domain.corner_lon.insert(domain.corner_lon.end(), middle, point.end());
}

// The first column and the middle row are enough for the edges of a structured grid.
void read_cross(const DomainFile& file, Domain& domain) {
  const std::int64_t width = 2 + 2 * file.corners();
  for (std::int64_t block = 0; block < file.blocks(); ++block) {
    const std::vector<double> points = file.mesh_in(block);
    for (std::int64_t p = 0; p * width < std::ssize(points); ++p) {
      const std::int64_t id = block * points_per_block + p;
      const auto [row, column] = std::div(id, std::int64_t{std::ssize(domain.lon)});
      if (column == 0 || row == std::ssize(domain.lat) / 2)
        add_to_mesh(domain, id, std::span(points).subspan(p * width, width));
    }
  }
}

// Each rank keeps an equal run of the points. A mesh with gaps is of no use, and none is kept.
void read_mesh(const Communicator& comm, const DomainFile* file, std::int64_t corners,
               Domain& domain) {
  const std::int64_t width = 2 + 2 * corners;
  SpreadTable<double> table(comm, domain.unstructured_size, width);
  std::int64_t block = 0;
  if (!table.fill([&] { return file->mesh_in(block++); })) return;
  comm.together([&] {
    const std::vector<double> rows = table.own_rows();
    for (std::int64_t p = 0; p * width < std::ssize(rows); ++p)
      add_to_mesh(domain, table.first_own_row() + p, std::span(rows).subspan(p * width, width));
  });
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

  // No rank but their owners knows the layout, so the cells pass through a keeper.
  SpreadTable<LandCell> table(comm, land_cells, 1);
  std::int64_t block = 0;
  table.fill([&] { return next_land_cells(*file, block); });
  std::vector<std::int64_t> owned;
  comm.together([&] { owned = deal(land_cells); });
  for (const LandCell& cell : table.fetch(owned)) {
    domain.ids.push_back(cell.id);
    if (domain.has_area) domain.area.push_back(cell.area);
    domain.frac.push_back(cell.frac);
    domain.cell_lat.push_back(cell.lat);
    domain.cell_lon.push_back(cell.lon);
  }
  if (domain.unstructured_size > 0) {
    domain.lat = domain.cell_lat;
    domain.lon = domain.cell_lon;
    if (sizes[3] > 0) read_mesh(comm, file.get(), sizes[3], domain);
  } else if (sizes[3] > 0) {
    comm.on_root([&] { read_cross(*file, domain); });
  }
  return domain;
}

}  // namespace landio
