#include "history/resume/earlier_files.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "history/resume/part_filled.hpp"

namespace landio {

void EarlierFiles::cut_back_to(const Date& now, const HistoryContext& context,
                               const std::deque<Tape>& tapes) {
  std::string later;
  for (const CaseFile& file : CaseFiles(context.model.settings).list()) {
    const bool is_later = is_before(now, file.date);
    if (is_later) later += "\n  " + file.path;
    if (file.kind == CaseFile::Kind::history) (is_later ? after_ : before_).push_back(file);
  }
  const FileFormat format = context.model.settings.format;
  for (const Tape& tape : tapes) {
    auto open = tape.progress.open;
    // An abandoned job may have left one, if the tape was not configured when the run went past it.
    const auto last = std::find_if(before_.rbegin(), before_.rend(), [&](const CaseFile& file) {
      return file.tape == tape.stream.number && !file.temporary;
    });
    if (!open && last != before_.rend()) open = part_until(last->path, now);
    if (open) cut_back(*open, format);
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
    if (file.tape != tape.stream.number || (open && open->path == file.path)) continue;
    if (read_at(file.path, 0, 3) == "CDF") paths.push_back(file.path);
  }
  return paths;
}

// If the files now begin at other dates, none replaces these, and their intervals would repeat.
void EarlierFiles::remove_reached(int tape, const Date& now, const std::string& current) {
  std::erase_if(after_, [&](const CaseFile& file) {
    if (file.tape != tape || is_before(now, file.date)) return false;
    if (file.path != current) remove_file(file.path);
    return true;
  });
}

}  // namespace landio
