#include "pio_bridge/transfer/batches.hpp"

#include <algorithm>
#include <cstring>

#include "core/errors.hpp"

namespace landio {

std::vector<std::vector<Cargo>> cargo_by_distribution(const Schema& schema,
                                                      std::span<const Binding> bindings,
                                                      std::int64_t record) {
  std::vector<Cargo> all;
  for (const Binding& binding : bindings) {
    if (!binding.where) continue;
    const int id = schema.variable_id(binding.variable);
    const Variable& variable = schema.variables()[id];
    const std::int64_t values = schema.values_per_record(variable);
    if (values % binding.where->size != 0) {
      fail(ErrorKind::internal, "variable '{}' does not fit its distribution", variable.name);
    }
    Cargo cargo{&binding, id, size_of(variable.type), values / binding.where->size,
                schema.has_records(variable) ? record * values : 0};
    if (const Attribute* fill = variable.attributes.find("_FillValue");
        fill != nullptr && !binding.zero_holes) {
      std::memcpy(&cargo.fill, fill->bytes.data(),
                  std::min(fill->bytes.size(), sizeof(cargo.fill)));
    }
    all.push_back(cargo);
  }
  // Posting against file order is quadratic in PnetCDF. Records follow all fixed variables.
  const auto place = [&](const Cargo& cargo) {
    return std::pair(schema.has_records(schema.variables()[cargo.variable]), cargo.variable);
  };
  std::stable_sort(all.begin(), all.end(),
                   [&](const Cargo& a, const Cargo& b) { return place(a) < place(b); });

  std::vector<std::vector<Cargo>> groups;
  for (const Cargo& cargo : all) {
    const auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& list) {
      return list.front().binding->where == cargo.binding->where;
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(cargo);
  }
  return groups;
}

Batch BatchCutter::next() {
  Batch batch;
  std::int64_t room = batch_bytes_;
  while (!done()) {
    const Cargo& cargo = cargo_.front();
    Piece piece{&cargo, plane_, 1, position_, band_length_};
    const std::int64_t plane_bytes = band_length_ * cargo.width;
    if (cargo.interleaved() || plane_bytes > batch_bytes_) {
      if (cargo.interleaved()) piece.planes = cargo.planes;
      const std::int64_t points = room / (piece.planes * cargo.width);
      if (points <= 0 && !batch.empty()) break;
      piece.end = std::min(band_length_, position_ + std::max<std::int64_t>(points, 1));
    } else {
      piece.planes = std::min(cargo.planes - plane_, room / plane_bytes);
      if (piece.planes <= 0) break;
    }
    batch.push_back(piece);
    room -= piece.planes * (piece.end - piece.begin) * cargo.width;
    position_ = piece.end % band_length_;
    if (position_ == 0) plane_ = (plane_ + piece.planes) % cargo.planes;
    if (position_ == 0 && plane_ == 0) cargo_ = cargo_.subspan(1);
  }
  return batch;
}

}  // namespace landio
