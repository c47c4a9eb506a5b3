#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "landio/clock.hpp"
#include "pio_bridge/schema/dataset.hpp"

// All that `history` and `restart` know of each other: a tape's part of a restart set.
namespace landio {

/// What one tape adds to a restart set.
struct TapeCheckpoint {
  int tape = 1;
  Dataset buffers;
  std::string history_file;  ///< Its part-filled file, if any.
};

/// The same, when a run continues from the set.
struct SavedTape {
  int tape;
  const std::string& path;
  const Schema& header;
  std::function<void(std::span<const Binding>)> read;  ///< Collective. It checks the whole file.
};

/// A history file with room for more records. It belongs to the set.
struct OpenHistory {
  std::string path;
  std::int64_t records = 0;
  std::int64_t last_step = 0;  ///< The step that its last record ends with.
};

/// Marks the header of an `.rhN.` file as such, and names its tape's open file, if any.
void name_open_history(Schema& history_restart, const std::optional<OpenHistory>& open);
bool is_history_restart(const Schema& schema);
std::optional<OpenHistory> open_history_of(const Schema& history_restart,
                                           const std::string& directory);
/// Throws unless the file is there and holds those records. It may hold later ones.
void check_open_history(const OpenHistory& open);

/// The records that a history file has until `now`. Nothing if it ends by then, or cannot be read.
std::optional<OpenHistory> part_until(const std::string& path, const Date& now);

}  // namespace landio
