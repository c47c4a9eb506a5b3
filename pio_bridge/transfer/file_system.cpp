#include "pio_bridge/transfer/file_system.hpp"

#ifdef __linux__
#include <sys/vfs.h>
#endif

#include <algorithm>
#include <bit>
#include <filesystem>

namespace landio {

FileSystem file_system_of([[maybe_unused]] const std::string& folder) {
#ifdef __linux__
  constexpr std::int64_t lustre_magic = 0x0bd00bd0;
  constexpr std::int64_t gpfs_magic = 0x47504653;
  constexpr std::int64_t nfs_magic = 0x6969;
  std::error_code ignored;
  struct statfs status {};
  std::filesystem::path path = std::filesystem::absolute(folder, ignored);
  while (statfs(path.c_str(), &status) != 0 && path.has_relative_path()) path = path.parent_path();
  // On Lustre, whoever creates a file chooses its stripes.
  if (status.f_type == lustre_magic) return {FileSystem::Kind::lustre, 1 << 20};
  if (status.f_type == gpfs_magic) return {FileSystem::Kind::gpfs, status.f_bsize};
  if (status.f_type == nfs_magic) return {FileSystem::Kind::nfs};
#endif
  return {};
}

std::map<std::string, std::string> Storage::hints(std::int64_t writers,
                                                  std::int64_t file_bytes) const {
  // Writers already hold large contiguous pieces, so MPI-IO need not regroup or sieve them.
  // The last hint is ompio's, which must never regroup: it hides failed writes, and landio can
  // find them only if it knows where each write ends.
  std::map<std::string, std::string> hints{
      {"nc_hash_size_var", "2048"}, {"romio_cb_write", "disable"},
      {"romio_cb_read", "disable"}, {"romio_ds_write", "disable"},
      {"romio_ds_read", "disable"}, {"collective_buffering", "false"}};
  if (!file_system.has_stripes()) return hints;

  hints["striping_unit"] = std::to_string(file_system.stripe_bytes);
  // Nodes that write to one stripe take its lock from each other. ROMIO cuts each round at the
  // stripes' edges, which batches cannot do: a band's edges lie elsewhere in every plane.
  if (nodes > 1) hints["romio_cb_write"] = "enable";
  if (file_system.kind == FileSystem::Kind::lustre) {
    // A power of two, since ROMIO writes from a number of nodes that divides it.
    constexpr std::int64_t most_targets = 64;
    const std::uint64_t targets =
        std::clamp<std::int64_t>(file_bytes / batch_bytes(), 1, std::min(writers, most_targets));
    hints["striping_factor"] = std::to_string(std::bit_floor(targets));
  }
  return hints;
}

}  // namespace landio
