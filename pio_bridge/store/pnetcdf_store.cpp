#include "pio_bridge/store/pnetcdf_store.hpp"

#ifndef LANDIO_WITHOUT_PNETCDF

#include <pnetcdf.h>

#include <cerrno>
#include <utility>

#include "core/errors.hpp"
#include "core/files.hpp"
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

class PnetcdfStore final : public Store {
 public:
  PnetcdfStore(const FileLayout& layout, PnetcdfTeam team)
      : layout_(layout), path_(layout.files.front().path), team_(std::move(team)) {}
  ~PnetcdfStore() override {
    // Unlike closing, aborting reports nothing, and drops what is still posted.
    if (id_) team_.stranded.give_up([id = *id_] { ncmpi_abort(id); });
  }

  // Stripes are chosen by whoever creates a file, and only MPI-IO knows how to ask for them. If it
  // fails, the plain write says why.
  void create(const std::map<int, std::string>& headers) override {
    if (headers.empty()) return;
    remove_file(path_);
    const bool has_stripes =
        team_.hints.contains("striping_factor") || team_.hints.contains("striping_unit");
    MPI_File file = MPI_FILE_NULL;
    const bool is_there =
        has_stripes && MPI_File_open(MPI_COMM_SELF, path_.c_str(),
                                     MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY,
                                     Hints(team_.hints).info(), &file) == MPI_SUCCESS;
    if (is_there) MPI_File_close(&file);
    std::vector<FilePiece> pieces{{0, headers.at(0)}};
    // ompio fills the padding between variables with what it reads there, or past the end, with
    // whatever its memory holds.
    if (const std::int64_t end = layout_.files.front().layout.fixed_end; end > 0)
      pieces.push_back({end - 1, {"\0", 1}});
    write_pieces(path_, pieces, !is_there);
  }

  void open(Access access) override {
    team_.stranded.close();
    is_written_ = access == Access::write;
    const Hints hints(team_.hints);
    int id = -1;
    settle("open", [&] {
      return ncmpi_open(team_.writers.handle(), path_.c_str(), is_written_ ? NC_WRITE : NC_NOWRITE,
                        hints.info(), &id);
    });
    id_ = id;
  }

  // PnetCDF raises the count on disk at a record's first write and never again, so the count can
  // be taken back while the rest is written. It raises it even if that write has failed.
  void begin_record(std::int64_t record, const Block& marker) override {
    const bool is_first = team_.writers.is_root();
    const auto failure = attempt([&] {
      begin_batch(marker.count * layout_.variables[marker.variable].width);
      if (is_first) write({&marker, 1}, record);
      end_batch();
      flush();
    });
    const std::string count = encoded_count(layout_.files.front().layout.format, record);
    if (is_first) error_ = attempt([&] { write_header(0, tag_width, count); });
    if (failure) throw Error(*failure);
  }

  // The writers work in shifts. Each wait writes what one shift has posted, and lets the next shift
  // go at once, to make its batches meanwhile. Nothing communicates between a wait and the
  // agreement on its result, which a failed writer must reach even if MPI-IO has stranded the rest.
  void begin_batch(std::int64_t bytes) override {
    for (int shift = 0; shift < own_shift(); ++shift) {
      if (wait_for_last_shift()) agree();
    }
    has_waited_ = wait_for_last_shift();
    if (error_ || bytes <= pool_bytes_) return;
    release_pool();
    pool_bytes_ = bytes;
    call("write", [&] { return ncmpi_buffer_attach(*id_, bytes); });
  }

  // PnetCDF swaps bytes one value at a time. After a copy into its pool it does so once, and in the
  // caller's buffer twice, which costs more than the copy.
  std::int64_t write(std::span<const Block> blocks, std::int64_t record) override {
    return post("write", blocks, record, ncmpi_bput_vara);
  }

  void end_batch() override {
    if (has_waited_) agree();
    for (int shift = own_shift() + 1; shift < team_.shifts; ++shift) {
      if (wait_for_last_shift()) agree();
    }
  }

