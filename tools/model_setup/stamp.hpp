#pragma once

#include <optional>
#include <string>
#include <string_view>

// A comment that ends each written file, by which a later run knows the file and any edit to it.
// It comes last so that line numbers stay those of the original.
namespace landio::model_setup {

struct Stamp {
  std::string origin;
  bool is_intact = false;  ///< Whether the file is as it was written.
};

/// An earlier stamp in `text` is dropped. `origin` is one word.
std::string stamped(std::string text, std::string_view origin);
std::optional<Stamp> stamp_of(const std::string& text);

}  // namespace landio::model_setup
