#include "restart/sets/kept_sets.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/calendar.hpp"
#include "core/files.hpp"
#include "pio_bridge/serial/serial_file.hpp"
#include "restart/sets/pointers.hpp"
#include "restart/sets/restart_set.hpp"

namespace landio {
namespace {

std::vector<CaseFile> heads_newest_first(const CaseFiles& files) {
  auto heads = files.list();
  std::erase_if(heads, [](const CaseFile& file) {
    return file.kind != CaseFile::Kind::restart || file.temporary;
  });
  std::ranges::reverse(heads);
  return heads;
}

}  // namespace

void KeptSets::find_abandoned(const Date& now, const std::string& inherited) {
  abandoned_ = comm_.values_from_root<Date>([&] {
    std::vector<Date> dates;
    for (const CaseFile& head : heads_newest_first(files_)) {
      if (is_before(now, head.date) || inherited.find(file_stamp(head.date)) != std::string::npos)
        dates.push_back(head.date);
    }
    return dates;
  });
}

std::string KeptSets::abandoned_before(const Date& now) const {
  std::vector<std::string> stamps;
  for (const Date& date : abandoned_) {
    if (is_before(date, now)) stamps.push_back(file_stamp(date));
  }
  return fmt::format("{}", fmt::join(stamps, "\n"));
}

void KeptSets::note_committed(const Date& now) {
  std::erase(abandoned_, now);
  counts_[files_.restart(now)] = true;
}

bool KeptSets::is_own_and_complete(const std::string& restart) const {
  return is_complete_set(restart) &&
         SerialFile(restart).schema().attributes().text("case") == settings_.caseid;
}

std::vector<CaseFile> KeptSets::find_surplus(const Date& now, const std::string& origin) {
  const auto heads = heads_newest_first(files_);
  if (std::ssize(heads) <= *settings_.restart_keep) return {};
  std::vector<CaseFile> surplus;
  int kept = 0;
  for (const CaseFile& head : heads) {
    if (is_before(now, head.date) || base_name(head.path) == origin) continue;
    if (kept == *settings_.restart_keep) {
      surplus.push_back(head);
    } else if (std::ranges::count(abandoned_, head.date) == 0) {
      if (!counts_.contains(head.path)) counts_[head.path] = is_own_and_complete(head.path);
      if (counts_[head.path]) ++kept;
    }
  }
  return surplus;
}

std::vector<std::string> KeptSets::prune(const Date& now, const std::string& origin) {
  if (!settings_.restart_keep) return {};
  auto gone = comm_.list_from_root([&] {
    std::vector<std::string> removed;
    const auto surplus = find_surplus(now, origin);
    if (surplus.empty()) return removed;
    auto saved = host_state_of(SerialFile(files_.restart(now)).schema());
    for (const CaseFile& file : surplus) {
      if (!is_own_and_complete(file.path)) continue;
      const Schema head = SerialFile(file.path).schema();
      if (auto state = host_state_of(head); !std::ranges::includes(saved, state)) {
        saved.merge(state);
        continue;
      }
      Pointers(settings_).retire(file.date);
      // As a temporary, the head marks its members as leftovers until they are gone.
      rename_file(file.path, temporary_name(file.path));
      removed.push_back(file.path);
      for (const SetMember& member : members_of(head, file.path)) {
        if (member.path != files_.history_restart(member.tape, file.date)) continue;
        remove_file(member.path);
        removed.push_back(member.path);
      }
      remove_file(temporary_name(file.path));
    }
    return removed;
  });
  std::erase_if(abandoned_,
                [&](const Date& date) { return std::ranges::count(gone, files_.restart(date)); });
  return gone;
}

}  // namespace landio
