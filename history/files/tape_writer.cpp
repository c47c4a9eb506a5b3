#include "history/files/tape_writer.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <limits>
#include <utility>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {
namespace {

void check_all(const std::vector<FileWatch>& watches) {
  for (const FileWatch& watch : watches) watch.check();
}

// Also checks the part-filled files, so that this costs no collective of its own.
std::int64_t agreed_wall_clock(const Communicator& comm, const std::vector<FileWatch>& watches) {
  const char* fixed = std::getenv("SOURCE_DATE_EPOCH");
  const auto change = attempt([&] { check_all(watches); });
  std::array<std::int64_t, 2> least{
      fixed != nullptr ? std::strtoll(fixed, nullptr, 10) : std::time(nullptr), change ? 0 : 1};
  comm.minimum(least);
  if (least[1] == 0) comm.agree(change);
  return least[0];
}

// Counts each field's NaN and Inf values as a record is packed.
class NonfiniteTally {
 public:
  explicit NonfiniteTally(const TapePlan& plan)
      : plan_(plan),
        counts_(plan.products.size()),
        first_cells_(counts_.size(), std::numeric_limits<std::int64_t>::max()) {}

  void note(std::size_t field, LocalIndex point) {
    ++counts_[field];
    if (plan_.settings.over_cells) return;
    const Product& product = plan_.products[field];
    const auto& target = plan_.tape_grid.regridding;
    const std::int64_t id =
        target ? product.space->in_history.where->positions[point] % target->shape.targets
               : plan_.model.hierarchy.grid.ids->positions[plan_.cell_of(product, point)];
    first_cells_[field] = std::min(first_cells_[field], id);
  }

  std::vector<std::string> report(const Communicator& comm, const Frame& frame) {
    comm.sum(counts_);
    comm.minimum(first_cells_);
    std::vector<std::string> lines;
    for (std::size_t f = 0; f < counts_.size(); ++f) {
      if (counts_[f] == 0) continue;
      // Every rank holds all values of a tape of totals.
      const std::int64_t count = counts_[f] / (plan_.settings.over_cells ? comm.size() : 1);
      lines.push_back(fmt::format(
          "field '{}' has {} NaN or Inf value{} in the record of {} that ends {}{}; look for a "
          "model error, or for overflow of a float tape",
          plan_.products[f].variable.name, count, count == 1 ? "" : "s",
          frame.paths[plan_.settings.split ? f : 0],
          to_text(date_at(plan_.model.clock, frame.interval.end)), place_of(first_cells_[f])));
    }
    return lines;
  }

 private:
  [[nodiscard]] std::string place_of(std::int64_t id) const {
    const GridMap& grid = plan_.model.hierarchy.grid;
    if (plan_.settings.over_cells) return "";
    if (plan_.tape_grid.regridding) {
      return fmt::format(", first in cell {} (counting from 0 on the target grid)", id);
    }
    return fmt::format(
        ", first in cell {} (counting from 0{})", id,
        grid.structured ? fmt::format("; lat {:g}, lon {:g}", grid.lat_axis[id / grid.row_length()],
                                      grid.lon_axis[id % grid.row_length()])
                        : "");
  }

  const TapePlan& plan_;
  std::vector<std::int64_t> counts_;
  std::vector<std::int64_t> first_cells_;
};

}  // namespace

void TapeWriter::resume(const OpenHistory& open) {
  const std::string& path = open.paths.front();
  if (plan_.settings.split) {
    split_.emplace(bridge_, open.paths, header_of(plan_, false));
    return watch(path);
  }
  const std::string header = bridge_.comm().from_root([&] {
    const SerialFile file(path);
    return static_cast<char>(file.classic_format().value()) + file.schema().serialize();
  });
  format_ = static_cast<FileFormat>(header.front());
  schema_ = Schema::deserialize(std::string_view(header).substr(1));
  watch(path);
}

void TapeWriter::watch(const std::string& path) {
  is_part_filled_ = true;
  watches_ = split_ ? split_->watches() : std::vector<FileWatch>();
  if (split_ || !bridge_.comm().is_root()) return;
  watches_.emplace_back(path, header_size(file_ ? file_->schema() : schema_, format_),
                        file_.has_value());
}

// The file gets its name only once its first record is whole.
void TapeWriter::create(const std::vector<std::string>& paths, Dataset dataset) {
  if (plan_.settings.split) {
    const auto variables = variables_by_series(plan_, dataset.schema);
    split_.emplace(bridge_, paths, std::move(dataset), variables);
    return;
  }
  const std::string& path = paths.front();
  const std::string temporary = temporary_name(path);
  or_remove_temporaries(bridge_.comm(), {path}, [&] {
    OutputFile file(bridge_, temporary, std::move(dataset.schema));
    file.write(dataset.bindings);
    file.close(1);
    bridge_.comm().on_root([&] { rename_file(temporary, path); });
    if (plan_.settings.records_per_file > 1) schema_ = file.schema();
  });
  format_ = bridge_.options().format;
}

std::vector<std::string> TapeWriter::write(const Frame& frame) {
  const std::int64_t wall_clock = agreed_wall_clock(bridge_.comm(), watches_);
  NonfiniteTally tally(plan_);
  Dataset dataset =
      describe_frame(plan_, frame, wall_clock,
                     [&tally](std::size_t field, LocalIndex point) { tally.note(field, point); });
  if (frame.index == 0) {
    create(frame.paths, std::move(dataset));
  } else if (split_) {
    split_->append_record(dataset.bindings, frame.index);
  } else {
    if (!file_) file_.emplace(bridge_, frame.paths.front(), std::move(schema_), format_);
    std::erase_if(dataset.bindings, [&](const Binding& binding) {
      return goes_without(plan_, file_->schema(), binding.variable);
    });
    file_->append_record(dataset.bindings, {.variable = "nstep", .whole = bytes_of(missing_int)},
                         frame.index);
  }
  records_ = frame.index + 1;
  is_part_filled_ = false;
  frame.fills_file ? close() : watch(frame.paths.front());
  return tally.report(bridge_.comm(), frame);
}

void TapeWriter::close() {
  if (std::exchange(is_part_filled_, false)) bridge_.comm().together([&] { check_all(watches_); });
  watches_.clear();
  split_.reset();
  if (file_) file_->close(records_);
  file_.reset();
}

}  // namespace landio
