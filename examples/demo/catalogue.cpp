#include "catalogue.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

namespace demo {
namespace {

constexpr std::int64_t most_planes = 10000;

void require(bool holds, const YAML::Node& place, const std::string& rule) {
  if (!holds) throw YAML::Exception(place.Mark(), rule);
}

std::string text_at(const YAML::Node& field, const std::string& key, const std::string& absent) {
  const YAML::Node value = field[key];
  if (!value || value.IsNull()) return absent;
  require(value.IsScalar(), value, key + " must be one value");
  return value.Scalar();
}

landio::Level level_of(const YAML::Node& field) {
  constexpr std::array names{"gridcell", "topounit", "landunit", "column", "pft"};
  const auto* found = std::find(names.begin(), names.end(), text_at(field, "level", "column"));
  require(found != names.end(), field, "level must be gridcell, topounit, landunit, column or pft");
  return static_cast<landio::Level>(found - names.begin());
}

std::vector<std::string> axes_of(const YAML::Node& field) {
  const YAML::Node axis = field["axis"];
  if (!axis || axis.IsNull()) return {};
  if (axis.IsScalar()) return {axis.Scalar()};
  require(axis.IsSequence() && axis.size() <= 2, axis, "axis must be a name or a list of two");
  return axis.as<std::vector<std::string>>();
}

CatalogueEntry entry_of(const YAML::Node& field, const Catalogue& catalogue) {
  require(field.IsMap() && !text_at(field, "name", "").empty(), field,
          "a field must look like {name: TSA, level: pft}");
  CatalogueEntry entry{.name = field["name"].Scalar(),
                       .level = level_of(field),
                       .axes = axes_of(field),
                       .options = {.units = text_at(field, "units", ""),
                                   .long_name = text_at(field, "long_name", ""),
                                   .standard_name = text_at(field, "standard_name", ""),
                                   .avgflag = text_at(field, "avgflag", "A")}};
  if (const YAML::Node on = field["default"]) {
    require(YAML::convert<bool>::decode(on, entry.options.default_on), field,
            "default must be true or false");
  }
  for (const std::string& axis : entry.axes) {
    require(catalogue.axes.contains(axis), field, fmt::format("axes does not list '{}'", axis));
    entry.planes *= catalogue.axes.at(axis);
  }
  require(entry.planes <= most_planes, field,
          fmt::format("a field may have at most {} layers", most_planes));
  return entry;
}

Catalogue catalogue_of(const YAML::Node& top) {
  require(top.IsMap() && top["fields"] && top["fields"].IsSequence(), top,
          "a catalogue needs a list under `fields:`");
  Catalogue catalogue;
  if (const YAML::Node axes = top["axes"]) {
    require(axes.IsMap() || axes.IsNull(), axes, "axes must look like {levgrnd: 15}");
    for (const auto& axis : axes) {
      const auto size = axis.second.as<std::int64_t>(0);
      require(size >= 1 && size <= most_planes, axis.first,
              fmt::format("an axis's size must be from 1 to {}", most_planes));
      catalogue.axes[axis.first.Scalar()] = size;
    }
  }
  for (const auto& field : top["fields"]) catalogue.fields.push_back(entry_of(field, catalogue));
  return catalogue;
}

}  // namespace

Catalogue read_catalogue(const std::string& path) {
  const auto unreadable = [&] {
    return landio::Error(landio::ErrorKind::io, fmt::format("cannot read the catalogue {}: {}",
                                                            path, std::strerror(errno)));
  };
  try {
    return catalogue_of(YAML::LoadFile(path));
  } catch (const YAML::BadFile&) {
    throw unreadable();
  } catch (const YAML::Exception& error) {
    throw landio::Error(
        landio::ErrorKind::config,
        fmt::format("{}:{}: {}", path, std::max(1, error.mark.line + 1), error.msg));
  } catch (const std::ios_base::failure&) {
    throw unreadable();
  }
}

}  // namespace demo
