#include "tools/plan_report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <span>

#include "core/calendar.hpp"
#include "tools/json_writer.hpp"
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

// Sizes are summed as doubles, and shown as integers as far as those reach.
void add_bytes(JsonWriter& json, const char* key, double bytes) {
  if (bytes >= 0x1p64) return json.member(key, bytes);
  json.member(key, static_cast<std::uint64_t>(std::nearbyint(bytes)));
}

void add_files(JsonWriter& json, const std::vector<PlannedFile>& files) {
  json.member("file_count", files.size());
  add_bytes(json, "bytes", bytes_in(files));
  json << "files" << YAML::BeginSeq;
  for (const PlannedFile& file : files) {
    json << YAML::BeginMap;
    json.member("path", file.path);
    json.member("bytes", file.bytes);
    json << YAML::EndMap;
  }
  json << YAML::EndSeq;
}

void add_tape(JsonWriter& json, const TapeForecast& tape) {
  json << YAML::BeginMap;
  json.member("tape", tape.plan->name.number);
  json.member("name", tape.plan->name.in_files());
  json.member("description", describe_tape(tape.plan->settings));
  json << "fields" << YAML::BeginSeq;
  for (const Product& field : tape.plan->products) {
    json << YAML::BeginMap;
    json.member("name", field.variable.name);
    json.member("avgflag", std::string(flag_of(field.reduction)));
    json.member("level", std::string(format_word(field.level)));
    json << YAML::EndMap;
  }
  json << YAML::EndSeq;
  json.member("records", tape.records);
  add_bytes(json, "buffer_bytes", tape.buffer_bytes);
  add_files(json, tape.files);
  json << YAML::EndMap;
}

}  // namespace

void print_plan(const Forecast& plan) {
  fmt::print("From {} to {}; steps: {}, land cells: {}, ranks: {}\n", to_text(plan.start),
             to_text(plan.end), plan.steps, plan.land_cells, plan.ranks);
  for (const TapeForecast& tape : plan.tapes) {
    fmt::print("\nTape {} ({}): {}\n", tape.plan->name.number, tape.plan->name.in_files(),
               describe_tape(tape.plan->settings));
    print_field_names(tape.plan->products);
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
  JsonWriter json;
  json << YAML::BeginMap;
  json.member("start", to_text(plan.start));
  json.member("end", to_text(plan.end));
  json.member("steps", plan.steps);
  json.member("land_cells", plan.land_cells);
  json.member("ranks", plan.ranks);
  json.member("file_count", totals.files);
  add_bytes(json, "bytes", totals.bytes);
  add_bytes(json, "buffer_bytes", totals.buffer_bytes);
  add_bytes(json, "writer_buffer_bytes", plan.writer_buffer_bytes);
  json << "notes" << YAML::BeginSeq;
  for (const std::string& note : plan.notes) json << note;
  json << YAML::EndSeq << "tapes" << YAML::BeginSeq;
  for (const TapeForecast& tape : plan.tapes) add_tape(json, tape);
  json << YAML::EndSeq << "restarts" << YAML::BeginMap;
  json.member("sets_written", plan.restart_sets_written);
  json.member("sets_kept", plan.restart_sets_kept);
  add_files(json, plan.restart_files);
  json << YAML::EndMap << "interpolated" << YAML::BeginMap;
  add_files(json, plan.interpolated);
  json << YAML::EndMap << YAML::EndMap;
  fmt::print("{}\n", json.c_str());
}

}  // namespace landio
