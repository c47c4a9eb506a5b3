#include "pio_bridge/compress/compress_files.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <queue>
#include <utility>

#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "pio_bridge/compress/chunks.hpp"
#include "pio_bridge/compress/deflater.hpp"
#include "pio_bridge/compress/netcdf4_encoder.hpp"

namespace landio {
namespace {

// What a rank compresses before it writes. This bounds its memory, and the copies that wait.
constexpr std::int64_t bytes_per_round = 32 << 20;

// The indices of `sizes` that `hand` gets, when each goes to whichever holds least, largest first.
std::vector<std::size_t> share_by_size(std::span<const std::int64_t> sizes, int hand, int hands) {
  std::vector<std::size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return sizes[i]; });
  using Load = std::pair<std::int64_t, int>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (int h = 0; h < hands && h < std::ssize(sizes); ++h) loads.emplace(0, h);
  std::vector<std::size_t> own;
  for (const std::size_t i : order) {
    const auto [load, lightest] = loads.top();
    loads.pop();
    loads.emplace(load + sizes[i], lightest);
    if (lightest == hand) own.push_back(i);
  }
  std::ranges::sort(own);
  return own;
}

ClassicHeader header_on_all(const Communicator& team, const std::string& path) {
  ClassicHeader header;
  const std::string bytes = team.from_root([&] {
    header = read_classic_header(path);
    check_length(path, header.layout, header.schema.records());
    return header.bytes;
  });
  return team.is_root() ? header : decode_classic_header(bytes);
}

// A file's compressed copy under its temporary name, and the parts of it that this rank wrote.
struct CompressedCopy {
  struct Part {
    std::int64_t offset;
    std::int64_t bytes;
    std::uint64_t hash;
  };
  std::string original;
  std::vector<Part> parts{};

  void write(const std::vector<FilePiece>& pieces) {
    if (pieces.empty()) return;
    write_pieces(temporary_name(original), pieces, false);
    start_writeback(temporary_name(original));
    for (const auto& [offset, bytes] : pieces)
      parts.push_back({offset, std::ssize(bytes), hash_of(bytes)});
  }
};

// Some ranks that compress files together, one after another. Methods are collective over them.
class CompressionTeam {
 public:
  CompressionTeam(Communicator team, int level)
      : team_(std::move(team)), level_(level), deflater_(level) {}

  // Copies wait to be synced together, which costs many small ones far less.
  void compress(const std::string& path, std::int64_t size, bool must_shrink) {
    CompressedCopy copy{path};
    or_leave(path, [&] {
      if (write_copy(copy, must_shrink ? size : std::numeric_limits<std::int64_t>::max()))
        return waiting_.push_back(std::move(copy));
      team_.on_root([&] { remove_file(temporary_name(path)); });
    });
    waiting_bytes_ += size;
    if (waiting_bytes_ >= bytes_per_round) replace_originals();
  }

  void replace_originals() {
    for (const CompressedCopy& copy : waiting_) or_leave(copy.original, [&] { replace(copy); });
    // Whichever name a crash leaves, it leads to a whole file.
    if (team_.is_root() && !waiting_.empty()) {
      if (const auto error = attempt([&] { sync_path(directory_of(waiting_.front().original)); }))
        warnings.push_back(fmt::format("a crash may undo the compression: {}", error->what()));
    }
    waiting_.clear();
    waiting_bytes_ = 0;
  }

  std::vector<std::string> warnings;  ///< On its first rank.

 private:
  void or_leave(const std::string& path, const std::function<void()>& action) {
    const auto error = attempt(action);
    if (!error || !team_.is_root()) return;
    attempt([&] { remove_file(temporary_name(path)); });
    warnings.push_back(fmt::format("{} stays uncompressed: {}", path, error->what()));
  }

  // Gives up, and returns false, once the copy would reach `limit` bytes. Chunks follow the header
  // in the plan's order, so the copy is the same on any number of ranks.
  bool write_copy(CompressedCopy& copy, std::int64_t limit) {
    const ClassicHeader header = header_on_all(team_, copy.original);
    ChunkPlan plan(header);
    std::optional<Netcdf4Encoder> encoder;
    std::int64_t end = team_.values_from_root<std::int64_t>([&] {
      const auto bytes = encoder.emplace(header.schema, plan.storage, level_).header_bytes();
      if (bytes < limit) write_pieces(temporary_name(copy.original), {}, true);
      return std::vector{bytes};
    })[0];

    for (std::span<const Stretch> left = plan.stretches; !left.empty() && end < limit;) {
      std::vector<std::int64_t> sizes;
      for (auto room = bytes_per_round * team_.size(); room > 0 && sizes.size() < left.size();) {
        room -= sizes.emplace_back(left[sizes.size()].bytes);
      }
      const auto round = left.first(sizes.size());
      left = left.subspan(sizes.size());

      // By the number of the stretch, and of the chunk, within the round.
      std::vector<std::string> packed(round.size());
      const Chunk* first = round.front().chunks.data();
      std::vector<std::int64_t> chunk_bytes(&round.back().chunks.back() + 1 - first);
      team_.together([&] {
        for (const std::size_t s : share_by_size(sizes, team_.rank(), team_.size())) {
          packed[s] =
              pack(copy.original, header, round[s], &chunk_bytes[round[s].chunks.data() - first]);
        }
      });
      team_.sum(chunk_bytes);

      std::vector<FilePiece> pieces;
      for (std::size_t s = 0; s < round.size(); ++s) {
        if (!packed[s].empty()) pieces.push_back({end, packed[s]});
        for (const Chunk& chunk : round[s].chunks) {
          plan.storage[chunk.variable].chunks[chunk.index] = {end, chunk_bytes[&chunk - first]};
          end += chunk_bytes[&chunk - first];
        }
      }
      if (end < limit) team_.together([&] { copy.write(pieces); });
    }
    if (end < limit) team_.on_root([&] { copy.write({{0, encoder->header(end)}}); });
    return end < limit;
  }

