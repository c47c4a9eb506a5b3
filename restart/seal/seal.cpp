#include "restart/seal/seal.hpp"

#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/hash.hpp"

namespace landio {
namespace {

constexpr std::string_view damage_remedy =
    "restore it from a copy or use an earlier restart; if you edited it on purpose, run "
    "`landio seal` on it";

std::string hexadecimal(std::uint64_t value) {
  return fmt::format("{:016x}", value);
}

std::uint64_t hash_of_parts(const std::vector<std::string>& parts) {
  return hash_of(fmt::format("{}", fmt::join(parts, std::string_view("\0", 1))));
}

std::string code_of(ValueType type) {
  return std::to_string(static_cast<int>(type));
}

std::uint64_t hash_of_attributes(const std::string& owner, const Attributes& attributes) {
  std::uint64_t sum = 0;
  for (const Attribute& a : attributes) {
    if (owner.empty() && a.name == header_checksum_attribute) continue;
    sum += hash_of_parts({"attribute", owner, a.name, code_of(a.type), a.bytes});
  }
  return sum;
}

// A sum, so that a copy in another NetCDF format or order still passes.
std::string header_checksum(const Schema& schema) {
  std::uint64_t sum = hash_of_attributes("", schema.attributes());
  for (const Dimension& dimension : schema.dimensions()) {
    sum += hash_of_parts({"dimension", dimension.name, std::to_string(dimension.length)});
  }
  for (const Variable& variable : schema.variables()) {
    std::vector<std::string> parts{"variable", variable.name, code_of(variable.type)};
    parts.insert(parts.end(), variable.dimensions.begin(), variable.dimensions.end());
    sum += hash_of_parts(parts) + hash_of_attributes(variable.name, variable.attributes);
  }
  return hexadecimal(sum);
}

}  // namespace

void seal(Schema& schema, std::span<const std::uint64_t> checksums) {
  schema.attributes().set({version_attribute, restart_format_version});
  for (int id = 0; id < std::ssize(checksums); ++id) {
    schema.attributes_of(id).set_text(checksum_attribute, hexadecimal(checksums[id]));
  }
  schema.attributes().set_text(header_checksum_attribute, header_checksum(schema));
}

bool is_sealed(const Schema& schema) {
  return schema.attributes().find(version_attribute) != nullptr ||
         schema.attributes().find(header_checksum_attribute) != nullptr;
}

bool is_history_file(const Schema& schema) {
  const Variable* dates = schema.find_variable("mcdate");
  return dates != nullptr && schema.has_records(*dates) &&
         schema.find_variable("time") != nullptr && schema.find_variable("mcsec") != nullptr;
}

void check_format_version(const Schema& schema, const std::string& path) {
  if (const auto version = schema.attributes().number(version_attribute);
      version && *version > restart_format_version) {
    fail(ErrorKind::bad_file,
         "{} has restart format {}, and this landio reads up to {}; use a newer landio", path,
         *version, restart_format_version);
  }
}

void check_sealed_header(const Schema& schema, const std::string& path) {
  if (!is_sealed(schema)) {
    if (is_history_file(schema)) {
      fail(ErrorKind::bad_file,
           "{} is a history file, and those have no checksums; give a restart or a pointer file",
           path);
    }
    // A damaged file of landio's would still have its variables' checksums.
    const bool is_models = (schema.find_variable("timemgr_rst_curr_ymd") != nullptr ||
                            schema.find_variable("is_endhist") != nullptr) &&
                           schema.variables().back().attributes.find(checksum_attribute) == nullptr;
    fail(ErrorKind::bad_file,
         "{} {} no checksums; another model's .r. file can serve as finidat or nrevsn", path,
         is_models ? "is a restart of the model's own, and those have"
                   : "is damaged, or is no restart that landio wrote, since it has");
  }
  check_format_version(schema, path);
  if (schema.attributes().text(header_checksum_attribute) != header_checksum(schema)) {
    fail(ErrorKind::bad_file, "{} is damaged: its header does not match its checksum; {}", path,
         damage_remedy);
  }
}

void check_checksum(const Variable& variable, std::uint64_t found, const std::string& path) {
  if (variable.attributes.text(checksum_attribute) != hexadecimal(found)) {
    fail(ErrorKind::bad_file, "{} is damaged: variable '{}' does not match its checksum; {}", path,
         variable.name, damage_remedy);
  }
}

}  // namespace landio
