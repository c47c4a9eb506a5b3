#include "pio_bridge/compression.hpp"

#include "pio_bridge/replacement.hpp"

namespace landio {

Compression::Compression(const std::string& path, int deflate_level)
    : replacement_(std::make_unique<Replacement>(path)) {
  replacement_->begin_compressed(deflate_level);
}

Compression::Compression(Compression&&) noexcept = default;
Compression& Compression::operator=(Compression&&) noexcept = default;
Compression::~Compression() = default;

bool Compression::advance(std::int64_t bytes) {
  return replacement_->advance(bytes);
}

}  // namespace landio
