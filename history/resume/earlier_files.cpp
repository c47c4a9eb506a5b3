#include "history/resume/earlier_files.hpp"

#include <algorithm>

#include "pio_bridge/compress/compress_files.hpp"

namespace landio {

std::vector<std::string> left_uncompressed(const Tape& tape, const std::vector<CaseFile>& files) {
  const auto& open = tape.progress.open;
  std::vector<std::string> paths;
  for (const CaseFile& file : files) {
    if (file.kind != CaseFile::Kind::history || file.tape != tape.plan.number ||
        (open && std::ranges::count(open->paths, file.path) > 0))
      continue;
    if (awaits_compression(file.path) && !is_lookalike(file)) paths.push_back(file.path);
  }
  return paths;
}

}  // namespace landio
