#include "pio_bridge/transfer/batches.hpp"

#include <algorithm>
#include <cstring>

#include "core/errors.hpp"

namespace landio {

std::vector<std::vector<DistributedVariable>> group_by_distribution(
    const FileLayout& layout, std::span<const Binding> bindings) {
  const Schema& schema = layout.schema;
  std::vector<DistributedVariable> all;
  for (const Binding& binding : bindings) {
    if (!binding.where) continue;
    const int id = schema.variable_id(binding.variable);
    const Variable& stored = schema.variables()[id];
    const std::int64_t values = layout.variables[id].count;
    if (values % binding.where->size != 0) {
      fail(ErrorKind::internal, "variable '{}' does not fit its distribution", stored.name);
    }
    DistributedVariable variable{&binding, id, size_of(stored.type), values / binding.where->size};
    if (const Attribute* fill = stored.attributes.find("_FillValue");
        fill != nullptr && !binding.zero_holes) {
      std::memcpy(&variable.fill, fill->bytes.data(),
                  std::min(fill->bytes.size(), sizeof(variable.fill)));
    }
    all.push_back(variable);
  }
  sort_in_file_order(layout, all);

  std::vector<std::vector<DistributedVariable>> groups;
  for (const DistributedVariable& variable : all) {
    const auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& list) {
      return list.front().binding->where == variable.binding->where;
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(variable);
  }
  return groups;
}

std::vector<std::vector<Block>> in_batches(const FileLayout& layout, std::span<const Block> blocks,
                                           std::int64_t batch_bytes) {
  std::vector<std::vector<Block>> batches;
  std::int64_t room = 0;
  for (Block left : blocks) {
    const std::int64_t width = layout.variables[left.variable].width;
    while (left.count > 0) {
      if (room == 0) {
        batches.emplace_back();
        room = batch_bytes / 8 * 8;
      }
      Block& part = batches.back().emplace_back(left);
      part.count = std::min(left.count, room / width);
      room -= aligned(part.count * width);
      left.first += part.count;
      left.count -= part.count;
      if (left.data != nullptr) left.data += part.count * width;
    }
  }
  return batches;
}

Batch BatchCutter::next() {
  Batch batch;
  std::int64_t room = batch_bytes_;
  while (!done()) {
    const DistributedVariable& variable = variables_.front();
    Piece piece{&variable, plane_, 1, position_, band_length_};
    const std::int64_t plane_bytes = band_length_ * variable.width;
    if (variable.interleaved() || plane_bytes > batch_bytes_) {
      if (variable.interleaved()) piece.planes = variable.planes;
      const std::int64_t points = room / (piece.planes * variable.width);
      if (points <= 0 && !batch.empty()) break;
      piece.end = std::min(band_length_, position_ + std::max<std::int64_t>(points, 1));
    } else {
      piece.planes = std::min(variable.planes - plane_, room / plane_bytes);
      if (piece.planes <= 0) break;
    }
    batch.push_back(piece);
    room -= piece.planes * (piece.end - piece.begin) * variable.width;
    position_ = piece.end % band_length_;
    if (position_ == 0) plane_ = (plane_ + piece.planes) % variable.planes;
    if (position_ == 0 && plane_ == 0) variables_ = variables_.subspan(1);
  }
  return batch;
}

}  // namespace landio
