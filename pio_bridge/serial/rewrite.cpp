#include "pio_bridge/serial/rewrite.hpp"

#include <fcntl.h>
#include <netcdf.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"
#include "pio_bridge/serial/netcdf_status.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {
namespace {

// Above what HDF5 needs to change the header.
std::int64_t hdf5_overhead(const Schema& schema) {
  const auto objects = std::ssize(schema.variables()) + std::ssize(schema.dimensions());
  return (16 << 10) + objects * (8 << 10) +
         4 * ClassicEncoder(schema, FileFormat::cdf5).layout().header_bytes;
}

// Replacing an attribute may move it in a NetCDF-4 file, so order does not count.
bool same_attributes(const Attributes& a, const Attributes& b) {
  return std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
}

bool same_header(const Schema& a, const Schema& b) {
  return a.dimensions() == b.dimensions() && same_attributes(a.attributes(), b.attributes()) &&
         std::ranges::equal(a.variables(), b.variables(), [](const auto& x, const auto& y) {
           return x.name == y.name && x.type == y.type && x.dimensions == y.dimensions &&
                  same_attributes(x.attributes, y.attributes);
         });
}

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

// A new version of a NetCDF file, with the same values. It has a temporary name until it has been
// synced and compared with the original, and is removed if destroyed before that.
class Replacement {
 public:
  Replacement(const SerialFile& original, Schema header)
      : original_(original),
        temporary_(temporary_name(original.path())),
        header_(std::move(header)) {
    remove_file(temporary_);
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    // Closing a NetCDF-4 file that cannot be flushed crashes before the error is told.
    if (id_ >= 0 && nc_sync(id_) == NC_NOERR) nc_abort(id_);
    if (!is_committed_) ::unlink(temporary_.c_str());
  }

  void write_classic(FileFormat format) {
    const ClassicEncoder encoder(header_, format);
    FileLayout layout(header_);
    layout.add_file(temporary_, encoder.layout());
    PlainStore store(layout);
    const auto error = attempt([&] {
      store.create({{0, encoder.header()}});
      store.open(Store::Access::write);
      for_each_range(header_, [&](const Variable& variable, auto first, auto count) {
        std::string values = read_range(original_, variable, first, count);
        const Block block{header_.variable_id(variable.name), first, count, values.data()};
        store.begin_batch(std::ssize(values));
        store.write({&block, 1}, 0);
        store.end_batch();
      });
      store.flush();
      store.close();
    });
    if (error) fail(error->kind(), "{}. {} is unchanged", error->what(), original_.path());
  }

  // For NetCDF-4. Copying the bytes keeps what a Schema does not describe, such as filters and
  // groups.
  void write_relabelled() {
    namespace fs = std::filesystem;
    std::error_code error;
    fs::copy_file(original_.path(), temporary_, error);
    if (!error) fs::permissions(temporary_, fs::perms::owner_write, fs::perm_options::add, error);
    check(error.value());
    check(nc_open(local_path(temporary_).c_str(), NC_WRITE, &id_));
    reserve(hdf5_overhead(header_));
    check(nc_redef(id_));
    const Schema& present = original_.schema();
    set_attributes(NC_GLOBAL, header_.attributes(), present.attributes());
    for (int v = 0; v < std::ssize(header_.variables()); ++v) {
      set_attributes(v, header_.variables()[v].attributes, present.variables()[v].attributes);
    }
    check(nc_enddef(id_));
    close();
    // HDF5 cuts off the unused reserve only if it saw it on opening the file.
    check(nc_open(local_path(temporary_).c_str(), NC_WRITE, &id_));
    close();
  }

  void commit() {
    sync_path(temporary_);
    compare();
    replace_by_temporary(original_.path());
    is_committed_ = true;
    sync_path(directory_of(original_.path()));
  }

 private:
  void check(int status) const {
    if (status == NC_NOERR) return;
    // NetCDF-C's own codes are negative.
    const std::string cause =
        status > 0 ? cause_and_remedy(status)
                   : fmt::format("{}; check free space and quota", nc_strerror(status));
    fail(ErrorKind::io, "cannot write {}: {}. {} is unchanged", temporary_, cause,
         original_.path());
  }

  // HDF5 can crash after a failed write, so the disk must grant the worst case before HDF5 writes.
  // Not by posix_fallocate, which writes block by block where the file system cannot promise room.
  void reserve(std::int64_t more_bytes) const {
    const std::int64_t size = file_size(temporary_);
    const int file = ::open(temporary_.c_str(), O_RDWR | O_CLOEXEC);
    if (file < 0) check(errno);
    int status = EINTR;
    while (status == EINTR) status = ::fallocate(file, 0, size, more_bytes) == 0 ? 0 : errno;
    ::close(file);
    if (status != EOPNOTSUPP) check(status);
  }

  void set_attributes(int variable, const Attributes& wanted, const Attributes& present) const {
    for (const Attribute& attribute : wanted) {
      const Attribute* known = present.find(attribute.name);
      if (known != nullptr && *known == attribute) continue;
      check(nc_put_att(id_, variable, attribute.name.c_str(), static_cast<nc_type>(attribute.type),
                       attribute.length(), attribute.bytes.data()));
    }
  }

  void close() {
    check(nc_sync(id_));
    check(nc_close(std::exchange(id_, -1)));
  }

  void compare() const {
    const auto refuse = [&](std::string_view part) {
      fail(ErrorKind::io, "{} of {} reads back wrongly; check the disk. {} is unchanged", part,
           temporary_, original_.path());
    };
    const SerialFile written(temporary_);
    if (!same_header(written.schema(), header_)) refuse("the header");
    for_each_range(header_, [&](const Variable& variable, std::int64_t first, std::int64_t count) {
      const bool same = variable.type == ValueType::string
                            ? original_.read_strings(variable, first, count) ==
                                  written.read_strings(variable, first, count)
                            : read_range(original_, variable, first, count) ==
                                  read_range(written, variable, first, count);
      if (!same) refuse(fmt::format("variable '{}'", variable.name));
    });
  }

  const SerialFile& original_;
  std::string temporary_;
  Schema header_;
  int id_ = -1;
  bool is_committed_ = false;
};

}  // namespace

void expand_to_classic(const std::string& path, FileFormat format, std::int64_t records) {
  const SerialFile original(path);
  if (records < 0 || records > original.schema().records()) {
    fail(ErrorKind::bad_file, "{} has {} records where {} are needed; restore it from a copy", path,
         original.schema().records(), records);
  }
  Schema header = original.schema();
  header.set_records(records);
  check_fits(header, format);
  Replacement replacement(original, std::move(header));
  replacement.write_classic(format);
  replacement.commit();
}

void replace_attributes(const std::string& path, const Schema& wanted) {
  const SerialFile original(path);
  const Schema& present = original.schema();
  Schema header = present;
  for (const auto& attribute : wanted.attributes()) header.attributes().set(attribute);
  for (const auto& variable : wanted.variables()) {
    Attributes& attributes = header.attributes_of(header.variable_id(variable.name));
    for (const auto& attribute : variable.attributes) attributes.set(attribute);
  }
  if (header.attributes() == present.attributes() && header.variables() == present.variables()) {
    return;
  }
  Replacement replacement(original, std::move(header));
  original.classic() ? replacement.write_classic(original.classic()->format)
                     : replacement.write_relabelled();
  replacement.commit();
}

}  // namespace landio
