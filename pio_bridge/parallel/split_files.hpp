#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "pio_bridge/parallel/parallel_file.hpp"
#include "pio_bridge/schema/dataset.hpp"
#include "pio_bridge/serial/file_watch.hpp"

namespace landio {

/// Classic NetCDF files that share out the variables of one dataset. Values travel as for one file,
/// and each writer puts what it gets at known offsets by itself. So no file stays open, and the
/// collectives do not grow with the files, as they would with each open and close in MPI-IO.
/// Every method that is not const is collective, and throws the same error on all ranks.
class SplitFiles {
 public:
  /// Creates the files with one record, replacing any of their names once all are whole.
  /// `variables` has each file's ids in the dataset; one variable may be in several files.
  SplitFiles(Bridge& bridge, std::vector<std::string> paths, Dataset dataset,
             const std::vector<std::vector<int>>& variables);
  /// Takes up files that share out this schema, to add records.
  SplitFiles(Bridge& bridge, std::vector<std::string> paths, Schema schema);

  /// Adds a record that readers see only once it is whole in all files.
  void append_record(std::span<const Binding> bindings, std::int64_t record);
  /// For the files that this rank looks after.
  [[nodiscard]] std::vector<FileWatch> watches() const;

 private:
  struct File {
    FileFormat format;
    std::int64_t header_bytes;
    std::int64_t record_bytes;
  };
  /// Where a variable begins in one file.
  struct Place {
    std::size_t file;
    int variable;
    std::int64_t offset;
  };
  using PiecesByFile = std::map<std::size_t, std::vector<FilePiece>>;
  using HeaderOf = std::function<std::string(std::size_t)>;

  [[nodiscard]] bool looks_after(std::size_t file) const;
  [[nodiscard]] std::string path_of(std::size_t file) const;
  void for_own_files(const std::function<void(std::size_t)>& action) const;
  void add_pieces(const Extent& extent, PiecesByFile& pieces,
                  const std::function<bool(std::size_t)>& is_for_file = {}) const;
  void write_pieces_to(std::size_t file, std::vector<FilePiece> pieces, bool is_new);
  void write_whole(std::span<const Binding> bindings, std::int64_t record, const HeaderOf& header);
  void write_distributed(std::span<const Binding> bindings, std::int64_t record);

  Bridge& bridge_;
  std::vector<std::string> paths_;
  Schema schema_;
  bool is_temporary_ = false;
  std::vector<File> files_;                 ///< This and the next are needed on writers only.
  std::vector<std::vector<Place>> places_;  ///< By variable.
};

}  // namespace landio
