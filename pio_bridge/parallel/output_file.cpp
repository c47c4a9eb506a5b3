#include "pio_bridge/parallel/output_file.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/stopwatch.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "pio_bridge/transfer/checksum.hpp"

namespace landio {
namespace {

[[noreturn]] void fail_lost(const std::string& path, std::string_view evidence) {
  fail(ErrorKind::io, "a write to {} was lost ({}); check free space, quota and file size limit",
       path, evidence);
}

}  // namespace

void or_remove_temporaries(const Communicator& comm, const std::vector<std::string>& paths,
                           const std::function<void()>& write) {
  const auto error = attempt(write);
  if (!error) return;
  for (const auto& path : paths) {
    if (comm.is_root()) attempt([&] { remove_file(temporary_name(path)); });
  }
  comm.agree(error);
}

OutputFile::OutputFile(Bridge& bridge, std::string path, Schema schema)
    : bridge_(bridge),
      path_(std::move(path)),
      schema_(std::move(schema)),
      format_(bridge.options().format) {
  if (!bridge.comm().all_same(hash_of(path_ + schema_.serialize()))) {
    bridge.comm().on_root([&] {
      fail(ErrorKind::usage,
           "ranks define different contents for {}; make the same calls on every rank", path_);
    });
  }
  check_parallel_path(path_);
  check_fits(schema_, format_);
  bridge.comm().on_root([&] { remove_file(path_); });
  if (bridge.writers()) file_.emplace(bridge, path_, schema_, ParallelFile::Mode::create);
  agree();
}

OutputFile::OutputFile(Bridge& bridge, std::string path, Schema schema, FileFormat format)
    : bridge_(bridge), path_(std::move(path)), schema_(std::move(schema)), format_(format) {
  check_parallel_path(path_);
  if (bridge.writers()) file_.emplace(bridge, path_, schema_, ParallelFile::Mode::append);
  agree();
}

void OutputFile::agree() const {
  bridge_.comm().agree(file_ ? file_->error() : std::nullopt);
}

// A failed write loses its tail, and what is lost reads as zero. So the batch's last nonzero
// value is the one to look for.
void OutputFile::take_probe(const std::vector<Extent>& extents,
                            std::optional<ReadBackSample>& probe) const {
  for (auto extent = extents.rbegin(); extent != extents.rend(); ++extent) {
    const std::int64_t width = size_of(schema_.variables()[extent->variable].type);
    const auto last = std::string_view(extent->data, extent->count * width).find_last_not_of('\0');
    if (last == std::string_view::npos) continue;
    const std::int64_t index = static_cast<std::int64_t>(last) / width;
    probe = ReadBackSample{{extent->variable, extent->first + index, 1}};
    std::memcpy(&probe->written, extent->data + index * width, width);
    return;
  }
}

void OutputFile::store(const ArrivedBatch& batch) {
  std::optional<ReadBackSample> probe;
  file_->write(batch.bytes, [&] {
    batch.assemble([&](const std::vector<Extent>& extents) {
      for (const Extent& extent : extents) {
        if (checksums_.empty()) break;
        const ValueType type = schema_.variables()[extent.variable].type;
        checksums_[extent.variable] += checksum_of(extent.data, type, extent.first, extent.count);
        if (not_finite_.empty()) continue;
        not_finite_[extent.variable] += count_not_finite(extent.data, type, extent.count);
      }
      take_probe(extents, probe);
      file_->post(extents);
    });
  });
  if (probe) probes_.push_back(*probe);
  constexpr std::int64_t writeback_bytes = 16 << 20;
  if (!bytes_since_writeback_ ||
      (*bytes_since_writeback_ += bridge_.batch_bytes()) < writeback_bytes)
    return;
  const Stopwatch watch(bridge_.meters.verify);
  start_writeback(path_);
  bytes_since_writeback_ = 0;
}

// Rank 0 writes them. The other writers take the same steps with empty hands.
void OutputFile::store_whole(std::span<const Binding> bindings, std::int64_t record) {
  std::map<std::pair<bool, int>, const Binding*> in_file_order;
  for (const Binding& binding : bindings) {
    if (binding.where) continue;
    const int id = schema_.variable_id(binding.variable);
    in_file_order[{schema_.has_records(schema_.variables()[id]), id}] = &binding;
  }
  std::vector<Extent> ranges;
  for (const auto& [place, binding] : in_file_order) {
    const std::int64_t values = schema_.values_per_record(schema_.variables()[place.second]);
    ranges.push_back({place.second, place.first ? record * values : 0, values});
  }
  for_each_batch(bridge_, schema_, ranges, [&](const std::vector<Extent>& extents) {
    if (!bridge_.comm().is_root()) return store({0, [](const BatchHandler&) {}});
    std::int64_t bytes = 0;
    for (const Extent& extent : extents) {
      const Variable& variable = schema_.variables()[extent.variable];
      const std::int64_t width = size_of(variable.type);
      in_file_order.at({schema_.has_records(variable), extent.variable})
          ->whole.copy(extent.data, extent.count * width,
                       extent.first % schema_.values_per_record(variable) * width);
      bytes += extent.count * width;
    }
    store({bytes, [&](const BatchHandler& handle) { handle(extents); }});
  });
}

void OutputFile::check_probes() {
  std::vector<ReadBackSample> probes = std::exchange(probes_, {});
  std::vector<Extent> extents;
  std::ranges::stable_sort(probes, {}, [](const auto& probe) { return probe.place.variable; });
  for (ReadBackSample& probe : probes) {
    probe.place.data = reinterpret_cast<char*>(&probe.found);
    extents.push_back(probe.place);
  }
  if (file_) file_->read(extents);
  agree();
  bridge_.comm().together([&] {
    for (const ReadBackSample& probe : probes) {
      if (probe.found == probe.written) continue;
      fail_lost(path_, fmt::format("variable '{}' does not read back",
                                   schema_.variables()[probe.place.variable].name));
    }
  });
}

void OutputFile::check_size(std::int64_t records) const {
  bridge_.comm().on_root([&] {
    const auto error = attempt([&] { check_length(path_, schema_, format_, records); });
    if (error && error->kind() == ErrorKind::bad_file) fail_lost(path_, error->what());
    if (error) throw Error(*error);
  });
}

void OutputFile::write(std::span<const Binding> bindings, std::int64_t record) {
  if (file_) store_whole(bindings, record);
  for (const auto& group : group_by_distribution(schema_, bindings, record)) {
    send_to_writers(bridge_, group, [&](const ArrivedBatch& batch) { store(batch); });
  }
  if (file_) file_->flush();
  check_probes();
}

void OutputFile::write_with_checksums(std::span<const Binding> bindings,
                                      std::span<std::uint64_t> checksums,
                                      std::span<std::uint64_t> not_finite) {
  checksums_ = checksums;
  not_finite_ = not_finite;
  write(bindings);
  checksums_ = not_finite_ = {};
}

// PnetCDF raises the count on disk at a record's first write and never again, so the count can be
// taken back while the rest is written.
void OutputFile::append_record(std::span<const Binding> bindings, const Binding& marker,
                               std::int64_t record) {
  if (file_) store_whole({&marker, 1}, record);
  if (file_) file_->flush();
  probes_.clear();
  bridge_.comm().on_root([&] { set_record_count(path_, format_, record); });
  write(bindings, record);
  check_size(record + 1);
  bridge_.comm().on_root([&] { set_record_count(path_, format_, record + 1); });
}

void OutputFile::rewrite_attributes(Schema schema, const std::string& of_variables,
                                    const std::string& of_file) {
  schema_ = std::move(schema);
  if (file_) file_->rewrite_attributes(of_variables, of_file);
  agree();
}

void OutputFile::sync() {
  if (file_) file_->sync();
  agree();
}

void OutputFile::close(std::int64_t records) {
  if (file_) file_->close();
  agree();
  check_size(records);
  // MPI-IO may have lost PnetCDF's write of the count, which would hide the records.
  if (records > 0) bridge_.comm().on_root([&] { set_record_count(path_, format_, records); });
}

}  // namespace landio
