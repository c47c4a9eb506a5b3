#include "pio_bridge/transfer/transfer.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/stopwatch.hpp"
#include "core/vectorised.hpp"
#include "decomp/messages.hpp"

namespace landio {
namespace {

enum class Direction { to_file, from_file };

std::int64_t aligned(std::int64_t bytes, std::int64_t width) {
  return (bytes + width - 1) / width * width;
}

std::int64_t count_in(const Ranges& ranges, const Piece& piece) {
  return ranges.count_below(piece.end) - ranges.count_below(piece.begin);
}

// A message holds, for each piece, each plane's values at the owner's positions.
std::int64_t part_bytes(const Ranges& ranges, const Piece& piece) {
  return aligned(count_in(ranges, piece) * piece.planes * piece.variable->width, 8);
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

// Cuts a piece into pieces of at most `bytes`, or of one point's planes, in file order.
template <class Visit>
void for_each_slice(const Piece& piece, std::int64_t bytes, const Visit& visit) {
  const std::int64_t values = bytes / piece.variable->width;
  const std::int64_t planes = piece.variable->interleaved()
                                  ? piece.planes
                                  : std::max<std::int64_t>(values / (piece.end - piece.begin), 1);
  const std::int64_t points = std::max<std::int64_t>(values / planes, 1);
  for (std::int64_t plane = 0; plane < piece.planes; plane += planes) {
    for (std::int64_t begin = piece.begin; begin < piece.end; begin += points) {
      visit(Piece{piece.variable, piece.first_plane + plane, std::min(planes, piece.planes - plane),
                  begin, std::min(begin + points, piece.end)});
    }
  }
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
    Word* row = image + (offset - begin) * planes;
    for (; length > 0; --length, ++part, row += planes) {
      for (std::int64_t plane = 0; plane < planes; ++plane)
        copy(part + plane * count, row + plane, 1);
    }
  });
}

// One batch for each writer of every band.
class Round {
 public:
  Round(Bridge& bridge, const ExchangePlan& plan, BatchCutter& cutter)
      : bridge_(bridge), plan_(plan) {
    for (int turn = 0; turn < plan.writers_per_band && !cutter.done(); ++turn) {
      batches_.push_back(cutter.next());
    }
    if (bridge.writers()) prepare_writer(bridge.writers()->rank());
    prepare_owner();
  }

  void send() {
    const Stopwatch watch(bridge_.meters.exchange);
    copy_own_points();
    exchange_messages(bridge_.comm(), to_writers_, to_owners_);
  }

  [[nodiscard]] std::int64_t own_batch_bytes() const {
    std::int64_t bytes = 0;
    for (const Piece& piece : mine_) bytes += image_bytes(piece);
    return bytes;
  }

  void assemble(const BatchHandler& handle) {
    // Each slice visits every owner, which must stay cheap beside copying it.
    const std::int64_t slice_bytes = std::max<std::int64_t>(128 << 10, 4096 * std::ssize(parts_));
    std::vector<Extent> extents;
    for (const Piece& piece : mine_) {
      const bool needs_fill = has_holes(piece);
      for_each_slice(piece, slice_bytes, [&](const Piece& slice) {
        char* image = bridge_.staging.reserve(image_bytes(slice));
        {
          const Stopwatch watch(bridge_.meters.exchange);
          if (needs_fill) fill(slice, image);
          place_owners_points<Direction::to_file>(piece, slice, image);
        }
        extents.clear();
        add_extents(slice, image, extents);
        handle(extents);
      });
      pass_parts_of(piece);
    }
  }

  void load_and_take_apart(const BatchHandler& load) {
    char* staging = bridge_.staging.reserve(own_batch_bytes() + 8 * std::ssize(mine_));
    std::vector<char*> images;
    std::vector<Extent> extents;
    for (std::int64_t used = 0; const Piece& piece : mine_) {
      used = aligned(used, piece.variable->width);
      add_extents(piece, images.emplace_back(staging + used), extents);
      used += image_bytes(piece);
    }
    load(extents);
    const Stopwatch watch(bridge_.meters.exchange);
    for (std::size_t p = 0; p < mine_.size(); ++p) {
      place_owners_points<Direction::from_file>(mine_[p], mine_[p], images[p]);
      pass_parts_of(mine_[p]);
    }
  }

  void fetch() {
    const Stopwatch watch(bridge_.meters.exchange);
    exchange_messages(bridge_.comm(), to_owners_, to_writers_);
    copy_own_points();
  }

 private:
  struct OwnMessage {
    const ExchangePlan::Share* share;
    const Batch* batch;
    Message message;
  };

  void prepare_writer(int writer) {
    const std::size_t turn = writer % plan_.writers_per_band;
    if (turn >= batches_.size()) return;
    origin_ = writer / plan_.writers_per_band * plan_.band_length;
    for (Piece piece : batches_[turn]) {
      piece.end = std::min(piece.end, plan_.size - origin_);  // The last bands may be short.
      if (piece.end > piece.begin) mine_.push_back(piece);
    }

    std::int64_t bytes = 0;
    for (const auto& owner : plan_.owners) bytes += message_bytes(owner.ranges, mine_);
    char* next = bridge_.writer_side.reserve(bytes);
    for (const auto& owner : plan_.owners) {
      const Message message{owner.rank, next, static_cast<int>(message_bytes(owner.ranges, mine_))};
      parts_.push_back(next);
      next += message.bytes;
      if (owner.rank == bridge_.comm().rank()) {
        own_part_ = message.data;
      } else if (message.bytes > 0) {
        to_owners_.push_back(message);
      }
    }
  }

