#include "pio_bridge/parallel/read_back.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/errors.hpp"

namespace landio {

// A failed write loses its tail, and what is lost reads as zero. So the batch's last nonzero
// value is the one to look for.
void ReadBack::note(std::span<const Block> blocks, std::int64_t record) {
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
    const auto& [width, count, has_records, copies] = layout_.variables[block->variable];
    const auto last = std::string_view(block->data, block->count * width).find_last_not_of('\0');
    if (last == std::string_view::npos) continue;
    const std::int64_t index = static_cast<std::int64_t>(last) / width;
    const std::int64_t first = (has_records ? record * count : 0) + block->first;
    of_batch_ = Probe{.place = {block->variable, first + index, 1}};
    std::memcpy(&of_batch_->written, block->data + index * width, width);
    return;
  }
}

void ReadBack::end_batch() {
  if (const auto probe = std::exchange(of_batch_, std::nullopt)) probes_.push_back(*probe);
}

void ReadBack::check(Store& store) {
  std::vector<Probe> probes = std::exchange(probes_, {});
  std::ranges::stable_sort(probes, {}, [](const Probe& probe) { return probe.place.variable; });
  std::vector<Block> blocks;
  for (Probe& probe : probes) {
    probe.place.data = reinterpret_cast<char*>(&probe.found);
    blocks.push_back(probe.place);
  }
  store.read(blocks);
  for (const Probe& probe : probes) {
    if (probe.found == probe.written) continue;
    report(fmt::format("variable '{}' does not read back",
                       layout_.schema.variables()[probe.place.variable].name));
  }
}

void ReadBack::check_size(std::int64_t records) const {
  const FileLayout::File& file = layout_.files.front();
  const auto error = attempt([&] { check_length(file.path, file.layout, records); });
  if (error && error->kind() == ErrorKind::bad_file) report(error->what());
  if (error) throw Error(*error);
}

void ReadBack::report(std::string_view evidence) const {
  fail(ErrorKind::io, "a write to {} was lost ({}); check free space, quota and file size limit",
       layout_.files.front().path, evidence);
}

}  // namespace landio
