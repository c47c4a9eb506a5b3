#include "pio_bridge/parallel/output_file.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/stopwatch.hpp"
#include "pio_bridge/parallel/parallel_path.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"
#include "pio_bridge/transfer/checksum.hpp"

namespace landio {

void or_remove_temporaries(const Communicator& comm, const std::vector<std::string>& paths,
                           const std::function<void()>& write) {
  const auto error = attempt(write);
  if (!error) return;
  for (const auto& path : paths) {
    if (comm.is_root()) attempt([&] { remove_file(temporary_name(path)); });
  }
  comm.agree(error);
}

template <class Action>
void OutputFile::on_store(std::atomic<double>& meter, const Action& action) {
  if (!store_ || error_) return;
  const Stopwatch watch(meter);
  try {
    action();
  } catch (const Error& error) {
    error_ = error;
  }
}

template <class Action>
void OutputFile::for_own_files(const Action& action) {
  for (int file = 0; file < std::ssize(layout_.files); ++file) {
    if (bridge_.looks_after(file)) action(file);
  }
}

void OutputFile::agree() const {
  bridge_.comm().agree(error_);
}

OutputFile::OutputFile(Bridge& bridge, const std::vector<std::string>& paths, Schema schema,
                       const std::vector<FilePart>& parts, Parcel* parcel)
    : bridge_(bridge),
      layout_(std::move(schema)),
      is_split_(!parts.empty()),
      parcel_(parcel),
      is_new_(true) {
  layout_.schema.set_records(1);
  records_ = layout_.schema.records();
  const ClassicEncoder encoder(layout_.schema, bridge.options().format);
  if (!bridge.comm().all_same(hash_of(paths.front() + encoder.header()))) {
    bridge.comm().on_root([&] {
      fail(ErrorKind::usage,
           "ranks define different contents for {}; make the same calls on every rank",
           paths.front());
    });
  }
  if (!is_split_) {
    check_parallel_path(temporary_name(paths.front()));
    check_fits(layout_.schema, bridge.options().format);
  }
  std::map<int, std::string> headers;
  for (int file = 0; file < std::ssize(paths); ++file) {
    const std::span<const int> ids = is_split_ ? parts[file].variables : std::span<const int>();
    const Attributes* attributes = is_split_ ? &parts[file].attributes : nullptr;
    layout_.add_file(temporary_name(paths[file]), encoder.layout(ids, attributes), ids);
    if (bridge.looks_after(file)) headers[file] = encoder.header(ids, attributes);
  }
  // Also for the background, since only PnetCDF's store can ask for stripes.
  store_ = bridge.make_store(layout_, is_split_);
  on_store(bridge.meters.write, [&] { store_->create(headers); });
  agree();
  open();
}

OutputFile::OutputFile(Bridge& bridge, const std::vector<std::string>& paths, Parcel* parcel)
    : bridge_(bridge), is_split_(paths.size() > 1), parcel_(parcel) {
  const std::string headers = bridge.comm().from_root([&] {
    std::string all;
    for (const std::string& path : paths) all += read_classic_header(path).bytes;
    return all;
  });
  std::string_view left = headers;
  for (const std::string& path : paths) {
    ClassicHeader header = decode_classic_header(left);
    left.remove_prefix(header.bytes.size());
    layout_.add_file(path, std::move(header));
  }
  records_ = layout_.schema.records();
  watch();
}

// The writers' failure shows at the next agreement.
void OutputFile::open() {
  store_ = bridge_.make_store(layout_, is_split_ || parcel_ != nullptr);
  on_store(bridge_.meters.write, [&] { store_->open(Store::Access::write); });
  if (store_ && store_->may_lose_writes()) read_back_.emplace(layout_);
  is_open_ = true;
}

void OutputFile::watch() {
  watches_.clear();
  for_own_files(
      [&](int file) { watches_.emplace_back(layout_.files[file], is_open_ && !is_split_); });
}

void OutputFile::check_untouched() const {
  for (const FileWatch& watch : watches_) watch.check(records_);
}

void OutputFile::store(std::span<const Block> blocks, std::int64_t record, const Tallies& tallies) {
  for (const Block& block : tallies.checksums.empty() ? std::span<const Block>() : blocks) {
    const ValueType type = layout_.schema.variables()[block.variable].type;
    tallies.checksums[block.variable] += checksum_of(block.data, type, block.first, block.count);
    if (tallies.not_finite.empty()) continue;
    tallies.not_finite[block.variable] += count_not_finite(block.data, type, block.count);
  }
  if (read_back_) read_back_->note(blocks, record);
  on_store(bridge_.meters.write, [&] {
    const std::int64_t bytes = store_->write(blocks, record);
    bridge_.meters.bytes_written += bytes;
    if (bytes_since_writeback_) *bytes_since_writeback_ += bytes;
  });
}

void OutputFile::end_batch() {
  on_store(bridge_.meters.write, [&] { store_->end_batch(); });
  if (read_back_) read_back_->end_batch();
  constexpr std::int64_t writeback_bytes = 16 << 20;
  if (bytes_since_writeback_.value_or(0) < writeback_bytes) return;
  on_store(bridge_.meters.verify, [&] { start_writeback(layout_.files.front().path); });
  bytes_since_writeback_ = 0;
}

std::vector<Block> OutputFile::whole_blocks(const Transfer& transfer) const {
  std::vector<Block> blocks;
  blocks.reserve(transfer.whole.size());
  for (const auto& [binding, id, goes_to] : transfer.whole) {
    const auto count = std::min(layout_.variables[id].count,
                                std::ssize(binding->whole) / layout_.variables[id].width);
    blocks.push_back({id, 0, count, const_cast<char*>(binding->whole.data()), &goes_to});
  }
  return blocks;
}

// A writer that looks after no file takes the same steps with empty hands.
void OutputFile::store_whole(std::span<const Block> blocks, std::int64_t record,
                             const Tallies& tallies) {
  for (auto& batch : in_batches(layout_, blocks, bridge_.batch_bytes())) {
    if (bridge_.writers()->rank() >= std::ssize(layout_.files)) batch.clear();
    std::int64_t bytes = 0;
    for (const Block& block : batch) bytes += block.count * layout_.variables[block.variable].width;
    on_store(bridge_.meters.write, [&] { store_->begin_batch(bytes); });
    store(batch, record, tallies);
    end_batch();
  }
}

// It leaves the batch to be ended.
void OutputFile::store_round(const Round& round, const char* parts, Buffer& staging,
                             std::int64_t record, const Tallies& tallies) {
  on_store(bridge_.meters.write, [&] { store_->begin_batch(round.bytes()); });
  for (Assembly assembly(round, parts, staging); !error_;) {
    std::span<const Block> blocks;
    on_store(bridge_.meters.exchange, [&] { blocks = assembly.next(); });
    if (blocks.empty()) break;
    store(blocks, record, tallies);
  }
}

// The next round is packed before a batch ends, which is while the other shift writes.
void OutputFile::write_now(const Transfer& transfer, std::int64_t record, const Tallies& tallies) {
  if (store_) store_whole(whole_blocks(transfer), record, tallies);
  const std::vector<Round>& rounds = transfer.rounds;
  char* parts = rounds.empty() ? nullptr : rounds.front().pack(bridge_, bridge_.writer_side);
  for (std::size_t r = 0; r < rounds.size(); ++r) {
    rounds[r].send(bridge_, parts);
    if (store_) store_round(rounds[r], parts, bridge_.staging, record, tallies);
    if (r + 1 < rounds.size()) parts = rounds[r + 1].pack(bridge_, bridge_.writer_side);
    if (store_) end_batch();
  }
  on_store(bridge_.meters.write, [&] {
    store_->flush();
    if (read_back_) read_back_->check(*store_);
  });
}

void OutputFile::write_in_background(const Transfer& transfer, std::int64_t record) {
  const std::vector<Round>& rounds = transfer.rounds;
  parcel_->parts.resize(std::max(parcel_->parts.size(), rounds.size()));
  for (std::size_t r = 0; r < rounds.size(); ++r)
    rounds[r].send(bridge_, rounds[r].pack(bridge_, parcel_->parts[r]));
  if (!store_) return;
  std::vector<Block> whole = whole_blocks(transfer);
  parcel_->whole.resize(whole.size());
  for (std::size_t w = 0; w < whole.size(); ++w)
    whole[w].data = (parcel_->whole[w] = transfer.whole[w].binding->whole).data();

  writing_.start([this, &rounds, record, whole = std::move(whole)] {
    store_whole(whole, record, {});
    for (std::size_t r = 0; r < rounds.size(); ++r) {
      store_round(rounds[r], parcel_->parts[r].reserve(0), parcel_->staging, record, {});
      end_batch();
    }
    on_store(bridge_.meters.write, [&] {
      store_->flush();
      // NFS writes at a close, which should not be left to the host's thread.
      if (is_new_ || is_last_record_) draw_out_write_errors(layout_.files.front().path);
    });
  });
}

void OutputFile::check_size(std::int64_t records) {
  if (!read_back_ || !bridge_.comm().is_root()) return;
  on_store(bridge_.meters.write, [&] { read_back_->check_size(records); });
}

void OutputFile::write(std::span<const Binding> bindings, const Tallies& tallies) {
  write_now(Transfer(bridge_, layout_, bindings), 0, tallies);
  agree();
}

void OutputFile::begin_record(const Transfer& record, const Binding& marker, bool is_last) {
  is_last_record_ = is_last;
  if (!is_open_) {
    open();
    watch();
  }
  const std::int64_t index = is_new_ ? 0 : records_;
  if (parcel_ != nullptr) return write_in_background(record, index);
  const Block marked{layout_.schema.variable_id(marker.variable), 0, 1,
                     const_cast<char*>(marker.whole.data())};
  if (!is_new_) on_store(bridge_.meters.write, [&] { store_->begin_record(index, marked); });
  write_now(record, index, {});
}

void OutputFile::end_record() {
  if (const auto error = writing_.wait()) error_ = error;
  if (std::exchange(is_new_, false)) return publish();
  check_size(records_ + 1);
  agree();
  ++records_;
  on_store(bridge_.meters.write, [&] {
    for_own_files([&](int file) {
      store_->write_header(file, tag_width,
                           encoded_count(layout_.files[file].layout.format, records_));
    });
  });
  agree();
  if (is_last_record_) close();
}

void OutputFile::rewrite_header(Schema schema) {
  layout_.schema = std::move(schema);
  on_store(bridge_.meters.write, [&] {
    if (!bridge_.looks_after(0)) return;
    store_->write_header(0, 0, ClassicEncoder(layout_.schema, bridge_.options().format).header());
  });
  agree();
}

void OutputFile::sync() {
  on_store(bridge_.meters.verify, [&] { store_->sync(); });
  agree();
}

void OutputFile::close() {
  if (!std::exchange(is_open_, false)) return;
  on_store(bridge_.meters.write, [&] { store_->close(); });
  check_size(records_);
  agree();
  store_.reset();
}

// A writer that has failed would not join the others in closing.
void OutputFile::publish() {
  agree();
  close();
  std::vector<std::string> temporaries;
  for (FileLayout::File& file : layout_.files) {
    temporaries.push_back(file.path);
    file.path.resize(file.path.size() - temporary_suffix.size());
  }
  bridge_.comm().together([&] {
    for_own_files([&](int file) { rename_file(temporaries[file], layout_.files[file].path); });
  });
  if (!is_last_record_) watch();
}

}  // namespace landio
