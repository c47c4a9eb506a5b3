#pragma once

#include <cstdint>
#include <landio/landio.hpp>
#include <map>
#include <string>
#include <vector>

namespace demo {

struct CatalogueEntry {
  std::string name;
  landio::Level level = landio::Level::column;
  std::vector<std::string> axes{};
  std::int64_t planes = 1;  ///< The product of the axes' sizes.
  landio::FieldOptions options{};
};

/// The history fields of some other model, as `hist_fields_list_file` writes them.
struct Catalogue {
  std::map<std::string, std::int64_t> axes;
  std::vector<CatalogueEntry> fields;
};

/// Throws landio::Error. Keys that say nothing about history fields are passed over.
Catalogue read_catalogue(const std::string& path);

}  // namespace demo
