#pragma once

#include <span>
#include <vector>

#include "pio_bridge/transfer/batches.hpp"
#include "pio_bridge/transfer/bridge.hpp"

namespace landio {

/// One batch for each writer of every band, and the messages that carry them. It holds no values,
/// so it serves every record.
class Round {
 public:
  Round(const Bridge& bridge, const ExchangePlan& plan, BatchCutter& cutter);

  /// Of this rank's batch, as it lies in the file. A writer's may be empty too.
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

  /// Local. Packs this rank's points, and returns the place in `parts` where send() must be told to
  /// leave a writer's batch.
  char* pack(Bridge& bridge, Buffer& parts) const;
  /// Collective. The batch arrives owner by owner, with land points only.
  void send(Bridge& bridge, char* parts) const;

  /// The mirror image. A writer reads these blocks, which lie in the bridge's staging buffer.
  [[nodiscard]] std::vector<Block> blocks_to_read(Bridge& bridge) const;
  /// Collective. Then the owners get their points.
  void fetch(Bridge& bridge) const;

 private:
  friend class Assembly;
  /// A message, by its place in a buffer.
  struct Part {
    int rank;
    std::int64_t offset;
    int bytes;
  };
  /// This rank's points of some planes of a variable, and their place in a buffer.
  struct OwnPoints {
    const Binding* binding;
    std::int64_t first_plane;
    std::int64_t planes;
    PointList list;
    std::int64_t plane_bytes;
    std::int64_t offset;
    bool stays_here;  ///< It is then packed straight into the writer's side.
  };

  void plan_as_writer(int writer, const std::vector<Batch>& batches);
  void plan_as_owner(const Bridge& bridge, const std::vector<Batch>& batches);
  void add_blocks(const Piece& piece, char* image, std::vector<Block>& blocks) const;
  void copy_own_points(char* owner_side, char* writer_side) const;
  std::vector<Message> messages(const std::vector<Part>& parts, char* buffer) const;

  const ExchangePlan* plan_;
  int rank_;

  // As an owner.
  std::vector<OwnPoints> own_points_;
  std::vector<Part> to_writers_;
  std::int64_t owner_bytes_ = 0;

  // As a writer.
  Batch mine_;
  std::int64_t origin_ = 0;  ///< Where its band begins.
  std::int64_t bytes_ = 0;
  std::vector<Part> from_owners_;  ///< In the plan's order.
  std::int64_t writer_bytes_ = 0;
  bool arrives_in_order_ = false;  ///< Whether one owner has all of it, as it lies in the file.
};

/// Lays out a batch that has reached its writer as it is in the file, with the holes filled. Local.
class Assembly {
 public:
  /// `parts` is where the round's send() left the batch.
  Assembly(const Round& round, const char* parts, Buffer& staging);

  /// The next blocks in file order, as many as fit the processor's cache, and in the end none.
  /// They overwrite those before.
  std::span<const Block> next();

 private:
  const Round& round_;
  Buffer& staging_;
  std::vector<const char*> parts_;  ///< Per owner, its part of the current piece.
  std::size_t piece_ = 0;
  std::int64_t planes_done_ = 0;
  std::int64_t points_done_ = 0;
  std::vector<Block> blocks_;
};

/// How some bindings get to their places in a layout, or back. Both must outlive it.
struct Transfer {
  /// A variable that is the same on all ranks. Whoever looks after a file writes it there.
  struct Whole {
    const Binding* binding;
    int id;
    std::function<bool(int)> goes_to;
  };

  /// Collective.
  Transfer(Bridge& bridge, const FileLayout& layout, std::span<const Binding> bindings);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  std::vector<Whole> whole;  ///< In file order.
  std::vector<std::vector<DistributedVariable>> groups;
  std::vector<Round> rounds;
};

}  // namespace landio
