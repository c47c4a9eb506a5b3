#include "tools/plan_report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <span>
#include <utility>

#include "core/calendar.hpp"
#include "tools/words.hpp"

namespace landio {
namespace {

double bytes_in(std::span<const PlannedFile> files) {
  double bytes = 0;
  for (const PlannedFile& file : files) bytes += static_cast<double>(file.bytes);
  return bytes;
}

struct Overall {
  std::size_t files = 0;
  double bytes = 0;
  double buffer_bytes = 0;
};

Overall totals_of(const Forecast& plan) {
  Overall totals{plan.restart_files.size() + plan.interpolated.size(),
                 bytes_in(plan.restart_files) + bytes_in(plan.interpolated)};
  for (const TapeForecast& tape : plan.tapes) {
    totals.files += tape.files.size();
    totals.bytes += bytes_in(tape.files);
    totals.buffer_bytes += tape.buffer_bytes;
  }
  return totals;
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

void print_field_names(const std::vector<Product>& fields) {
  constexpr std::size_t width = 100;
  std::string line = fmt::format("  fields ({}):", fields.size());
  for (const Product& field : fields) {
    const bool is_mean = field.reduction.kind == Reduction::Kind::mean;
    const std::string entry = field.variable.name + (is_mean ? "" : ":" + flag_of(field.reduction));
    if (line.size() + entry.size() >= width) fmt::print("{}\n", std::exchange(line, "   "));
    line += " " + entry;
  }
  fmt::print("{}\n", line);
}

using Json = nlohmann::ordered_json;

// Sizes are summed as doubles, and shown as integers as far as those reach.
Json json_bytes(double bytes) {
  return bytes < 0x1p64 ? Json(static_cast<std::uint64_t>(std::nearbyint(bytes))) : Json(bytes);
}

Json with_files(Json object, const std::vector<PlannedFile>& files) {
  object["file_count"] = files.size();
  object["bytes"] = json_bytes(bytes_in(files));
  Json& list = object["files"] = Json::array();
  for (const PlannedFile& file : files)
    list.push_back({{"path", file.path}, {"bytes", file.bytes}});
  return object;
}

Json json_tape(const TapeForecast& tape) {
  Json fields = Json::array();
  for (const Product& field : tape.stream->products) {
    fields.push_back({{"name", field.variable.name},
                      {"avgflag", flag_of(field.reduction)},
                      {"level", format_word(field.level)}});
  }
  return with_files({{"tape", tape.stream->number},
                     {"description", describe_tape(tape.stream->settings)},
                     {"fields", fields},
                     {"records", tape.records},
                     {"buffer_bytes", json_bytes(tape.buffer_bytes)}},
                    tape.files);
}

}  // namespace

void print_plan(const Forecast& plan) {
  fmt::print("From {} to {}; steps: {}, land cells: {}, ranks: {}\n", to_text(plan.start),
             to_text(plan.end), plan.steps, plan.land_cells, plan.ranks);
  for (const TapeForecast& tape : plan.tapes) {
    fmt::print("\nTape {} (h{}): {}\n", tape.stream->number, tape.stream->number - 1,
               describe_tape(tape.stream->settings));
    print_field_names(tape.stream->products);
    fmt::print("  records: {}, files: {}, size: {}, buffers per rank: {}\n", tape.records,
               tape.files.size(), size_text(bytes_in(tape.files)), size_text(tape.buffer_bytes));
    print_file_sample(tape.files, 2);
  }
  fmt::print("\nRestart sets: {} written, {} kept, size: {}\n", plan.restart_sets_written,
             plan.restart_sets_kept, size_text(bytes_in(plan.restart_files)));
  print_file_sample(plan.restart_files, 1 + plan.tapes.size());
  if (!plan.interpolated.empty()) fmt::print("\nThe interpolated state:\n");
  print_file_sample(plan.interpolated, 1);
  const Overall totals = totals_of(plan);
  fmt::print("\nOn disk: {}, files: {}\n", size_text(totals.bytes), totals.files);
  fmt::print("Buffers per rank: {}, and on a writer rank up to {} more\n",
             size_text(totals.buffer_bytes), size_text(plan.writer_buffer_bytes));
  for (const auto& note : plan.notes) fmt::print("Note: {}\n", note);
}

void print_plan_as_json(const Forecast& plan) {
  const Overall totals = totals_of(plan);
  Json tapes = Json::array();
  for (const TapeForecast& tape : plan.tapes) tapes.push_back(json_tape(tape));
  const Json sets{{"sets_written", plan.restart_sets_written},
                  {"sets_kept", plan.restart_sets_kept}};
  const Json report{{"start", to_text(plan.start)},
                    {"end", to_text(plan.end)},
                    {"steps", plan.steps},
                    {"land_cells", plan.land_cells},
                    {"ranks", plan.ranks},
                    {"file_count", totals.files},
                    {"bytes", json_bytes(totals.bytes)},
                    {"buffer_bytes", json_bytes(totals.buffer_bytes)},
                    {"writer_buffer_bytes", json_bytes(plan.writer_buffer_bytes)},
                    {"notes", plan.notes},
                    {"tapes", std::move(tapes)},
                    {"restarts", with_files(sets, plan.restart_files)},
                    {"interpolated", with_files(Json::object(), plan.interpolated)}};
  // A path need not be UTF-8, which JSON must be.
  fmt::print("{}\n", report.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace landio
