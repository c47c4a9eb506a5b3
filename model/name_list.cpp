#include "model/name_list.hpp"

#include <filesystem>
#include <limits>

#include "config/name_pattern.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {

// Of lines with the same own name, or the same final one, the last counts.
NameList::NameList(const std::string& list) : directory_(directory_of(list)) {
  std::error_code missing_file;
  if (!std::filesystem::is_regular_file(list, missing_file)) return;
  std::map<std::string, std::string> last_taker;
  auto lines = stream_of(read_text(list, std::numeric_limits<std::int32_t>::max()));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t tab = line.find('\t');
    const std::string own = line.substr(0, tab);
    const std::string name = line.substr(tab + 1);
    if (tab == std::string::npos || !own.ends_with(".nc") || own != base_name(own) ||
        attempt([&] { check_stays_inside(name); }))
      continue;
    names_[own] = name;
    last_taker[name] = own;
  }
  std::erase_if(names_, [&](const auto& entry) { return last_taker[entry.second] != entry.first; });
}

void NameList::add(const std::string& list, const std::map<std::string, std::string>& names) {
  std::string lines;
  for (const auto& [own, name] : names) lines += fmt::format("{}\t{}\n", own, name);
  if (!lines.empty()) append_lines(list, lines);
}

std::vector<std::string> NameList::own_names() const {
  std::vector<std::string> own;
  own.reserve(names_.size());
  for (const auto& entry : names_) own.push_back(entry.first);
  return own;
}

std::string NameList::final_path(const std::string& own_path) const {
  const auto found = names_.find(base_name(own_path));
  return found != names_.end() ? path_in(directory_, found->second) : "";
}

std::string NameList::where_is(const std::string& own_path) const {
  const std::string path = final_path(own_path);
  return !path.empty() && !file_exists(own_path) && is_renamed(path, own_path) ? path : own_path;
}

void NameList::take_back(const std::string& own_path) const {
  namespace fs = std::filesystem;
  const std::string path = final_path(own_path);
  std::error_code error;
  if (same_file(path, own_path)) {
    // A kill between the two steps of its move has left both names. A symbolic link is the user's.
    if (fs::is_symlink(own_path, error) && !fs::is_symlink(path, error))
      rename_file(path, own_path);
    remove_file(path);
  } else if (where_is(own_path) != path) {
    return;
  } else if (fs::is_symlink(path, error)) {
    // Moved, a relative link would lead nowhere.
    fs::create_symlink(fs::canonical(path, error), own_path, error);
    if (error) fail_on("make the link", own_path, error.value());
    remove_file(path);
  } else {
    rename_file(path, own_path);
  }
  for (std::string folder = directory_of(names_.at(base_name(own_path))); folder != ".";
       folder = directory_of(folder)) {
    if (!remove_if_empty(path_in(directory_, folder))) break;
  }
}

std::string own_name_in(const std::string& path) {
  std::string name;
  attempt([&] { name = SerialFile(path, 0).schema().attributes().text(own_name_attribute); });
  return name;
}

// A part-filled file that was begun before the key was set has only its case to show.
bool is_renamed(const std::string& path, const std::string& own_path) {
  bool is_it = false;
  attempt([&] {
    const SerialFile file(path, 0);
    const Attributes& attributes = file.schema().attributes();
    const std::string own = base_name(own_path);
    is_it = attributes.find(own_name_attribute) != nullptr
                ? attributes.text(own_name_attribute) == own
                : own.starts_with(attributes.text("case")) &&
                      file.schema().find_variable("mcdate") != nullptr;
  });
  return is_it;
}

}  // namespace landio