  void add_extents(const Piece& piece, char* image, std::vector<Extent>& extents) const {
    const DistributedVariable& variable = *piece.variable;
    const std::int64_t length = piece.end - piece.begin;
    const std::int64_t position = origin_ + piece.begin;
    if (variable.interleaved() || length == plan_.size) {
      const std::int64_t first = position * piece.planes + piece.first_plane * plan_.size;
      extents.push_back({variable.id, variable.first + first, length * piece.planes, image});
      return;
    }
    for (std::int64_t p = 0; p < piece.planes; ++p) {
      const std::int64_t first = (piece.first_plane + p) * plan_.size + position;
      extents.push_back(
          {variable.id, variable.first + first, length, image + p * length * variable.width});
    }
  }

  void prepare_owner() {
    std::int64_t bytes = 0;
    for (const auto& share : plan_.shares) {
      std::size_t writer = static_cast<std::size_t>(share.band) * plan_.writers_per_band;
      for (const Batch& batch : batches_) {
        const Message message{bridge_.writer_ranks()[writer++], own_part_,
                              static_cast<int>(message_bytes(share.ranges, batch))};
        if (message.bytes == 0) continue;
        own_messages_.push_back({&share, &batch, message});
        if (message.rank != bridge_.comm().rank()) bytes += message.bytes;
      }
    }
    char* next = bridge_.owner_side.reserve(bytes);
    for (OwnMessage& own : own_messages_) {
      if (own.message.rank == bridge_.comm().rank()) continue;
      own.message.data = next;
      next += own.message.bytes;
      to_writers_.push_back(own.message);
    }
  }

  void copy_own_points() const {
    for (const auto& [share, batch, message] : own_messages_) {
      char* part = message.data;
      for (const Piece& piece : *batch) {
        const std::int64_t count = count_in(share->ranges, piece);
        const PointList list{
            std::span(share->points).subspan(share->ranges.count_below(piece.begin), count),
            share->consecutive};
        for (std::int64_t p = 0; p < piece.planes && count > 0; ++p) {
          piece.variable->binding->copy(piece.first_plane + p, list,
                                        part + p * count * piece.variable->width);
        }
        part += part_bytes(share->ranges, piece);
      }
    }
  }

  [[nodiscard]] bool has_holes(const Piece& piece) const {
    std::int64_t holes = piece.end - piece.begin;
    for (const auto& owner : plan_.owners) holes -= count_in(owner.ranges, piece);
    return holes != 0;
  }

  template <Direction direction>
  void place_owners_points(const Piece& piece, const Piece& slice, char* image) const {
    with_word_of(piece.variable->width, [&](auto zero) {
      using Word = decltype(zero);
      for (std::size_t o = 0; o < parts_.size(); ++o) {
        place<direction>(plan_.owners[o].ranges, piece, reinterpret_cast<Word*>(parts_[o]), slice,
                         reinterpret_cast<Word*>(image));
      }
    });
  }

  void pass_parts_of(const Piece& piece) {
    for (std::size_t o = 0; o < parts_.size(); ++o) {
      parts_[o] += part_bytes(plan_.owners[o].ranges, piece);
    }
  }

  Bridge& bridge_;
  const ExchangePlan& plan_;
  std::vector<Batch> batches_;

  // As an owner. What it owes itself is packed straight into `own_part_`.
  std::vector<OwnMessage> own_messages_;
  std::vector<Message> to_writers_;

  // As a writer.
  Batch mine_;
  std::int64_t origin_ = 0;   ///< Where its band begins.
  std::vector<char*> parts_;  ///< Per owner in the plan, its part of the next piece.
  char* own_part_ = nullptr;
  std::vector<Message> to_owners_;
};

void for_each_round(Bridge& bridge, std::span<const DistributedVariable> variables,
                    const std::function<void(Round&)>& take) {
  const ExchangePlan& plan = bridge.plan_for(variables.front().binding->where);
  // A writer holds a copy of a value for each rank that reads it.
  const std::int64_t readers = variables.front().binding->where->readers;
  const std::int64_t batch_bytes = std::max<std::int64_t>(bridge.batch_bytes() / readers, 8);
  for (BatchCutter cutter(variables, plan.band_length, batch_bytes); !cutter.done();) {
    Round round(bridge, plan, cutter);
    take(round);
  }
}

}  // namespace

void send_to_writers(Bridge& bridge, std::span<const DistributedVariable> variables,
                     const std::function<void(const ArrivedBatch&)>& store) {
  for_each_round(bridge, variables, [&](Round& round) {
    round.send();
    if (!bridge.writers()) return;
    store({round.own_batch_bytes(), [&](const BatchHandler& handle) { round.assemble(handle); }});
  });
}

void fetch_from_writers(Bridge& bridge, std::span<const DistributedVariable> variables,
                        const BatchHandler& load) {
  for_each_round(bridge, variables, [&](Round& round) {
    if (bridge.writers()) round.load_and_take_apart(load);
    round.fetch();
  });
}

void for_each_batch(Bridge& bridge, const Schema& schema, std::span<const Extent> ranges,
                    const BatchHandler& handle) {
  const std::int64_t capacity = bridge.batch_bytes() / 8 * 8;
  char* const staging = bridge.staging.reserve(capacity);
  std::vector<Extent> batch;
  std::int64_t used = 0;
  for (const Extent& range : ranges) {
    const std::int64_t width = size_of(schema.variables()[range.variable].type);
    for (std::int64_t done = 0; done < range.count;) {
      const std::int64_t count = std::min(range.count - done, (capacity - used) / width);
      batch.push_back({range.variable, range.first + done, count, staging + used});
      done += count;
      used = (used + aligned(count * width, 8)) % capacity;
      if (used == 0) handle(std::exchange(batch, {}));
    }
  }
  if (!batch.empty()) handle(batch);
}

}  // namespace landio
