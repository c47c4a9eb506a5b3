#pragma once

#include <string>
#include <string_view>

#include "pio_bridge/schema/classic_format.hpp"

// These call no NetCDF, so any thread may. They throw a `bad_file` error for a damaged header, on
// whose counts NetCDF-C could crash or exhaust memory.
namespace landio {

struct ClassicHeader {
  Schema schema;
  ClassicLayout layout;
  std::string bytes;  ///< As in the file. In this form a header travels between ranks.
};

/// False for NetCDF-4, or for any other kind of file.
bool is_classic(const std::string& path);
ClassicHeader read_classic_header(const std::string& path);
/// Takes the header that `bytes` begins with.
ClassicHeader decode_classic_header(std::string_view bytes);

}  // namespace landio
