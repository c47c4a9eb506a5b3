#include "pio_bridge/parallel/parallel_file.hpp"

#include <pnetcdf.h>

#include <cerrno>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/stopwatch.hpp"
#include "pio_bridge/serial/slabs.hpp"

namespace landio {
namespace {

class Hints {
 public:
  explicit Hints(const std::map<std::string, std::string>& hints) {
    MPI_Info_create(&info_);
    for (const auto& [key, value] : hints) MPI_Info_set(info_, key.c_str(), value.c_str());
  }
  Hints(const Hints&) = delete;
  Hints& operator=(const Hints&) = delete;
  ~Hints() { MPI_Info_free(&info_); }

  [[nodiscard]] MPI_Info info() const { return info_; }

 private:
  MPI_Info info_ = MPI_INFO_NULL;
};

// Keeps the first failure of calls that every writer must make regardless.
struct FirstStatus {
  int value = NC_NOERR;
  void operator()(int status) {
    if (value == NC_NOERR) value = status;
  }
};

int creation_flags(FileFormat format) {
  if (format == FileFormat::cdf5) return NC_NOCLOBBER | NC_64BIT_DATA;
  return format == FileFormat::cdf2 ? NC_NOCLOBBER | NC_64BIT_OFFSET : NC_NOCLOBBER;
}

int wait_for_all(int file) {
  return ncmpi_wait_all(file, NC_REQ_ALL, nullptr, nullptr);
}

int put_attribute(int file, int variable, const Attribute& attribute) {
  return ncmpi_put_att(file, variable, attribute.name.c_str(), static_cast<nc_type>(attribute.type),
                       attribute.length(), attribute.bytes.data());
}

// MPI-IO reports most failures as "unknown", but leaves their errno. Codes that it also meets on
// its ordinary way, such as ENOENT, count only if the status agrees.
std::string explain(int status, int code) {
  for (const int telling : {EMFILE, ENFILE, ENOSPC, EDQUOT, EFBIG, EROFS, EIO, ESTALE}) {
    if (code == telling) return cause_and_remedy(code);
  }
  if (status == NC_ENOENT) return cause_and_remedy(ENOENT);
  if (status == NC_EACCESS) return cause_and_remedy(EACCES);
  if (status == NC_ENOMEM) return cause_and_remedy(ENOMEM);
  return fmt::format("{}; check free space, quota, file size limit and permissions",
                     ncmpi_strerror(status));
}

}  // namespace

ParallelFile::ParallelFile(Bridge& bridge, std::string path, const Schema& schema, Mode mode)
    : bridge_(bridge), path_(std::move(path)), schema_(schema), is_written_(mode != Mode::read) {
  const Stopwatch watch(mode == Mode::read ? bridge.meters.read : bridge.meters.write);
  bridge.stranded.close();
  const Hints hints(bridge.hints(packed_size(schema, bridge.options().format, 1)));
  MPI_Comm comm = bridge.writers()->handle();
  int id = -1;
  if (mode == Mode::create) {
    const int flags = creation_flags(bridge.options().format);
    settle("create", [&] { return ncmpi_create(comm, path_.c_str(), flags, hints.info(), &id); });
  } else {
    const int flags = mode == Mode::append ? NC_WRITE : NC_NOWRITE;
    settle("open", [&] { return ncmpi_open(comm, path_.c_str(), flags, hints.info(), &id); });
  }
  if (error_) return;
  id_ = id;
  if (mode != Mode::create) return;
  settle("define", [&] { return define(); });
  settle("write the header of", [&] { return ncmpi_enddef(id); });
}

ParallelFile::~ParallelFile() {
  if (id_) bridge_.stranded.give_up(*id_);
}

void StrandedFiles::give_up(int id) {
  if (abandoned_) return;
  if (std::uncaught_exceptions() > 0) return ids_.push_back(id);
  // Unlike closing, aborting does not try to finish a header that some ranks failed on.
  ncmpi_abort(id);
}

void StrandedFiles::close() {
  if (abandoned_) return;
  for (const int id : ids_) ncmpi_abort(id);
  ids_.clear();
}

int ParallelFile::define() {
  FirstStatus status;
  define_in_file(schema_, *id_, ncmpi_def_dim, ncmpi_def_var, ncmpi_put_att, status);
  return status.value;
}

// PnetCDF swaps bytes one value at a time. After a copy into its pool it does so once, and in the
// caller's buffer twice, which costs more than the copy.
int ParallelFile::make_room_in_pool(std::int64_t bytes) {
  if (bytes <= pool_bytes_) return NC_NOERR;
  release_pool();
  pool_bytes_ = bytes;
  return ncmpi_buffer_attach(*id_, bytes);
}

void ParallelFile::release_pool() {
  if (std::exchange(pool_bytes_, 0) == 0) return;
  ncmpi_cancel(*id_, NC_PUT_REQ_ALL, nullptr, nullptr);  // What a failure has left.
  ncmpi_buffer_detach(*id_);
}

int ParallelFile::request(const std::vector<Extent>& extents, bool writing) {
  FirstStatus status;
  for (const Extent& extent : extents) {
    const Variable& variable = schema_.variables()[extent.variable];
    char* data = extent.data;
    for (const Slab& slab : slabs_of(schema_.shape(variable), extent.first, extent.count)) {
      const std::vector<MPI_Offset> start(slab.start.begin(), slab.start.end());
      const std::vector<MPI_Offset> count(slab.count.begin(), slab.count.end());
      int id = 0;
      // A null type means the variable's own, so PnetCDF converts nothing.
      status(writing ? ncmpi_bput_vara(*id_, extent.variable, start.data(), count.data(), data, 0,
                                       MPI_DATATYPE_NULL, &id)
                     : ncmpi_iget_vara(*id_, extent.variable, start.data(), count.data(), data, 0,
                                       MPI_DATATYPE_NULL, &id));
      data += slab.values * size_of(variable.type);
    }
    (writing ? bridge_.meters.bytes_written : bridge_.meters.bytes_read) += data - extent.data;
  }
  return status.value;
}

// The writers work in shifts. Each wait writes what one shift has posted, and lets the next shift
// go at once, to make its batches meanwhile. Nothing communicates between a wait and the agreement
// on its result, which a failed writer must reach even if MPI-IO has stranded the others.
void ParallelFile::write(std::int64_t bytes, const std::function<void()>& make) {
  for (int shift = 0; shift < bridge_.shifts() && !error_; ++shift) {
    const bool waits = std::exchange(is_holding_back_, true);
    if (waits) {
      const Stopwatch watch(bridge_.meters.write);
      call("write", [&] { return wait_for_all(*id_); });
    }
    if (bridge_.writers()->rank() % bridge_.shifts() == shift && !own_error_) {
      call("write", [&] { return make_room_in_pool(bytes); });
      make();
    }
    const Stopwatch watch(bridge_.meters.write);
    if (waits) agree();
  }
}

void ParallelFile::post(const std::vector<Extent>& extents) {
  const Stopwatch watch(bridge_.meters.write);
  call("write", [&] { return request(extents, true); });
}

void ParallelFile::flush() {
  const Stopwatch watch(bridge_.meters.write);
  if (std::exchange(is_holding_back_, false)) settle("write", [&] { return wait_for_all(*id_); });
  release_pool();
}

void ParallelFile::read(const std::vector<Extent>& extents) {
  const Stopwatch watch(bridge_.meters.read);
  if (!error_) call("read", [&] { return request(extents, false); });
  settle("read", [&] { return wait_for_all(*id_); });
}

void ParallelFile::rewrite_attributes(const std::string& of_variables, const std::string& of_file) {
  const Stopwatch watch(bridge_.meters.write);
  settle("reopen the header of", [&] { return ncmpi_redef(*id_); });
  settle("write the header of", [&] {
    FirstStatus status;
    int id = 0;
    for (const auto& variable : schema_.variables()) {
      status(put_attribute(*id_, id++, *variable.attributes.find(of_variables)));
    }
    status(put_attribute(*id_, NC_GLOBAL, *schema_.attributes().find(of_file)));
    status(ncmpi_enddef(*id_));
    return status.value;
  });
}

void ParallelFile::sync() {
  settle("sync", [&] { return ncmpi_sync(*id_); });
}

void ParallelFile::close() {
  const Stopwatch watch(bridge_.meters.write);
  if (error_ || !id_) return;
  const int id = *id_;
  id_.reset();
  // MPI-IO would take the report of a failed write at its own close, and drop it.
  if (is_written_ && !own_error_) own_error_ = attempt([&] { draw_out_write_errors(path_); });
  settle("close", [&] { return ncmpi_close(id); });
}

void ParallelFile::call(std::string_view action, const std::function<int()>& function) {
  errno = 0;
  const int status = function();
  const int code = errno;
  if (status == NC_NOERR || own_error_) return;
  own_error_.emplace(ErrorKind::io,
                     fmt::format("cannot {} {}: {}", action, path_, explain(status, code)));
}

void ParallelFile::agree() {
  error_ = attempt([&] { bridge_.writers()->agree(own_error_, &bridge_.options().error_timeout); });
}

void ParallelFile::settle(std::string_view action, const std::function<int()>& function) {
  if (error_) return;
  call(action, function);
  agree();
}

}  // namespace landio
