#pragma once

#include <cstdint>
#include <string>

#include "pio_bridge/schema/classic_format.hpp"
#include "pio_bridge/schema/schema.hpp"

// Each of these replaces a file atomically, on one process, once the new one is verified.
namespace landio {

/// Turns a file of any format into a classic one that holds its first `records` records.
/// Throws `bad_file` if it has fewer.
void expand_to_classic(const std::string& path, FileFormat format, std::int64_t records);

/// Gives the file and its variables the attributes that they have in `wanted`. Other attributes,
/// the values and the format stay. Every variable of `wanted` must be in the file.
void replace_attributes(const std::string& path, const Schema& wanted);

}  // namespace landio
