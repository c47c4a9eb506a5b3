#pragma once

#include <cstdint>
#include <string>

#include "config/catalogue/catalogue.hpp"

namespace landio {

inline constexpr std::int64_t max_catalogue_bytes = 16 << 20;

/// How the list spells the type: float64, float32, int32, int64, logical8 or logical32.
std::string type_word(const FieldInfo& info);
/// What `hist_fields_list_file` writes and `--fields` reads. Weight fields are left out.
std::string catalogue_to_yaml(const Catalogue& catalogue);
/// Throws a config error that lists every problem. Sizes are absent if the file gives none.
Catalogue read_catalogue(const std::string& path);

}  // namespace landio
