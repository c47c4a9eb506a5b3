#include "history/resume/earlier_files.hpp"

#include <algorithm>
#include <map>

#include "core/files.hpp"
#include "history/resume/part_filled.hpp"
#include "pio_bridge/compress/compress_files.hpp"

namespace landio {

void EarlierFiles::cut_back_to(const Date& now, const HistoryContext& context,
                               const std::deque<Tape>& tapes) {
  constexpr int most_named = 30;
  std::string later;
  int later_files = 0;
  for (const CaseFile& file : CaseFiles(context.model.settings).list()) {
    const bool is_later = is_from_after(file, now);
    if (!is_later && is_before(now, file.date)) continue;
    if (is_later && ++later_files <= most_named) later += "\n  " + file.path;
    if (file.kind == CaseFile::Kind::history) (is_later ? after_ : before_).push_back(file);
  }
  if (later_files > most_named) later += fmt::format("\n  and {} more", later_files - most_named);
  const FileFormat format = context.model.settings.format;
  for (const Tape& tape : tapes) {
    if (tape.progress.open) {
      cut_back(*tape.progress.open, format);
      continue;
    }
    // An abandoned job may have left some, if the tape was not configured when the run went past
    // it.
    std::map<std::string, const CaseFile*> last;  // By field.
    for (const CaseFile& file : before_) {
      if (file.tape == tape.stream.number && !file.temporary) last[file.field] = &file;
    }
    for (const auto& [field, file] : last) {
      const auto part = part_until(file->path, now);
      if (part && !is_lookalike(*file)) cut_back(*part, format);
    }
  }
  for (const OpenHistory& open : dropped_) {
    if (!attempt([&] { check_open_history(open); })) cut_back(open, format);
  }
  if (later.empty()) return;
  context.log(
      Severity::warning,
      "these files are from after the restart, and are replaced when the run reaches them:" +
          later);
}

std::vector<std::string> EarlierFiles::uncompressed(const Tape& tape) const {
  const auto& open = tape.progress.open;
  std::vector<std::string> paths;
  for (const CaseFile& file : before_) {
    if (file.tape != tape.stream.number || (open && std::ranges::count(open->paths, file.path) > 0))
      continue;
    if (awaits_compression(file.path) && !is_lookalike(file)) paths.push_back(file.path);
  }
  return paths;
}

// If the files now begin at other dates, none replaces these, and their intervals would repeat.
void EarlierFiles::remove_reached(int tape, const Date& now,
                                  const std::vector<std::string>& current) {
  std::erase_if(after_, [&](const CaseFile& file) {
    if (file.tape != tape || is_before(now, file.date)) return false;
    if (std::ranges::count(current, file.path) == 0) remove_file(file.path);
    return true;
  });
}

}  // namespace landio
