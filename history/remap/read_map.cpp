#include "history/remap/read_map.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "history/sample/land_fraction.hpp"
#include "pio_bridge/serial/left_out_land.hpp"

namespace landio {
namespace {

class MapReader {
 public:
  MapReader(const HistoryContext& context, const std::string& path)
      : comm_(context.comm),
        grid_(context.model.hierarchy.grid),
        result_{path, comm_.values_from_root<MapFile::Shape>([&] {
                  return std::vector{file_.emplace(path).shape()};
                })[0],
                comm_.values_from_root<Band>([&] { return file_->lat_axis(); }),
                comm_.values_from_root<Band>([&] { return file_->lon_axis(); })},
        stretch_length_((result_.shape.targets + comm_.size() - 1) / comm_.size()),
        left_out_(result_.shape) {
    for (LocalIndex cell = 0; cell < std::ssize(grid_.ids->positions); ++cell) {
      cell_with_id_[grid_.ids->positions[cell]] = cell;
    }
  }

  // Returns how many land cells a map that is not conservative masks out.
  [[nodiscard]] std::int64_t check_sources(const std::vector<double>& land_fraction) {
    check_source_count(result_.path, result_.shape.sources, grid_.ids->size);
    std::int64_t masked = 0;
    for (std::int64_t first = 0; first < result_.shape.sources; first += MapFile::block) {
      const auto sources =
          comm_.values_from_root<MapFile::Source>([&] { return file_->sources(first); });
      comm_.together([&] {
        for (std::int64_t s = 0; s < std::ssize(sources); ++s) {
          const auto own = cell_with_id_.find(first + s);
          if (own == cell_with_id_.end()) continue;
          check_source(result_.path, sources[s], first + s, grid_.lat[own->second],
                       grid_.lon[own->second]);
          if (land_fraction[own->second] == 0) continue;
          left_out_.add_land(first + s, sources[s]);
          masked += sources[s].is_masked && !result_.shape.is_conservative ? 1 : 0;
        }
      });
    }
    comm_.sum({&masked, 1});
    return masked;
  }

  Regridding read(const std::vector<double>& land_fraction) && {
    read_targets();
    build_rows(comm_.deliver(links_by_keeper(land_fraction)));
    find_signed_rows();
    MatrixPart& matrix = result_.matrix;
    std::int64_t negated = -std::max(std::ssize(matrix.sent_cells), arriving_);
    comm_.minimum({&negated, 1});
    matrix.most_cells = -negated;
    if (matrix.most_cells == 0) {
      fail(ErrorKind::config,
           "hist_map: {} gives no weight to any land cell; check its masks and its target grid",
           result_.path);
    }
    check_left_out_land();
    return std::move(result_);
  }

 private:
  // What travels of a link: its target, its source's id and place in the message, its weight.
  static constexpr std::size_t link_words = 4;

  // Of all of a target's weights in the file, the ocean's too.
  struct RowSums {
    double plain = 0;
    double absolute = 0;
  };

  void check_left_out_land() const {
    const std::vector<std::int64_t> ids = left_out_.cells();
    std::int64_t count = std::ssize(ids);
    std::int64_t first = ids.empty() ? result_.shape.sources : ids.front();
    comm_.sum({&count, 1});
    comm_.minimum({&first, 1});
    check_none_left_out(result_.path, count, first);
  }

  void read_targets() {
    const MapFile::Shape& shape = result_.shape;
    std::vector<std::int64_t> own;
    for (std::int64_t first = 0; first < shape.targets; first += MapFile::block) {
      const auto all = comm_.values_from_root<double>([&] { return file_->targets(first); });
      left_out_.look_in(all);
      for (std::int64_t t = 0; t * shape.columns() < std::ssize(all); ++t) {
        if ((first + t) / stretch_length_ != comm_.rank()) continue;
        own.push_back(first + t);
        const auto values = std::span(all).subspan(t * shape.columns(), shape.columns());
        result_.targets.insert(result_.targets.end(), values.begin(), values.end());
      }
    }
    result_.landfrac.resize(own.size());
    row_sums_.resize(own.size());
    result_.stretch = make_distribution(shape.targets, std::move(own));
  }