  void flush() override {
    if (std::exchange(is_holding_back_, false)) settle("write", [&] { return wait_for_all(); });
    release_pool();
  }

  void write_header(int /*file*/, std::int64_t offset, std::string_view bytes) override {
    write_at(path_, offset, bytes);
  }

  void read(std::span<const Block> blocks) override {
    post("read", blocks, 0, ncmpi_iget_vara);
    settle("read", [&] { return wait_for_all(); });
  }

  void sync() override {
    settle("sync", [&] { return ncmpi_sync(*id_); });
  }

  void close() override {
    const int id = *std::exchange(id_, std::nullopt);
    // MPI-IO would take the report of a failed write at its own close, and drop it.
    if (is_written_ && !error_) error_ = attempt([&] { draw_out_write_errors(path_); });
    settle("close", [&] { return ncmpi_close(id); });
  }

  [[nodiscard]] bool may_lose_writes() const override { return true; }

 private:
  [[nodiscard]] int own_shift() const { return team_.writers.rank() % team_.shifts; }
  [[nodiscard]] int wait_for_all() const {
    return ncmpi_wait_all(*id_, NC_REQ_ALL, nullptr, nullptr);
  }

  // False before the first shift.
  bool wait_for_last_shift() {
    if (!std::exchange(is_holding_back_, true)) return false;
    call("write", [&] { return wait_for_all(); });
    return true;
  }

  void release_pool() {
    if (std::exchange(pool_bytes_, 0) > 0) ncmpi_buffer_detach(*id_);
  }

  std::int64_t post(std::string_view action, std::span<const Block> blocks, std::int64_t record,
                    const auto& request) {
    std::int64_t bytes = 0;
    for (const Block& block : blocks) {
      const FileLayout::Values& values = layout_.variables[block.variable];
      const auto shape = layout_.schema.shape(layout_.schema.variables()[block.variable]);
      const std::int64_t first = block.first + (values.has_records ? record * values.count : 0);
      char* data = block.data;
      for (const Slab& slab : slabs_of(shape, first, block.count)) {
        if (error_) return bytes;
        const std::vector<MPI_Offset> start(slab.start.begin(), slab.start.end());
        const std::vector<MPI_Offset> count(slab.count.begin(), slab.count.end());
        int id = 0;
        // A null type means the variable's own, so PnetCDF converts nothing.
        call(action, [&] {
          return request(*id_, block.variable, start.data(), count.data(), data, 0,
                         MPI_DATATYPE_NULL, &id);
        });
        data += slab.values * values.width;
      }
      bytes += data - block.data;
    }
    return bytes;
  }

  // Makes a call that returns PnetCDF's status, and keeps its failure for the next agree().
  void call(std::string_view action, const auto& function) {
    errno = 0;
    const int status = function();
    const int code = errno;
    if (status == NC_NOERR || error_) return;
    error_.emplace(ErrorKind::io,
                   fmt::format("cannot {} {}: {}", action, path_, explain(status, code)));
  }

  void agree() {
    const auto error = attempt([&] { team_.writers.agree(error_, &team_.timeout); });
    if (!error) return;
    if (pool_bytes_ > 0) ncmpi_cancel(*id_, NC_PUT_REQ_ALL, nullptr, nullptr);
    release_pool();
    throw Error(*error);
  }

  void settle(std::string_view action, const auto& function) {
    call(action, function);
    agree();
  }

  const FileLayout& layout_;
  std::string path_;
  PnetcdfTeam team_;
  std::optional<int> id_;
  bool is_written_ = false;
  std::int64_t pool_bytes_ = 0;
  bool is_holding_back_ = false;  // Whether any writer may be.
  bool has_waited_ = false;       // In this writer's shift.
  std::optional<Error> error_;    // Its own, until the writers agree.
};

}  // namespace

std::unique_ptr<Store> make_pnetcdf_store(const FileLayout& layout, PnetcdfTeam team) {
  return std::make_unique<PnetcdfStore>(layout, std::move(team));
}

}  // namespace landio

#endif
