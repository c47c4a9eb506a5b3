#include "pio_bridge/schema/file_layout.hpp"

#include <utility>

namespace landio {
namespace {

FileLayout::Values values_of(const Schema& schema, const Variable& variable) {
  return {size_of(variable.type), schema.values_per_record(variable), schema.has_records(variable)};
}

}  // namespace

FileLayout::FileLayout(Schema its_schema) : schema(std::move(its_schema)) {
  for (const Variable& variable : schema.variables())
    variables.push_back(values_of(schema, variable));
}

void FileLayout::add_file(std::string path, ClassicLayout layout, std::span<const int> ids) {
  for (int v = 0; v < std::ssize(layout.offsets); ++v) {
    variables[ids.empty() ? v : ids[v]].copies.push_back(
        {static_cast<int>(files.size()), layout.offsets[v]});
  }
  files.push_back({std::move(path), std::move(layout)});
}

void FileLayout::add_file(std::string path, ClassicHeader header) {
  if (files.empty()) {
    *this = FileLayout(std::move(header.schema));
    return add_file(std::move(path), std::move(header.layout));
  }
  for (const Dimension& dimension : header.schema.dimensions()) {
    if (schema.find_dimension(dimension.name) == nullptr) schema.define(dimension);
  }
  for (std::size_t v = 0; const Variable& variable : header.schema.variables()) {
    const Values own = values_of(header.schema, variable);
    if (schema.find_variable(variable.name) == nullptr) {
      schema.define(variable);
      variables.push_back(own);
    }
    // A user may have put another variable of that name into one of the files.
    const int id = schema.variable_id(variable.name);
    const Copy copy{static_cast<int>(files.size()), header.layout.offsets[v++]};
    if (schema.variables()[id].type == variable.type && variables[id].count == own.count)
      variables[id].copies.push_back(copy);
  }
  files.push_back({std::move(path), std::move(header.layout)});
}

}  // namespace landio
