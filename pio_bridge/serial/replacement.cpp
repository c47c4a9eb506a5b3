#include "pio_bridge/serial/replacement.hpp"

#include <fcntl.h>
#include <netcdf.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "pio_bridge/serial/netcdf_status.hpp"
#include "pio_bridge/serial/slabs.hpp"

namespace landio {
namespace {

// Above what HDF5 needs for the header and for the indices of chunks.
std::int64_t hdf5_overhead(const Schema& schema) {
  const auto objects = std::ssize(schema.variables()) + std::ssize(schema.dimensions());
  return (16 << 10) + objects * (8 << 10) + 4 * std::ssize(schema.serialize());
}

Schema with_records(const Schema& schema, std::int64_t records) {
  Schema result;
  for (Dimension dimension : schema.dimensions()) {
    if (dimension.unlimited) dimension.length = records;
    result.define(dimension);
  }
  for (const auto& variable : schema.variables()) result.define(variable);
  result.attributes() = schema.attributes();
  return result;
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

void read_range(const SerialFile& file, const ChunkWalk::Range& range, std::string& bytes) {
  bytes.resize(range.bytes());
  file.read(*range.variable, range.first, range.count, bytes.data());
}

}  // namespace

Replacement::Replacement(const std::string& path)
    : original_(path), temporary_(temporary_name(path)), header_(original_.schema()) {
  remove_file(temporary_);
}

Replacement::~Replacement() {
  // Closing a NetCDF-4 file that cannot be flushed crashes before the error is told, so it is left.
  const bool by_hdf5 = reserved_bytes_ > 0;
  if (id_ >= 0 && (!by_hdf5 || nc_sync(id_) == NC_NOERR)) nc_abort(id_);
  if (stage_ != Stage::done) ::unlink(temporary_.c_str());
}

void Replacement::check(int status) const {
  if (status == NC_NOERR) return;
  // NetCDF-C's own codes are negative.
  const std::string cause =
      status > 0 ? cause_and_remedy(status)
                 : fmt::format("{}; check free space and quota", nc_strerror(status));
  fail(ErrorKind::io, "cannot write {}: {}. {} is unchanged", temporary_, cause, original_.path());
}

// HDF5 can crash after a failed write, so the disk must grant the worst case before HDF5 writes.
void Replacement::reserve() const {
  const int file = ::open(temporary_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) check(errno);
  int status = EINTR;
  while (status == EINTR) status = ::posix_fallocate(file, 0, reserved_bytes_);
  ::close(file);
  // File systems that copy on write have no space to promise.
  if (status != EINVAL && status != EOPNOTSUPP) check(status);
}

void Replacement::set_attributes(int variable, const Attributes& wanted,
                                 const Attributes& present) const {
  for (const Attribute& attribute : wanted) {
    const Attribute* known = present.find(attribute.name);
    if (known != nullptr && *known == attribute) continue;
    check(nc_put_att(id_, variable, attribute.name.c_str(), static_cast<nc_type>(attribute.type),
                     attribute.length(), attribute.bytes.data()));
  }
}

void Replacement::define_variables() const {
  define_in_file(header_, id_, nc_def_dim, nc_def_var, nc_put_att, [&](int code) { check(code); });
}

void Replacement::begin_compressed(int deflate_level) {
  const std::int64_t size = packed_size(header_, FileFormat::cdf5, header_.records());
  reserved_bytes_ = size + size / 50 + hdf5_overhead(header_);
  // Creating the file and ending its definition both write to it, and both give the space back.
  reserve();
  check(nc_create(local_path(temporary_).c_str(), NC_NETCDF4 | NC_CLOBBER, &id_));
  reserve();
  define_variables();
  for (const Variable& variable : header_.variables()) {
    if (variable.dimensions.empty()) continue;
    const int id = header_.variable_id(variable.name);
    const auto shape = chunk_shape(header_, variable);
    const std::vector<std::size_t> chunk(shape.begin(), shape.end());
    check(nc_def_var_chunking(id_, id, NC_CHUNKED, chunk.data()));
    check(nc_def_var_deflate(id_, id, 1, 1, deflate_level));
    // Whole chunks are written once. The default cache would keep megabytes for every variable.
    check(nc_set_var_chunk_cache(id_, id, 1, 1, 1));
  }
  check(nc_enddef(id_));
  reserve();
}

void Replacement::begin_classic(FileFormat format, std::int64_t records) {
  if (records < 0 || records > header_.records()) {
    fail(ErrorKind::bad_file, "{} has {} records where {} are needed; restore it from a copy",
         original_.path(), header_.records(), records);
  }
  header_ = with_records(header_, records);
  check_fits(header_, format);
  int mode = NC_NOCLOBBER;
  if (format == FileFormat::cdf2) mode |= NC_64BIT_OFFSET;
  if (format == FileFormat::cdf5) mode |= NC_64BIT_DATA;
  std::size_t buffer_bytes = 1 << 16;
  check(nc__create(local_path(temporary_).c_str(), mode, 0, &buffer_bytes, &id_));
  check(nc_set_fill(id_, NC_NOFILL, nullptr));
  define_variables();
  check(nc_enddef(id_));
}

// Copying the bytes keeps what a Schema does not describe, such as filters and groups.
void Replacement::begin_relabelled(Schema header) {
  namespace fs = std::filesystem;
  header_ = std::move(header);
  std::error_code error;
  fs::copy_file(original_.path(), temporary_, error);
  if (!error) fs::permissions(temporary_, fs::perms::owner_write, fs::perm_options::add, error);
  check(error.value());
  check(nc_open(local_path(temporary_).c_str(), NC_WRITE, &id_));
  if (!original_.classic_format()) {
    reserved_bytes_ = file_size(temporary_) + hdf5_overhead(header_);
    reserve();
  }
  check(nc_redef(id_));
  const Schema& present = original_.schema();
  set_attributes(NC_GLOBAL, header_.attributes(), present.attributes());
  for (int v = 0; v < std::ssize(header_.variables()); ++v) {
    set_attributes(v, header_.variables()[v].attributes, present.variables()[v].attributes);
  }
  check(nc_enddef(id_));
  begin_comparing();
}

bool Replacement::advance(std::int64_t bytes) {
  while (stage_ != Stage::done) {
    const bool copying = stage_ == Stage::copying;
    const auto range = walk_.next(bytes);
    if (!range) {
      copying ? begin_comparing() : commit();
      break;
    }
    copying ? copy(*range) : compare(*range);
    bytes -= range->bytes();
    if (bytes <= 0) break;
  }
  return stage_ == Stage::done;
}

void Replacement::copy(const ChunkWalk::Range& range) {
  read_range(original_, range, values_);
  const Variable& variable = *range.variable;
  const char* next = values_.data();
  for (const Slab& slab : slabs_of(header_.shape(variable), range.first, range.count)) {
    const std::vector<std::size_t> start(slab.start.begin(), slab.start.end());
    const std::vector<std::size_t> count(slab.count.begin(), slab.count.end());
    check(nc_put_vara(id_, header_.variable_id(variable.name), start.data(), count.data(), next));
    next += slab.values * size_of(variable.type);
  }
}

void Replacement::close() {
  check(nc_sync(id_));
  check(nc_close(std::exchange(id_, -1)));
}

void Replacement::begin_comparing() {
  close();
  if (reserved_bytes_ > 0) {
    // HDF5 cuts off the unused reserve only if it saw it on opening the file.
    check(nc_open(local_path(temporary_).c_str(), NC_WRITE, &id_));
    close();
  }
  sync_path(temporary_);
  written_ = std::make_unique<SerialFile>(temporary_);
  if (!same_header(written_->schema(), header_)) {
    fail(ErrorKind::io, "the header of {} reads back wrongly; check the disk. {} is unchanged",
         temporary_, original_.path());
  }
  walk_ = ChunkWalk(header_);
  stage_ = Stage::comparing;
}

void Replacement::compare(const ChunkWalk::Range& range) {
  const Variable& variable = *range.variable;
  bool same = false;
  if (variable.type == ValueType::string) {
    same = original_.read_strings(variable, range.first, range.count) ==
           written_->read_strings(variable, range.first, range.count);
  } else {
    read_range(original_, range, values_);
    read_range(*written_, range, values_read_back_);
    same = values_ == values_read_back_;
  }
  if (!same) {
    fail(ErrorKind::io, "variable '{}' of {} reads back wrongly; check the disk. {} is unchanged",
         variable.name, temporary_, original_.path());
  }
}

void Replacement::commit() {
  namespace fs = std::filesystem;
  written_.reset();
  std::error_code ignored;  // Some file systems have no permissions to keep.
  fs::permissions(temporary_, fs::status(original_.path(), ignored).permissions(), ignored);
  rename_file(temporary_, original_.path());
  stage_ = Stage::done;
  sync_path(directory_of(original_.path()));
}

}  // namespace landio
