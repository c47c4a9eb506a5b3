#include "pio_bridge/serial/rewrite.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"

namespace landio {
namespace {

// Calls action(variable, first, count) for all values of a file, a few MiB at a time.
void for_each_range(const Schema& schema, const auto& action) {
  constexpr std::int64_t most_values = 1 << 19;
  for (const Variable& variable : schema.variables()) {
    const std::int64_t values = schema.values(variable);
    for (std::int64_t first = 0; first < values; first += most_values) {
      action(variable, first, std::min(most_values, values - first));
    }
  }
}

std::string read_range(const SerialFile& file, const Variable& variable, std::int64_t first,
                       std::int64_t count) {
  std::string bytes(count * size_of(variable.type), '\0');
  file.read(variable, first, count, bytes.data());
  return bytes;
}

void write_copy(const SerialFile& original, const Schema& header, FileFormat format,
                const std::string& path) {
  const ClassicEncoder encoder(header, format);
  FileLayout layout(header);
  layout.add_file(path, encoder.layout());
  PlainStore store(layout);
  store.create({{0, encoder.header()}});
  store.open(Store::Access::write);
  for_each_range(header, [&](const Variable& variable, std::int64_t first, std::int64_t count) {
    std::string values = read_range(original, variable, first, count);
    const Block block{header.variable_id(variable.name), first, count, values.data()};
    store.begin_batch(std::ssize(values));
    store.write({&block, 1}, 0);
    store.end_batch();
  });
  store.flush();
  store.sync();
  store.close();
}

void compare_copy(const SerialFile& original, const SerialFile& copy, const Schema& header) {
  bool same = copy.schema() == header;
  for_each_range(header, [&](const Variable& variable, std::int64_t first, std::int64_t count) {
    same = same &&
           read_range(original, variable, first, count) == read_range(copy, variable, first, count);
  });
  if (!same) fail(ErrorKind::io, "{} reads back wrongly; check the disk", copy.path());
}

}  // namespace

void rewrite_as_classic(const SerialFile& original, const Schema& header, FileFormat format) {
  const std::string& path = original.path();
  if (header.records() > original.schema().records()) {
    fail(ErrorKind::bad_file, "{} has {} records where {} are needed; restore it from a copy", path,
         original.schema().records(), header.records());
  }
  if (original.has_groups()) {
    fail(ErrorKind::bad_file, "{} has groups, which a classic file cannot hold; remove them", path);
  }
  check_fits(header, format);
  const std::string temporary = temporary_name(path);
  const auto error = attempt([&] {
    write_copy(original, header, format, temporary);
    compare_copy(original, SerialFile(temporary), header);
    replace_by_temporary(path);
  });
  if (!error) return sync_path(directory_of(path));
  attempt([&] { remove_file(temporary); });
  fail(error->kind(), "{}. {} is unchanged", error->what(), path);
}

}  // namespace landio