  // Each rank picks out the links of its own cells, for the ranks that have their targets.
  Communicator::ListsByRank links_by_keeper(const std::vector<double>& land_fraction) {
    Communicator::ListsByRank mail;
    std::map<int, std::map<LocalIndex, std::int64_t>> places;
    for (std::int64_t first = 0; first < result_.shape.links; first += MapFile::block) {
      for (const auto& [source, target, share] :
           comm_.values_from_root<MapFile::Link>([&] { return file_->links(first); })) {
        const auto keeper = static_cast<int>(target / stretch_length_);
        if (keeper == comm_.rank()) {
          row_sums_[target % stretch_length_].plain += share;
          row_sums_[target % stretch_length_].absolute += std::abs(share);
        }
        const auto own = cell_with_id_.find(source);
        const double weight = own == cell_with_id_.end() ? 0 : share * land_fraction[own->second];
        if (weight == 0) continue;
        auto& sent = places[keeper];
        const std::int64_t place = sent.try_emplace(own->second, std::ssize(sent)).first->second;
        auto& list = mail[keeper];
        list.insert(list.end(), {target, source, place, std::bit_cast<std::int64_t>(weight)});
      }
    }
    MatrixPart& matrix = result_.matrix;
    for (const auto& [keeper, sent] : places) {
      matrix.sends.push_back({keeper, std::ssize(sent)});
      const std::size_t before = matrix.sent_cells.size();
      matrix.sent_cells.resize(before + sent.size());
      for (const auto& [cell, place] : sent) matrix.sent_cells[before + place] = cell;
    }
    for (const LocalIndex cell : matrix.sent_cells)
      matrix.sent_landfrac.push_back(land_fraction[cell]);
    return mail;
  }

  void build_rows(const Communicator::ListsByRank& mail) {
    MatrixPart& matrix = result_.matrix;
    using Entry = std::pair<std::pair<std::int64_t, std::int64_t>, MatrixPart::Term>;
    std::vector<Entry> entries;
    for (const auto& [owner, list] : mail) {
      std::int64_t cells = 0;
      for (std::size_t at = 0; at < list.size(); at += link_words) {
        entries.push_back({{list[at], list[at + 1]},
                           {arriving_ + list[at + 2], std::bit_cast<double>(list[at + 3])}});
        cells = std::max(cells, list[at + 2] + 1);
      }
      matrix.receives.push_back({owner, cells});
      arriving_ += cells;
    }
    // A pair that the file repeats comes from one owner, and so keeps the file's order.
    std::ranges::stable_sort(entries, {}, &Entry::first);
    std::vector<std::int64_t> rows;
    for (const auto& [link, term] : entries) {
      if (rows.empty() || rows.back() != link.first) {
        rows.push_back(link.first);
        matrix.starts.push_back(matrix.terms.size());
      }
      matrix.terms.push_back(term);
      ++matrix.starts.back();
      const std::int64_t t = link.first % stretch_length_;
      result_.landfrac[t] +=
          term.weight * result_.targets[t * result_.shape.columns() + MapFile::scale];
    }
    result_.land = make_distribution(result_.shape.targets, std::move(rows));
  }

  void find_signed_rows() {
    MatrixPart& matrix = result_.matrix;
    for (std::int64_t row = 0; row + 1 < std::ssize(matrix.starts); ++row) {
      double on_land = 0;
      bool is_signed = false;
      for (std::size_t k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
        on_land += std::abs(matrix.terms[k].weight);
        is_signed = is_signed || matrix.terms[k].weight < 0;
      }
      if (!is_signed) continue;
      const std::int64_t t = result_.land->positions[row] % stretch_length_;
      const double filled =
          row_sums_[t].plain * result_.targets[t * result_.shape.columns() + MapFile::scale];
      matrix.signed_rows.push_back(
          {row, filled > 1 - 1e-6 && on_land > (1 - 1e-9) * row_sums_[t].absolute});
    }
  }

  const Communicator& comm_;
  const GridMap& grid_;
  std::optional<MapFile> file_;  ///< On rank 0.
  Regridding result_;
  std::int64_t stretch_length_;
  LeftOutLand left_out_;
  std::vector<RowSums> row_sums_;  ///< Per point of the stretch.
  std::unordered_map<std::int64_t, LocalIndex> cell_with_id_;
  std::int64_t arriving_ = 0;
};

}  // namespace

Regridding read_map(const HistoryContext& context, const TapeSettings& tape, Findings& findings) {
  MapReader reader(context, tape.map);
  std::vector<double> land_fraction;
  context.comm.together([&] { land_fraction = land_fractions(context); });
  if (const std::int64_t masked = reader.check_sources(land_fraction); masked > 0) {
    findings.warn(place_of(tape.places, "hist_map"),
                  fmt::format("hist_map: mask_a of {} leaves out {} of the land cells, so the "
                              "tape has none of their values; make the map without a mask",
                              tape.map, masked));
  }
  return std::move(reader).read(land_fraction);
}

}  // namespace landio
