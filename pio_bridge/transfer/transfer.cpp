#include "pio_bridge/transfer/transfer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/stopwatch.hpp"
#include "core/vectorised.hpp"

namespace landio {
namespace {

enum class Direction { to_file, from_file };

std::int64_t count_in(const Ranges& ranges, const Piece& piece) {
  return ranges.count_below(piece.end) - ranges.count_below(piece.begin);
}

// A message holds, for each piece, each plane's values at the owner's positions.
std::int64_t part_bytes(const Ranges& ranges, const Piece& piece) {
  return aligned(count_in(ranges, piece) * piece.planes * piece.variable->width);
}

std::int64_t message_bytes(const Ranges& ranges, const Batch& batch) {
  std::int64_t bytes = 0;
  for (const Piece& piece : batch) bytes += part_bytes(ranges, piece);
  return bytes;
}

template <class Word>
LANDIO_VECTORISED void fill_words(Word* words, std::int64_t count, Word value) {
  std::fill_n(words, count, value);
}

void fill(const Piece& piece, char* image) {
  with_word_of(piece.variable->width, [&](auto zero) {
    using Word = decltype(zero);
    fill_words(reinterpret_cast<Word*>(image), (piece.end - piece.begin) * piece.planes,
               static_cast<Word>(piece.variable->fill));
  });
}

std::int64_t image_bytes(const Piece& piece) {
  return (piece.end - piece.begin) * piece.planes * piece.variable->width;
}

// Moves values between one owner's part of a piece and the image in the file of a slice of it.
template <Direction direction, class Word>
void place(const Ranges& ranges, const Piece& piece, Word* part, const Piece& slice, Word* image) {
  const auto copy = [](Word* in_part, Word* in_image, std::int64_t count) {
    if (direction == Direction::to_file) std::swap(in_part, in_image);
    std::memcpy(in_part, in_image, count * sizeof(Word));
  };
  const std::int64_t count = count_in(ranges, piece);
  const std::int64_t planes = slice.planes;
  const std::int64_t begin = slice.begin;
  part += (slice.first_plane - piece.first_plane) * count + ranges.count_below(begin) -
          ranges.count_below(piece.begin);
  if (!piece.variable->interleaved()) {
    for (std::int64_t plane = 0; plane < planes; ++plane, image += slice.end - begin) {
      Word* next = part + plane * count;
      ranges.for_each(begin, slice.end, [&](std::int64_t offset, std::int64_t length) {
        copy(next, image + (offset - begin), length);
        next += length;
      });
    }
    return;
  }
  ranges.for_each(begin, slice.end, [&](std::int64_t offset, std::int64_t length) {
    Word* rows = image + (offset - begin) * planes;
    constexpr std::int64_t cached_rows = 64;
    for (; length > 0; length -= cached_rows, rows += cached_rows * planes) {
      const std::int64_t points = std::min(length, cached_rows);
      for (std::int64_t plane = 0; plane < planes; ++plane) {
        Word* in_plane = part + plane * count;
#pragma GCC unroll 4
        for (std::int64_t p = 0; p < points; ++p) copy(in_plane + p, rows + p * planes + plane, 1);
      }
      part += points;
    }
  });
}

// For all owners, whose `parts` of the piece come in the plan's order.
template <Direction direction, class Char>
void place_all(const ExchangePlan& plan, const Piece& piece, const std::vector<Char*>& parts,
               const Piece& slice, char* image) {
  with_word_of(piece.variable->width, [&](auto zero) {
    using Word = decltype(zero);
    for (std::size_t o = 0; o < parts.size(); ++o) {
      place<direction>(plan.owners[o].ranges, piece,
                       reinterpret_cast<Word*>(const_cast<char*>(parts[o])), slice,
                       reinterpret_cast<Word*>(image));
    }
  });
}

template <class Char>
void pass_parts(const ExchangePlan& plan, const Piece& piece, std::vector<Char*>& parts) {
  for (std::size_t o = 0; o < parts.size(); ++o)
    parts[o] += part_bytes(plan.owners[o].ranges, piece);
}

bool has_holes(const ExchangePlan& plan, const Piece& piece) {
  std::int64_t holes = piece.end - piece.begin;
  for (const auto& owner : plan.owners) holes -= count_in(owner.ranges, piece);
  return holes != 0;
}

}  // namespace

Round::Round(const Bridge& bridge, const ExchangePlan& plan, BatchCutter& cutter)
    : plan_(&plan), rank_(bridge.comm().rank()) {
  std::vector<Batch> batches;
  for (int turn = 0; turn < plan.writers_per_band && !cutter.done(); ++turn)
    batches.push_back(cutter.next());
  if (bridge.writers()) plan_as_writer(bridge.writers()->rank(), batches);
  plan_as_owner(bridge, batches);
}

void Round::plan_as_writer(int writer, const std::vector<Batch>& batches) {
  const std::size_t turn = writer % plan_->writers_per_band;
  if (turn >= batches.size()) return;
  origin_ = writer / plan_->writers_per_band * plan_->band_length;
  for (Piece piece : batches[turn]) {
    piece.end = std::min(piece.end, plan_->size - origin_);  // The last bands may be short.
    if (piece.end > piece.begin) bytes_ += image_bytes(mine_.emplace_back(piece));
  }
  for (const auto& owner : plan_->owners) {
    const auto bytes = static_cast<int>(message_bytes(owner.ranges, mine_));
    from_owners_.push_back({owner.rank, writer_bytes_, bytes});
    writer_bytes_ += bytes;
  }
  arrives_in_order_ =
      from_owners_.size() == 1 && std::ranges::none_of(mine_, [&](const Piece& piece) {
        return piece.variable->interleaved() || has_holes(*plan_, piece);
      });
}

void Round::plan_as_owner(const Bridge& bridge, const std::vector<Batch>& batches) {
  for (const auto& share : plan_->shares) {
    std::size_t next_writer = static_cast<std::size_t>(share.band) * plan_->writers_per_band;
    for (const Batch& batch : batches) {
      const int writer = bridge.writer_ranks()[next_writer++];
      const auto bytes = static_cast<int>(message_bytes(share.ranges, batch));
      if (bytes == 0) continue;
      std::int64_t offset = writer == rank_
                                ? std::ranges::find(from_owners_, rank_, &Part::rank)->offset
                                : std::exchange(owner_bytes_, owner_bytes_ + bytes);
      to_writers_.push_back({writer, offset, bytes});
      for (const Piece& piece : batch) {
        const std::int64_t count = count_in(share.ranges, piece);
        if (count == 0) continue;
        const auto points =
            std::span(share.points).subspan(share.ranges.count_below(piece.begin), count);
        own_points_.push_back({piece.variable->binding,
                               piece.first_plane,
                               piece.planes,
                               {points, share.consecutive},
                               count * piece.variable->width,
                               offset,
                               writer == rank_});
        offset += part_bytes(share.ranges, piece);
      }
    }
  }
}

std::vector<Message> Round::messages(const std::vector<Part>& parts, char* buffer) const {
  std::vector<Message> list;
  for (const Part& part : parts) {
    if (part.rank != rank_ && part.bytes > 0)
      list.push_back({part.rank, buffer + part.offset, part.bytes});
  }
  return list;
}

void Round::copy_own_points(char* owner_side, char* writer_side) const {
  for (const OwnPoints& own : own_points_) {
    char* part = (own.stays_here ? writer_side : owner_side) + own.offset;
    PointList list = own.list;
    if (own.binding->packs_many_planes) list.planes = own.planes;
    for (std::int64_t p = 0; p < own.planes; p += list.planes)
      own.binding->copy(own.first_plane + p, list, part + p * own.plane_bytes);
  }
}

void Round::add_blocks(const Piece& piece, char* image, std::vector<Block>& blocks) const {
  const DistributedVariable& variable = *piece.variable;
  const std::int64_t length = piece.end - piece.begin;
  const std::int64_t position = origin_ + piece.begin;
  if (variable.interleaved() || length == plan_->size) {
    const std::int64_t first = position * piece.planes + piece.first_plane * plan_->size;
    blocks.push_back({variable.id, first, length * piece.planes, image});
    return;
  }
  for (std::int64_t p = 0; p < piece.planes; ++p) {
    const std::int64_t first = (piece.first_plane + p) * plan_->size + position;
    blocks.push_back({variable.id, first, length, image + p * length * variable.width});
  }
}

char* Round::pack(Bridge& bridge, Buffer& parts) const {
  const Stopwatch watch(bridge.meters.exchange);
  char* writer_side = parts.reserve(writer_bytes_);
  copy_own_points(bridge.owner_side.reserve(owner_bytes_), writer_side);
  return writer_side;
}

void Round::send(Bridge& bridge, char* parts) const {
  const Stopwatch watch(bridge.meters.exchange);
  bridge.comm().exchange(messages(to_writers_, bridge.owner_side.reserve(0)),
                         messages(from_owners_, parts));
}

std::vector<Block> Round::blocks_to_read(Bridge& bridge) const {
  char* image = bridge.staging.reserve(bytes_ + 8 * std::ssize(mine_));
  std::vector<Block> blocks;
  for (const Piece& piece : mine_) {
    add_blocks(piece, image, blocks);
    image += aligned(image_bytes(piece));
  }
  return blocks;
}

void Round::fetch(Bridge& bridge) const {
  const Stopwatch watch(bridge.meters.exchange);
  char* owner_side = bridge.owner_side.reserve(owner_bytes_);
  char* writer_side = bridge.writer_side.reserve(writer_bytes_);
  std::vector<char*> parts;
  parts.reserve(from_owners_.size());
  for (const Part& part : from_owners_) parts.push_back(writer_side + part.offset);
  for (char* image = bridge.staging.reserve(0); const Piece& piece : mine_) {
    place_all<Direction::from_file>(*plan_, piece, parts, piece, image);
    pass_parts(*plan_, piece, parts);
    image += aligned(image_bytes(piece));
  }
  bridge.comm().exchange(messages(from_owners_, writer_side), messages(to_writers_, owner_side));
  copy_own_points(owner_side, writer_side);
}

Assembly::Assembly(const Round& round, const char* parts, Buffer& staging)
    : round_(round), staging_(staging) {
  for (const Round::Part& part : round.from_owners_) parts_.push_back(parts + part.offset);
  blocks_.reserve(round.mine_.size());
}

// A slice is some whole planes, or some points of one plane, or of all if they are interleaved.
std::span<const Block> Assembly::next() {
  const ExchangePlan& plan = *round_.plan_;
  // Each slice visits every owner, which must stay cheap beside copying it.
  const std::int64_t slice_bytes = std::max<std::int64_t>(128 << 10, 4096 * std::ssize(parts_));
  blocks_.clear();
  for (; round_.arrives_in_order_ && piece_ < round_.mine_.size(); ++piece_) {
    const Piece& piece = round_.mine_[piece_];
    round_.add_blocks(piece, const_cast<char*>(parts_[0]), blocks_);
    parts_[0] += aligned(image_bytes(piece));
  }
  for (std::int64_t used = 0; piece_ < round_.mine_.size();) {
    const Piece& piece = round_.mine_[piece_];
    const std::int64_t length = piece.end - piece.begin;
    Piece slice{piece.variable, piece.first_plane + planes_done_, piece.planes - planes_done_,
                piece.begin + points_done_, piece.end};
    if (points_done_ > 0 || image_bytes(slice) > slice_bytes) {
      const std::int64_t values = slice_bytes / piece.variable->width;
      if (!piece.variable->interleaved())
        slice.planes = std::clamp<std::int64_t>(values / length, 1, slice.planes);
      slice.end =
          std::min(slice.end, slice.begin + std::max<std::int64_t>(values / slice.planes, 1));
    }
    if (used > 0 && used + image_bytes(slice) > slice_bytes) break;
    char* image = staging_.reserve(std::max(slice_bytes, image_bytes(slice))) + used;
    used += aligned(image_bytes(slice));
    if (has_holes(plan, slice)) fill(slice, image);
    place_all<Direction::to_file>(plan, piece, parts_, slice, image);
    round_.add_blocks(slice, image, blocks_);

    points_done_ = slice.end < piece.end ? slice.end - piece.begin : 0;
    if (points_done_ == 0) planes_done_ += slice.planes;
    if (planes_done_ < piece.planes) continue;
    planes_done_ = 0;
    pass_parts(plan, piece, parts_);
    ++piece_;
  }
  return blocks_;
}

Transfer::Transfer(Bridge& bridge, const FileLayout& layout, std::span<const Binding> bindings)
    : groups(group_by_distribution(layout, bindings)) {
  for (const Binding& binding : bindings) {
    if (binding.where) continue;
    whole.push_back({&binding, layout.schema.variable_id(binding.variable), [&](int file) {
                       return bridge.looks_after(file) &&
                              (!binding.is_for_file || binding.is_for_file(file));
                     }});
  }
  sort_in_file_order(layout, whole);
  for (const auto& variables : groups) {
    const DistributionPtr& where = variables.front().binding->where;
    const ExchangePlan& plan = bridge.plan_for(where);
    // A writer holds a copy of a value for each rank that reads it.
    const std::int64_t bytes = std::max<std::int64_t>(bridge.batch_bytes() / where->readers, 8);
    for (BatchCutter cutter(variables, plan.band_length, bytes); !cutter.done();)
      rounds.emplace_back(bridge, plan, cutter);
  }
}

}  // namespace landio
