#include <cstddef>
#include <cstdint>
#include <string>

#include "tests/config/reader_promises.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  landio::check_reader_promises(std::string(data, data + size));
  return 0;
}
