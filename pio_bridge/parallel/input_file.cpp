#include "pio_bridge/parallel/input_file.hpp"

#include <cstring>
#include <utility>

#include "core/stopwatch.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "pio_bridge/transfer/checksum.hpp"
#include "pio_bridge/transfer/transfer.hpp"

namespace landio {

InputFile::InputFile(Bridge& bridge, std::string path) : bridge_(bridge), path_(std::move(path)) {
  const std::string header = bridge.comm().from_root([&] {
    serial_.emplace(path_);
    const bool suits = serial_->classic_format() && !attempt([&] { check_parallel_path(path_); });
    return (suits ? "p" : "s") + serial_->schema().serialize();
  });
  use_pnetcdf_ = header.front() == 'p';
  schema_ = Schema::deserialize(std::string_view(header).substr(1));
}

// The writers open the file only now, so that the caller can refuse a damaged header first.
void InputFile::begin_reading() {
  checksums_.assign(schema_.variables().size(), 0);
  if (!bridge_.writers()) return;
  if (use_pnetcdf_ && !parallel_)
    parallel_.emplace(bridge_, path_, schema_, ParallelFile::Mode::read);
  if (!use_pnetcdf_ && !serial_) serial_error_ = attempt([&] { serial_.emplace(path_); });
}

void InputFile::load(const std::vector<Extent>& extents) {
  if (parallel_) parallel_->read(extents);
  const Stopwatch watch(bridge_.meters.read);
  for (const Extent& extent : extents) {
    const Variable& variable = schema_.variables()[extent.variable];
    if (!parallel_ && !serial_error_) {
      serial_error_ =
          attempt([&] { serial_->read(variable, extent.first, extent.count, extent.data); });
      bridge_.meters.bytes_read += extent.count * size_of(variable.type);
    }
    checksums_[extent.variable] +=
        checksum_of(extent.data, variable.type, extent.first, extent.count);
  }
}

std::vector<std::uint64_t> InputFile::finish_reading() {
  bridge_.comm().agree(parallel_ ? parallel_->error() : serial_error_);
  bridge_.comm().sum(checksums_);
  return std::exchange(checksums_, {});
}

// All of them travel in one broadcast.
void InputFile::read_whole(std::span<const Binding> bindings) {
  std::vector<const Binding*> wanted;
  for (const Binding& binding : bindings) {
    if (!binding.where) wanted.push_back(&binding);
  }
  if (wanted.empty()) return;
  const std::string all = bridge_.comm().from_root([&] {
    std::string bytes;
    for (const Binding* binding : wanted) {
      const int id = schema_.variable_id(binding->variable);
      const Variable& variable = schema_.variables()[id];
      const std::int64_t count = schema_.values(variable);
      std::string values(count * size_of(variable.type), '\0');
      serial_->read(variable, 0, count, values.data());
      checksums_[id] = checksum_of(values.data(), variable.type, 0, count);
      bytes += values;
    }
    return bytes;
  });
  const LocalIndex only_point = 0;
  const char* next = all.data();
  for (const Binding* binding : wanted) {
    const Variable& variable = *schema_.find_variable(binding->variable);
    const std::int64_t count = schema_.values(variable);
    for (std::int64_t plane = 0; plane < count; ++plane, next += size_of(variable.type)) {
      alignas(8) std::array<char, 8> value{};
      std::memcpy(value.data(), next, size_of(variable.type));
      binding->copy(plane, {{&only_point, 1}}, value.data());
    }
  }
}

std::vector<std::uint64_t> InputFile::read(std::span<const Binding> bindings) {
  begin_reading();
  read_whole(bindings);
  for (const auto& group : group_by_distribution(schema_, bindings, 0)) {
    fetch_from_writers(bridge_, group, [&](const std::vector<Extent>& extents) { load(extents); });
  }
  return finish_reading();
}

std::vector<std::uint64_t> InputFile::checksums(std::span<const int> variables) {
  begin_reading();
  if (!bridge_.writers()) return finish_reading();
  std::vector<Extent> ranges;
  ranges.reserve(variables.size());
  for (const int id : variables) ranges.push_back({id, 0, schema_.values(schema_.variables()[id])});
  std::vector<Extent> mine;
  int turn = 0;  // The writers take a batch each, in turn, and then read together.
  for_each_batch(bridge_, schema_, ranges, [&](const std::vector<Extent>& batch) {
    if (turn == bridge_.writers()->rank()) mine = batch;
    turn = (turn + 1) % bridge_.writers()->size();
    if (turn == 0) load(std::exchange(mine, {}));
  });
  load(mine);
  return finish_reading();
}

}  // namespace landio
