#include "pio_bridge/parallel/input_file.hpp"

#include <cstring>
#include <utility>

#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"
#include "pio_bridge/transfer/checksum.hpp"
#include "pio_bridge/transfer/transfer.hpp"

namespace landio {

InputFile::InputFile(Bridge& bridge, std::string path) : bridge_(bridge) {
  const std::string header = bridge.comm().from_root([&] {
    const SerialFile& file = serial_.emplace(path);
    return file.classic() ? "c" + read_at(path, 0, file.classic()->header_bytes)
                          : "4" + ClassicEncoder(file.schema(), FileFormat::cdf5).header();
  });
  is_classic_ = header.front() == 'c';
  layout_.add_file(std::move(path), decode_classic_header(std::string_view(header).substr(1)));
}

// The writers open the file only now, so that the caller can refuse a damaged header first.
void InputFile::begin_reading() {
  checksums_.assign(layout_.variables.size(), 0);
  if (!bridge_.writers() || error_) return;
  const Stopwatch watch(bridge_.meters.read);
  if (is_classic_ && !store_) {
    store_ = bridge_.make_store(layout_, attempt([&] { check_parallel_path(path()); }).has_value());
    error_ = attempt([&] { store_->open(Store::Access::read); });
  }
  if (!is_classic_ && !serial_) error_ = attempt([&] { serial_.emplace(path()); });
}

void InputFile::load(std::span<const Block> blocks) {
  if (error_) return;
  const Stopwatch watch(bridge_.meters.read);
  error_ = attempt([&] {
    if (store_) store_->read(blocks);
    for (const Block& block : blocks) {
      const Variable& variable = schema().variables()[block.variable];
      if (!store_) serial_->read(variable, block.first, block.count, block.data);
      bridge_.meters.bytes_read += block.count * size_of(variable.type);
      checksums_[block.variable] +=
          checksum_of(block.data, variable.type, block.first, block.count);
    }
  });
}

std::vector<std::uint64_t> InputFile::finish_reading() {
  bridge_.comm().agree(error_);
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
      const int id = schema().variable_id(binding->variable);
      const Variable& variable = schema().variables()[id];
      const std::int64_t count = schema().values(variable);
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
    const Variable& variable = *schema().find_variable(binding->variable);
    const std::int64_t count = schema().values(variable);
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
  for (const Transfer transfer(bridge_, layout_, bindings); const Round& round : transfer.rounds) {
    if (bridge_.writers()) load(round.blocks_to_read(bridge_));
    round.fetch(bridge_);
  }
  return finish_reading();
}

std::vector<std::uint64_t> InputFile::checksums(std::span<const int> variables) {
  begin_reading();
  if (!bridge_.writers()) return finish_reading();
  std::vector<Block> all;
  all.reserve(variables.size());
  for (const int id : variables) all.push_back({id, 0, schema().values(schema().variables()[id])});
  auto batches = in_batches(layout_, all, bridge_.batch_bytes());
  // The writers take a batch each, and read together.
  const std::size_t writers = bridge_.writers()->size();
  batches.resize((batches.size() + writers - 1) / writers * writers);
  for (std::size_t b = bridge_.writers()->rank(); b < batches.size(); b += writers) {
    for (char* next = bridge_.staging.reserve(bridge_.batch_bytes()); Block & block : batches[b]) {
      block.data = next;
      next += aligned(block.count * layout_.variables[block.variable].width);
    }
    load(batches[b]);
  }
  return finish_reading();
}

}  // namespace landio