  // Local. The stretch's chunks as they are stored, end to end, and in `sizes` the size of each.
  std::string pack(const std::string& path, const ClassicHeader& header, const Stretch& stretch,
                   std::int64_t* sizes) {
    gather(path, stretch, header.layout.record_bytes);
    std::string packed;
    for (char* values = gathered_.reserve(0); const Chunk& chunk : stretch.chunks) {
      const Variable& variable = header.schema.variables()[chunk.variable];
      std::string_view stored =
          deflater_.shuffled({values, std::size_t(chunk.bytes)}, size_of(variable.type));
      if (!variable.dimensions.empty()) stored = deflater_.deflated(stored);
      packed += stored;
      *sizes++ = std::ssize(stored);
      values += chunk.bytes;
    }
    return packed;
  }

  // Local. Reads the stretch's chunks, end to end. What juts out of a variable is zero.
  void gather(const std::string& path, const Stretch& stretch, std::int64_t stride) {
    const Descriptor file(path, O_RDONLY);
    char* const gathered = gathered_.reserve(stretch.bytes);
    const std::int64_t runs = stretch.chunks.front().runs;
    const bool reads_through = runs > 1 && stride - stretch.width() < 4096;
    const std::int64_t at_once = reads_through ? (1 << 20) / stride + 1 : 1;
    for (std::int64_t first = 0; first < runs; first += at_once) {
      const std::int64_t count = std::min(at_once, runs - first);
      const std::int64_t bytes = (count - 1) * stride + stretch.width();
      const std::span read(read_.reserve(bytes), bytes);
      file.fill(stretch.offset() + first * stride, read);
      for (char* values = gathered; const Chunk& chunk : stretch.chunks) {
        const std::int64_t room = chunk.bytes / runs;
        for (std::int64_t run = 0; run < count; ++run) {
          char* to = values + (first + run) * room;
          std::memcpy(to, &read[chunk.offset - stretch.offset() + run * stride], chunk.run_bytes);
          std::fill(to + chunk.run_bytes, to + room, 0);
        }
        values += chunk.bytes;
      }
    }
  }

  // Parts are read back only once all are synced, in case one node's cache undid another's write.
  void replace(const CompressedCopy& copy) {
    const std::string temporary = temporary_name(copy.original);
    team_.together([&] {
      if (!copy.parts.empty()) sync_path(temporary);
    });
    team_.together([&] {
      for (const auto& part : copy.parts) {
        const std::span bytes(read_.reserve(part.bytes), part.bytes);
        read_into(temporary, part.offset, bytes);
        if (hash_of({bytes.data(), bytes.size()}) == part.hash) continue;
        fail(ErrorKind::io, "{} reads back wrongly; check the disk", temporary);
      }
    });
    team_.on_root([&] { replace_by_temporary(copy.original); });
  }

  Communicator team_;
  int level_;
  Deflater deflater_;
  Buffer read_;
  Buffer gathered_;
  std::vector<CompressedCopy> waiting_;
  std::int64_t waiting_bytes_ = 0;
};

}  // namespace

std::vector<std::string> compress_files(const Communicator& comm,
                                        const std::vector<std::string>& paths, int deflate_level,
                                        bool must_shrink) {
  if (paths.empty()) return {};
  const auto sizes = comm.values_from_root<std::int64_t>([&] {
    std::vector<std::int64_t> all(paths.size());  // 0 for a file that was archived meanwhile.
    for (std::size_t p = 0; p < paths.size(); ++p) attempt([&] { all[p] = file_size(paths[p]); });
    return all;
  });
  const int teams = static_cast<int>(std::min<std::int64_t>(comm.size(), std::ssize(paths)));
  const int own_team = comm.rank() % teams;
  CompressionTeam team(comm.split(own_team), deflate_level);
  for (const std::size_t p : share_by_size(sizes, own_team, teams)) {
    if (sizes[p] > 0) team.compress(paths[p], sizes[p], must_shrink);
  }
  team.replace_originals();
  return comm.lines_of_all(std::move(team.warnings));
}

}  // namespace landio
