#include "pio_bridge/parallel/split_files.hpp"

#include <cstring>
#include <deque>
#include <utility>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/stopwatch.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"
#include "pio_bridge/serial/serial_file.hpp"
#include "pio_bridge/transfer/transfer.hpp"

namespace landio {

SplitFiles::SplitFiles(Bridge& bridge, std::vector<std::string> paths, Dataset dataset,
                       const std::vector<std::vector<int>>& variables)
    : bridge_(bridge),
      paths_(std::move(paths)),
      schema_(std::move(dataset.schema)),
      is_temporary_(true),
      places_(schema_.variables().size()) {
  const Communicator& comm = bridge.comm();
  if (!comm.all_same(hash_of(paths_.front() + schema_.serialize()))) {
    comm.on_root([&] {
      fail(ErrorKind::usage,
           "ranks define different contents for {}; make the same calls on every rank",
           paths_.front());
    });
  }
  const auto error = attempt([&] {
    comm.together([&] {
      if (!bridge.writers()) return;
      const ClassicEncoder encoder(schema_, bridge.options().format);
      for (std::size_t f = 0; f < paths_.size(); ++f) {
        const ClassicLayout layout = encoder.layout(variables[f]);
        files_.push_back({layout.format, layout.header_bytes, layout.record_bytes});
        for (std::size_t v = 0; v < variables[f].size(); ++v) {
          places_[variables[f][v]].push_back({f, variables[f][v], layout.offsets[v]});
        }
      }
      write_whole(dataset.bindings, 0, [&](std::size_t f) { return encoder.header(variables[f]); });
    });
    write_distributed(dataset.bindings, 0);
    comm.together(
        [&] { for_own_files([&](std::size_t f) { rename_file(path_of(f), paths_[f]); }); });
  });
  if (error) {
    for_own_files([&](std::size_t f) { attempt([&] { remove_file(path_of(f)); }); });
    comm.agree(error);
  }
  is_temporary_ = false;
}

// A file that was compressed and turned back has other offsets than a new one.
SplitFiles::SplitFiles(Bridge& bridge, std::vector<std::string> paths, Schema schema)
    : bridge_(bridge),
      paths_(std::move(paths)),
      schema_(std::move(schema)),
      places_(schema_.variables().size()) {
  const auto places = bridge.comm().values_from_root<Place>([&] {
    std::vector<Place> found;
    for (std::size_t f = 0; f < paths_.size(); ++f) {
      const SerialFile file(paths_[f]);
      const Schema& header = file.schema();
      const ClassicLayout layout = layout_of(paths_[f], header, file.classic_format().value());
      files_.push_back({layout.format, layout.header_bytes, layout.record_bytes});
      for (std::size_t v = 0; v < layout.offsets.size(); ++v) {
        const Variable& stored = header.variables()[v];
        const Variable* own = schema_.find_variable(stored.name);
        if (own != nullptr && own->type == stored.type &&
            schema_.values_per_record(*own) == header.values_per_record(stored)) {
          found.push_back({f, schema_.variable_id(stored.name), layout.offsets[v]});
        }
      }
    }
    return found;
  });
  files_ = bridge.comm().values_from_root<File>([&] { return files_; });
  for (const Place& place : places) places_[place.variable].push_back(place);
}

bool SplitFiles::looks_after(std::size_t file) const {
  const auto& writers = bridge_.writers();
  return writers && static_cast<int>(file % writers->size()) == writers->rank();
}

std::string SplitFiles::path_of(std::size_t file) const {
  return is_temporary_ ? temporary_name(paths_[file]) : paths_[file];
}

void SplitFiles::for_own_files(const std::function<void(std::size_t)>& action) const {
  for (std::size_t f = 0; f < paths_.size(); ++f) {
    if (looks_after(f)) action(f);
  }
}

// Also puts the extent's values into the files' byte order.
void SplitFiles::add_pieces(const Extent& extent, PiecesByFile& pieces,
                            const std::function<bool(std::size_t)>& is_for_file) const {
  const Variable& variable = schema_.variables()[extent.variable];
  const std::int64_t width = size_of(variable.type);
  const std::int64_t values = schema_.values_per_record(variable);
  to_file_order(extent.data, extent.count, width);
  for (const Place& place : places_[extent.variable]) {
    if (is_for_file && !is_for_file(place.file)) continue;
    const std::int64_t begin =
        place.offset + extent.first / values * files_[place.file].record_bytes;
    pieces[place.file].push_back({begin + extent.first % values * width,
                                  std::string_view(extent.data, extent.count * width)});
  }
}

void SplitFiles::write_pieces_to(std::size_t file, std::vector<FilePiece> pieces, bool is_new) {
  for (const FilePiece& piece : pieces) bridge_.meters.bytes_written += std::ssize(piece.bytes);
  write_pieces(path_of(file), std::move(pieces), is_new);
}

// Local. With `header`, the files are created.
void SplitFiles::write_whole(std::span<const Binding> bindings, std::int64_t record,
                             const HeaderOf& header) {
  const Stopwatch watch(bridge_.meters.write);
  std::deque<std::string> copies;
  PiecesByFile pieces;
  for (const Binding& binding : bindings) {
    if (binding.where) continue;
    const int id = schema_.variable_id(binding.variable);
    const Variable& variable = schema_.variables()[id];
    const std::int64_t values = schema_.values_per_record(variable);
    const std::int64_t first = schema_.has_records(variable) ? record * values : 0;
    add_pieces({id, first, values, copies.emplace_back(binding.whole).data()}, pieces,
               binding.is_for_file);
  }
  for_own_files([&](std::size_t f) {
    const std::string start = header ? header(f) : "";
    pieces[f].push_back({0, start});
    write_pieces_to(f, std::move(pieces[f]), !start.empty());
  });
}

// A writer that has failed goes on taking the others' messages.
void SplitFiles::write_distributed(std::span<const Binding> bindings, std::int64_t record) {
  std::optional<Error> error;
  Buffer whole_batch;
  for (const auto& group : group_by_distribution(schema_, bindings, record)) {
    send_to_writers(bridge_, group, [&](const ArrivedBatch& batch) {
      if (error) return;
      PiecesByFile pieces;
      char* next = whole_batch.reserve(batch.bytes);
      batch.assemble([&](const std::vector<Extent>& slice) {
        for (Extent extent : slice) {
          const std::int64_t bytes =
              extent.count * size_of(schema_.variables()[extent.variable].type);
          std::memcpy(next, extent.data, bytes);
          extent.data = std::exchange(next, next + bytes);
          add_pieces(extent, pieces);
        }
      });
      const Stopwatch watch(bridge_.meters.write);
      error = attempt([&] {
        for (auto& [file, list] : pieces) write_pieces_to(file, std::move(list), false);
      });
    });
  }
  bridge_.comm().agree(error);
}

void SplitFiles::append_record(std::span<const Binding> bindings, std::int64_t record) {
  const Communicator& comm = bridge_.comm();
  comm.together([&] {
    if (bridge_.writers()) write_whole(bindings, record, {});
  });
  write_distributed(bindings, record);
  comm.together([&] {
    for_own_files(
        [&](std::size_t f) { set_record_count(paths_[f], files_[f].format, record + 1); });
  });
}

std::vector<FileWatch> SplitFiles::watches() const {
  std::vector<FileWatch> own;
  for_own_files([&](std::size_t f) { own.emplace_back(paths_[f], files_[f].header_bytes, false); });
  return own;
}

}  // namespace landio
