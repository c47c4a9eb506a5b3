#pragma once

#include <optional>
#include <string>

#include "landio/clock.hpp"
#include "pio_bridge/serial/serial_file.hpp"
#include "tools/words.hpp"

namespace landio {

/// Whether a variable of a history file is one of its tape's fields.
bool is_tape_field(const Schema& schema, const Variable& variable);

/// What time a series of history files covers, by their own records.
class RecordLog {
 public:
  /// Oldest first. A damaged file becomes a remark, and one that is gone is passed over.
  void add(const std::string& path);

  /// Such as "every 1 day, 40 records in 2 files, from ... to ...".
  [[nodiscard]] std::string summary() const;
  /// Gaps, overlaps and damage.
  [[nodiscard]] const Lines& remarks() const { return remarks_; }
  [[nodiscard]] std::int64_t fields() const { return fields_; }  ///< Of the last file.
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

 private:
  void add_records(const SerialFile& file);
  void add_interval(const Date& begin, const Date& end);

  std::int64_t files_ = 0;
  std::int64_t bytes_ = 0;
  std::int64_t records_ = 0;
  std::int64_t fields_ = 0;
  std::string period_;
  std::int32_t utc_offset_ = 0;
  std::optional<Date> begin_;
  Date end_;
  Lines remarks_;
};

}  // namespace landio
