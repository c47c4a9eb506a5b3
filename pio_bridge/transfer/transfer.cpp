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

std::int64_t count_in(const Runs& runs, const Piece& piece) {
  return runs.count_below(piece.end) - runs.count_below(piece.begin);
}

// A message holds, for each piece, each plane's values at the owner's positions.
std::int64_t part_bytes(const Runs& runs, const Piece& piece) {
  return aligned(count_in(runs, piece) * piece.planes * piece.variable->width, 8);
}

std::int64_t message_bytes(const Runs& runs, const Batch& batch) {
  std::int64_t bytes = 0;
  for (const Piece& piece : batch) bytes += part_bytes(runs, piece);
  return bytes;
}

template <class Word>
LANDIO_VECTORISED void fill_words(Word* words, std::int64_t count, Word value) {
  std::fill_n(words, count, value);
}

// Moves one owner's part of a piece between its message and the piece's image of the file.
template <Direction direction, class Word>
void place(const Runs& runs, const Piece& piece, Word* part, Word* image) {
  const auto copy = [](Word* in_part, Word* in_image, std::int64_t count) {
    if (direction == Direction::to_file) std::swap(in_part, in_image);
    std::memcpy(in_part, in_image, count * sizeof(Word));
  };
  if (!piece.variable->interleaved()) {
    for (std::int64_t plane = 0; plane < piece.planes; ++plane, image += piece.end - piece.begin) {
      runs.for_each(piece.begin, piece.end, [&](std::int64_t offset, std::int64_t length) {
        copy(part, image + (offset - piece.begin), length);
        part += length;
      });
    }
    return;
  }
  const std::int64_t count = count_in(runs, piece);
  const std::int64_t planes = piece.planes;
  runs.for_each(piece.begin, piece.end, [&](std::int64_t offset, std::int64_t length) {
    Word* row = image + (offset - piece.begin) * planes;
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

  [[nodiscard]] const std::vector<Extent>& extents() const { return extents_; }

  void to_file() {
    const Stopwatch watch(bridge_.meters.exchange);
    copy_own_points();
    exchange_messages(bridge_.comm(), to_writers_, to_owners_);
    fill_holes();
    place_owners_points<Direction::to_file>();
  }

  void from_file() {
    const Stopwatch watch(bridge_.meters.exchange);
    place_owners_points<Direction::from_file>();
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
    const std::int64_t origin = writer / plan_.writers_per_band * plan_.band_length;
    std::int64_t bytes = 0;
    std::vector<std::int64_t> offsets;
    for (Piece piece : batches_[turn]) {
      piece.end = std::min(piece.end, plan_.size - origin);  // The last bands may be short.
      if (piece.end <= piece.begin) continue;
      offsets.push_back(aligned(bytes, piece.variable->width));
      bytes = offsets.back() + (piece.end - piece.begin) * piece.planes * piece.variable->width;
      mine_.push_back(piece);
    }
    char* staging = bridge_.staging.reserve(bytes);
    for (std::size_t p = 0; p < mine_.size(); ++p) {
      images_.push_back(staging + offsets[p]);
      add_extents(mine_[p], origin, images_.back());
    }

    bytes = 0;
    for (const auto& owner : plan_.owners) bytes += message_bytes(owner.runs, mine_);
    char* next = bridge_.writer_side.reserve(bytes);
    for (const auto& owner : plan_.owners) {
      const Message message{owner.rank, next, static_cast<int>(message_bytes(owner.runs, mine_))};
      parts_.push_back(next);
      next += message.bytes;
      if (owner.rank == bridge_.comm().rank()) {
        own_part_ = message.data;
      } else if (message.bytes > 0) {
        to_owners_.push_back(message);
      }
    }
  }

  void add_extents(const Piece& piece, std::int64_t origin, char* image) {
    const DistributedVariable& variable = *piece.variable;
    const std::int64_t length = piece.end - piece.begin;
    const std::int64_t position = origin + piece.begin;
    if (variable.interleaved() || length == plan_.size) {
      const std::int64_t first = position * piece.planes + piece.first_plane * plan_.size;
      extents_.push_back({variable.id, variable.first + first, length * piece.planes, image});
      return;
    }
    for (std::int64_t p = 0; p < piece.planes; ++p) {
      const std::int64_t first = (piece.first_plane + p) * plan_.size + position;
      extents_.push_back(
          {variable.id, variable.first + first, length, image + p * length * variable.width});
    }
  }

  void prepare_owner() {
    std::int64_t bytes = 0;
    for (const auto& share : plan_.shares) {
      std::size_t writer = static_cast<std::size_t>(share.band) * plan_.writers_per_band;
      for (const Batch& batch : batches_) {
        const Message message{bridge_.writer_ranks()[writer++], own_part_,
                              static_cast<int>(message_bytes(share.runs, batch))};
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
        const std::int64_t count = count_in(share->runs, piece);
        const PointList list{
            std::span(share->points).subspan(share->runs.count_below(piece.begin), count),
            share->consecutive};
        for (std::int64_t p = 0; p < piece.planes && count > 0; ++p) {
          piece.variable->binding->copy(piece.first_plane + p, list,
                                        part + p * count * piece.variable->width);
        }
        part += part_bytes(share->runs, piece);
      }
    }
  }

  void fill_holes() const {
    for (std::size_t p = 0; p < mine_.size(); ++p) {
      const Piece& piece = mine_[p];
      std::int64_t holes = piece.end - piece.begin;
      for (const auto& owner : plan_.owners) holes -= count_in(owner.runs, piece);
      if (holes == 0) continue;
      with_word_of(piece.variable->width, [&](auto zero) {
        using Word = decltype(zero);
        fill_words(reinterpret_cast<Word*>(images_[p]), (piece.end - piece.begin) * piece.planes,
                   static_cast<Word>(piece.variable->fill));
      });
    }
  }

  template <Direction direction>
  void place_owners_points() const {
    for (std::size_t o = 0; o < parts_.size(); ++o) {
      const Runs& runs = plan_.owners[o].runs;
      char* part = parts_[o];
      for (std::size_t p = 0; p < mine_.size(); ++p) {
        with_word_of(mine_[p].variable->width, [&](auto zero) {
          using Word = decltype(zero);
          place<direction>(runs, mine_[p], reinterpret_cast<Word*>(part),
                           reinterpret_cast<Word*>(images_[p]));
        });
        part += part_bytes(runs, mine_[p]);
      }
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
  std::vector<char*> images_;  ///< Per piece of `mine_`.
  std::vector<char*> parts_;   ///< Per owner in the plan.
  char* own_part_ = nullptr;
  std::vector<Message> to_owners_;
  std::vector<Extent> extents_;
};

void move_variables(Bridge& bridge, std::span<const DistributedVariable> variables,
                    Direction direction, const BatchHandler& handle) {
  const ExchangePlan& plan = bridge.plan_for(variables.front().binding->where);
  // A writer holds a copy of a value for each rank that reads it.
  const std::int64_t readers = variables.front().binding->where->readers;
  const std::int64_t batch_bytes = std::max<std::int64_t>(bridge.batch_bytes() / readers, 8);
  for (BatchCutter cutter(variables, plan.band_length, batch_bytes); !cutter.done();) {
    Round round(bridge, plan, cutter);
    if (direction == Direction::to_file) round.to_file();
    if (bridge.writers()) handle(round.extents());
    if (direction == Direction::from_file) round.from_file();
  }
}

}  // namespace

void send_to_writers(Bridge& bridge, std::span<const DistributedVariable> variables,
                     const BatchHandler& store) {
  move_variables(bridge, variables, Direction::to_file, store);
}

void fetch_from_writers(Bridge& bridge, std::span<const DistributedVariable> variables,
                        const BatchHandler& load) {
  move_variables(bridge, variables, Direction::from_file, load);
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
