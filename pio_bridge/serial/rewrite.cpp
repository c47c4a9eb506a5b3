#include "pio_bridge/serial/rewrite.hpp"

#include <limits>
#include <utility>

#include "pio_bridge/serial/replacement.hpp"

namespace landio {
namespace {

void finish_replacing(Replacement& replacement) {
  while (!replacement.advance(std::numeric_limits<std::int64_t>::max())) {
  }
}

}  // namespace

void expand_to_classic(const std::string& path, FileFormat format, std::int64_t records) {
  Replacement replacement(path);
  replacement.begin_classic(format, records);
  finish_replacing(replacement);
}

void replace_attributes(const std::string& path, const Schema& wanted) {
  Replacement replacement(path);
  const Schema& present = replacement.original().schema();
  Schema header = present;
  for (const auto& attribute : wanted.attributes()) header.attributes().set(attribute);
  for (const auto& variable : wanted.variables()) {
    Attributes& attributes = header.attributes_of(header.variable_id(variable.name));
    for (const auto& attribute : variable.attributes) attributes.set(attribute);
  }
  if (header.attributes() == present.attributes() && header.variables() == present.variables()) {
    return;
  }
  replacement.begin_relabelled(std::move(header));
  finish_replacing(replacement);
}

}  // namespace landio
