#include "restart/sets/kept_sets.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "core/files.hpp"
#include "restart/seal/verify.hpp"
#include "restart/sets/pointers.hpp"

namespace landio {

bool KeptSets::is_own_and_complete(const std::string& restart) const {
  return is_complete_set(restart) &&
         SerialFile(restart).schema().attributes().text("case") == settings_.caseid;
}

// Newest first.
std::vector<CaseFile> KeptSets::find_surplus(const Date& now) {
  const Date begin = date_at(model_.clock, start_.first_step);
  auto heads = files_.list_sets();
  std::erase_if(heads, [&](const CaseFile& file) {
    const bool is_this_jobs = counts_.contains(file.path);
    return file.kind != CaseFile::Kind::restart || file.temporary || is_before(now, file.date) ||
           (!is_this_jobs &&
            (!is_before(begin, file.date) || base_name(file.path) == start_.origin));
  });
  if (std::ssize(heads) <= *settings_.restart_keep) return {};
  std::ranges::reverse(heads);
  std::vector<CaseFile> surplus;
  int kept = 0;
  for (const CaseFile& head : heads) {
    if (kept == *settings_.restart_keep) {
      surplus.push_back(head);
    } else {
      if (!counts_.contains(head.path)) counts_[head.path] = is_own_and_complete(head.path);
      if (counts_[head.path]) ++kept;
    }
  }
  return surplus;
}

std::vector<std::string> KeptSets::prune(const Date& now, std::set<std::string> not_finite) {
  counts_[files_.restart(now)] = true;
  std::vector<std::string> removed;
  const auto surplus = find_surplus(now);
  if (surplus.empty()) return removed;
  auto saved = host_state_of(SerialFile(files_.restart(now)).schema());
  for (const CaseFile& file : surplus) {
    if (!is_own_and_complete(file.path)) continue;
    const SerialFile old(file.path);
    auto state = host_state_of(old.schema());
    const auto healthy = std::erase_if(not_finite, [&](const std::string& name) {
      return state.contains(name) && is_finite(old, *old.schema().find_variable(name));
    });
    if (healthy > 0 || !std::ranges::includes(saved, state)) {
      saved.merge(state);
      continue;
    }
    Pointers(settings_).retire(file.date);
    // As a temporary, the head marks its members as leftovers until they are gone.
    rename_file(file.path, temporary_name(file.path));
    removed.push_back(file.path);
    for (const SetMember& member : members_of(old.schema(), file.path)) {
      if (member.path != files_.history_restart(member.tape, file.date)) continue;
      remove_file(member.path);
      removed.push_back(member.path);
    }
    remove_file(temporary_name(file.path));
  }
  return removed;
}

}  // namespace landio
