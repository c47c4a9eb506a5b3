#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/case_files.hpp"
#include "model/name_list.hpp"
#include "pio_bridge/schema/dataset.hpp"

// All that `history` and `restart` know of each other: a tape's part of a restart set.
namespace landio {

/// What one tape adds to a restart set.
struct TapeCheckpoint {
  TapeName tape;
  Dataset buffers;
  std::vector<std::string> history_files;  ///< For each series, its part-filled file or "".
};

/// A history file with room for more records, or those of a split tape. They belong to the set.
struct OpenHistory {
  std::vector<std::string> paths;
  std::int64_t records = 0;
  std::int64_t last_step = 0;  ///< The step that its last record ends with.
};

/// Where a tape stands.
struct TapeProgress {
  std::int64_t interval_begin = 0;  ///< The step after which the current interval began.
  std::optional<OpenHistory> open{};
  bool has_files = false;
};

/// In the header of an `.rhN.` file, if its tape's first file is yet to come and will be special.
inline constexpr const char* no_files_attribute = "landio_no_files_yet";
/// Notes the rest of the progress there, which also marks the file as such.
void record_progress(Schema& history_restart, const TapeProgress& progress);
bool is_history_restart(const Schema& schema);
/// The tape's history files are in `directory`.
TapeProgress progress_in(const Schema& history_restart, const std::string& directory);
/// The same files where they are now, since a job may have gone on to finish them.
OpenHistory where_now(OpenHistory open, const NameList& names);
/// Throws unless each file is there and holds those records. It may hold later ones.
void check_open_history(const OpenHistory& open);

/// The global attribute that marks the files of a split tape.
inline constexpr const char* split_attribute = "landio_split";
/// Whether the file only has a name like theirs, as a user's extract from a history file may, or
/// only lies where a finished file once did.
bool is_lookalike(const CaseFile& file);

/// The global attribute of a tape in another zone than UTC: its offset in hours.
inline constexpr const char* utc_offset_attribute = "landio_utc_offset";
/// In seconds.
std::int32_t utc_offset_of(const Schema& history);
/// The date that a history file's name stands for, in UTC.
Date utc_date_of(const CaseFile& file);

/// The date in UTC at which each record of a history file ends. None if it cannot be read.
std::vector<Date> record_dates(const std::string& path);
/// The records that a history file has until `now`. Nothing if it ends by then, or cannot be read.
std::optional<OpenHistory> part_until(const std::string& path, const Date& now);

}  // namespace landio
