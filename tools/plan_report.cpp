#include "tools/plan_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "config/text/characters.hpp"
#include "core/calendar.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

double bytes_in(std::span<const PlannedFile> files) {
  double bytes = 0;
  for (const PlannedFile& file : files) bytes += static_cast<double>(file.bytes);
  return bytes;
}

struct Totals {
  std::size_t files = 0;
  double bytes = 0;
  double buffer_bytes = 0;
};

Totals totals_of(const Plan& plan) {
  Totals totals{plan.restart_files.size(), bytes_in(plan.restart_files)};
  for (const TapePlan& tape : plan.tapes) {
    totals.files += tape.files.size();
    totals.bytes += bytes_in(tape.files);
    totals.buffer_bytes += tape.buffer_bytes;
  }
  return totals;
}

std::string size_text(double bytes) {
  for (const char* unit : {"B", "kB", "MB", "GB", "TB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.1f} PB", bytes);
}

// The first and the last `shown`.
void print_file_sample(std::span<const PlannedFile> files, std::size_t shown) {
  for (std::size_t f = 0; f < files.size(); ++f) {
    if (f == shown && files.size() > 2 * shown) {
      fmt::print("  {:>8}  ... {} more\n", "", files.size() - 2 * shown);
      f = files.size() - shown;
    }
    fmt::print("  {:>8}  {}\n", size_text(bytes_in(files.subspan(f, 1))), files[f].path);
  }
}

void print_field_names(const std::vector<TapeField>& fields) {
  constexpr std::size_t width = 100;
  std::string line = fmt::format("  fields ({}):", fields.size());
  for (const TapeField& field : fields) {
    const bool is_mean = field.reduction.kind == Reduction::Kind::mean;
    const std::string entry = field.name + (is_mean ? "" : ":" + flag_of(field.reduction));
    if (line.size() + entry.size() >= width) fmt::print("{}\n", std::exchange(line, "   "));
    line += " " + entry;
  }
  fmt::print("{}\n", line);
}

// Settings hold no control characters, so these are all the escapes needed.
std::string json_text(std::string_view text) {
  return fmt::format("\"{}\"", replaced(replaced(text, "\\", "\\\\"), "\"", "\\\""));
}

template <class Item, class Show>
std::string json_list(const std::vector<Item>& items, const Show& show) {
  std::vector<std::string> shown(items.size());
  std::ranges::transform(items, shown.begin(), show);
  return fmt::format("[{}]", joined(shown, ", "));
}

std::string json_files(const std::vector<PlannedFile>& files) {
  const auto show = [](const PlannedFile& file) {
    return fmt::format(R"({{"path": {}, "bytes": {}}})", json_text(file.path), file.bytes);
  };
  return fmt::format(R"("file_count": {}, "bytes": {:.0f}, "files": {})", files.size(),
                     bytes_in(files), json_list(files, show));
}

std::string json_tape(const TapePlan& tape) {
  const auto show = [](const TapeField& field) {
    return fmt::format(R"({{"name": {}, "avgflag": "{}", "level": "{}"}})", json_text(field.name),
                       flag_of(field.reduction), name_of(field.level));
  };
  return fmt::format(
      R"({{"tape": {}, "description": {}, "fields": {}, "records": {}, "buffer_bytes": {:.0f}, {}}})",
      tape.spec.number, json_text(describe_tape(tape.spec.settings)),
      json_list(tape.spec.fields, show), tape.records, tape.buffer_bytes, json_files(tape.files));
}

}  // namespace

void print_plan(const Plan& plan) {
  fmt::print("From {} to {}; steps: {}, land cells: {}, ranks: {}\n", to_text(plan.start),
             to_text(plan.end), plan.steps, plan.land_cells, plan.ranks);
  for (const TapePlan& tape : plan.tapes) {
    fmt::print("\nTape {} (h{}): {}\n", tape.spec.number, tape.spec.number - 1,
               describe_tape(tape.spec.settings));
    print_field_names(tape.spec.fields);
    fmt::print("  records: {}, files: {}, size: {}, buffers per rank: {}\n", tape.records,
               tape.files.size(), size_text(bytes_in(tape.files)), size_text(tape.buffer_bytes));
    print_file_sample(tape.files, 2);
  }
  fmt::print("\nRestart sets: {} written, {} kept, size: {}\n", plan.restart_sets_written,
             plan.restart_sets_kept, size_text(bytes_in(plan.restart_files)));
  print_file_sample(plan.restart_files, 1 + plan.tapes.size());
  const Totals totals = totals_of(plan);
  fmt::print("\nOn disk: {}, files: {}\n", size_text(totals.bytes), totals.files);
  fmt::print("Buffers per rank: {}, and on a writer rank up to {} more\n",
             size_text(totals.buffer_bytes), size_text(plan.writer_buffer_bytes));
  for (const auto& note : plan.notes) fmt::print("Note: {}\n", note);
}

void print_plan_as_json(const Plan& plan) {
  const Totals totals = totals_of(plan);
  fmt::print(
      R"({{"start": "{}", "end": "{}", "steps": {}, "land_cells": {}, "ranks": {},
 "file_count": {}, "bytes": {:.0f}, "buffer_bytes": {:.0f}, "writer_buffer_bytes": {:.0f},
 "notes": {},
 "tapes": {},
 "restarts": {{"sets_written": {}, "sets_kept": {}, {}}}}}
)",
      to_text(plan.start), to_text(plan.end), plan.steps, plan.land_cells, plan.ranks, totals.files,
      totals.bytes, totals.buffer_bytes, plan.writer_buffer_bytes, json_list(plan.notes, json_text),
      json_list(plan.tapes, json_tape), plan.restart_sets_written, plan.restart_sets_kept,
      json_files(plan.restart_files));
}

}  // namespace landio
