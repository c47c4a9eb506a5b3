#pragma once

#include <cstdint>
#include <map>
#include <string>

// The defaults that depend on where files go. docs/configuration.md lists them.
namespace landio {

struct FileSystem {
  enum class Kind : std::int64_t { other, nfs, lustre, gpfs };

  [[nodiscard]] bool has_stripes() const { return stripe_bytes > 0; }

  Kind kind = Kind::other;
  std::int64_t stripe_bytes = 0;  ///< What a node must lock in order to write, where it is known.
};

/// That of `folder`, or of the nearest folder above it if it does not exist yet.
FileSystem file_system_of(const std::string& folder);

/// The hardware that a job writes with.
struct Storage {
  FileSystem file_system{};
  std::int64_t nodes = 1;

  /// Whether files go to one node's page cache, which takes one write to a file at a time.
  [[nodiscard]] bool is_local() const { return nodes == 1 && !file_system.has_stripes(); }
  /// Bytes per writer and batch: what fits the processor's cache, or many stripes.
  [[nodiscard]] std::int64_t batch_bytes() const { return is_local() ? 1 << 20 : 8 << 20; }
  /// For MPI-IO and PnetCDF. `file_bytes` is the file's size with one record.
  [[nodiscard]] std::map<std::string, std::string> hints(std::int64_t writers,
                                                         std::int64_t file_bytes) const;
};

}  // namespace landio
