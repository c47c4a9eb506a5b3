#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "pio_bridge/schema/schema.hpp"

// The attributes by which a restart file vouches for itself. docs/restart.md defines them.
namespace landio {

inline constexpr int restart_format_version = 1;
inline constexpr const char* checksum_attribute = "checksum";
inline constexpr const char* header_checksum_attribute = "landio_header_checksum";
inline constexpr const char* version_attribute = "landio_format_version";

/// Sets the format version, each variable's checksum, and then the header's.
/// The header's size does not depend on the values.
void seal(Schema& schema, std::span<const std::uint64_t> checksums);
/// False for a file that landio did not write.
bool is_sealed(const Schema& schema);
/// Whether landio's or ELM's. These are never sealed.
bool is_history_file(const Schema& schema);

/// These throw a `bad_file` error that names the file and the remedy.
void check_format_version(const Schema& schema, const std::string& path);
void check_sealed_header(const Schema& schema, const std::string& path);
void check_checksum(const Variable& variable, std::uint64_t found, const std::string& path);

}  // namespace landio
