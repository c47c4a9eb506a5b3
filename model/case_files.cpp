#include "model/case_files.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>

#include "core/calendar.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "model/name_list.hpp"

namespace landio {
namespace {

constexpr std::string_view name_list_ending = ".names";

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_digits(std::string_view& text, int& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc() && number >= 0 && number < 1'000'000'000;
}

// Reads what follows the case's prefix, such as "h0.2000-01.nc".
std::optional<CaseFile> parse_ending(std::string_view text) {
  CaseFile file;
  if (take_prefix(text, "r.")) {
    file.kind = CaseFile::Kind::restart;
  } else {
    if (take_prefix(text, "r")) file.kind = CaseFile::Kind::history_restart;
    if (!take_prefix(text, "h") || !take_digits(text, file.tape.number)) return std::nullopt;
    ++file.tape.number;
    for (const char suffix : {accumulated_suffix, instant_suffix}) {
      if (file.tape.suffix == 0 && take_prefix(text, {&suffix, 1})) file.tape.suffix = suffix;
    }
    if (!take_prefix(text, ".")) return std::nullopt;
  }
  // A field's name may hold dots, but a date does not.
  const std::size_t dot = text.substr(0, text.rfind(".nc")).rfind('.');
  if (file.kind == CaseFile::Kind::history && dot != std::string_view::npos && dot > 0) {
    std::string_view field = text.substr(0, dot);
    if (dot > 1) take_prefix(field, not_a_restart);
    file.field = field;
    text.remove_prefix(dot + 1);
  }
  Date& date = file.date;
  const auto next = [&](int& part) { return take_prefix(text, "-") && take_digits(text, part); };
  // Users name files by spans too, such as 0001-0010.
  if (!take_digits(text, date.year) || text.find_first_of("-.", 1) != 3 || !next(date.month))
    return std::nullopt;
  if (file.kind == CaseFile::Kind::history && text.starts_with(".") && date.month >= 1) {
    date = add_months(Calendar::noleap, date, 1);
  } else if (!next(date.day) || !next(date.second)) {
    return std::nullopt;
  }
  if (!take_prefix(text, ".nc")) return std::nullopt;
  file.temporary = take_prefix(text, temporary_suffix);
  return text.empty() ? std::optional(file) : std::nullopt;
}

}  // namespace

bool is_like_restart(const std::string& part) {
  constexpr std::array patterns{"*.r.*", "*.rh.*", "*.rh[0-9].*", "*.rh[0-9][ai].*"};
  return std::ranges::any_of(patterns, [dotted = "." + part + "."](const char* pattern) {
    return fnmatch(pattern, dotted.c_str(), 0) == 0;
  });
}

TapeName tape_of(const std::string& path) {
  const std::string name = base_name(path);
  // From the right, since a caseid may hold anything.
  for (std::size_t dot = name.size(); dot-- > 1;) {
    if (name[dot] != '.') continue;
    if (const auto file = parse_ending(std::string_view(name).substr(dot + 1))) return file->tape;
  }
  return {};
}

std::string case_of(const std::string& restart) {
  const std::string name = base_name(restart);
  const std::size_t end = name.rfind(".r.");
  return end != std::string::npos && parse_ending(name.substr(end + 1)) ? name.substr(0, end) : "";
}

std::string name_list_of(const std::string& restart) {
  const std::string name = base_name(restart);
  return path_in(directory_of(restart), name.substr(0, name.rfind(".r")).append(name_list_ending));
}

std::set<std::string> cases_in(const std::string& directory) {
  std::set<std::string> cases;
  for (const std::string& name : list_directory(directory)) {
    if (name.ends_with(name_list_ending) && name.find('.') < name.rfind('.') &&
        !NameList(path_in(directory, name)).own_names().empty())
      cases.insert(name.substr(0, name.rfind('.')));
    // From the right, since a caseid may hold anything.
    for (std::size_t dot = name.size(); dot-- > 1;) {
      if (name[dot] != '.' || !parse_ending(std::string_view(name).substr(dot + 1))) continue;
      if (name.find('.') < dot) cases.insert(name.substr(0, dot));
      break;
    }
  }
  return cases;
}

CaseFiles::CaseFiles(const Settings& settings)
    : directory_(settings.output_dir),
      name_(fmt::format("{}.{}{}", settings.caseid, settings.component, settings.inst_suffix)),
      pointer_(path_in(settings.rpntdir.empty() ? settings.output_dir : settings.rpntdir,
                       settings.rpntfil + settings.inst_suffix)),
      under_cime_(settings.under_cime) {}

std::string CaseFiles::path(const std::string& ending) const {
  return path_in(directory_, name_ + "." + ending);
}

std::string CaseFiles::restart(const Date& date) const {
  return path(fmt::format("r.{}.nc", file_stamp(date)));
}

std::string CaseFiles::history_restart(TapeName tape, const Date& date) const {
  return path(fmt::format("r{}.{}.nc", tape.in_files(), file_stamp(date)));
}

std::string CaseFiles::history(TapeName tape, const TapeSettings& settings, const Date& date,
                               const std::string& field) const {
  const std::string series =
      fmt::format("{}{}{}{}", tape.in_files(), field.empty() ? "" : ".",
                  under_cime_ && is_like_restart(field) ? not_a_restart : "", field);
  if (settings.period == Period{Period::Unit::months, 1} && settings.records_per_file == 1) {
    const Date finished = add_months(Calendar::noleap, date, -1);
    return path(fmt::format("{}.{:04}-{:02}.nc", series, finished.year, finished.month));
  }
  return path(fmt::format("{}.{}.nc", series, file_stamp(date)));
}

std::string CaseFiles::own_name_for(const std::string& file) const {
  return fmt::format("{}.{:08x}", file, hash_of(std::filesystem::absolute(lock()).string()) >> 32);
}

std::string CaseFiles::name_list() const {
  return path_in(directory_, name_ + std::string(name_list_ending));
}

bool CaseFiles::is_reserved(const std::string& name) const {
  return tape_of(name).number > 0 || !case_of(name).empty() ||
         name.starts_with(base_name(pointer_)) ||
         (name.starts_with(name_ + ".") && !name.ends_with(".nc"));
}

std::vector<CaseFile> CaseFiles::list() const {
  const NameList renamed(name_list());
  const std::vector<std::string> present = list_directory(directory_);
  std::vector<std::string> names;
  std::ranges::set_union(present, renamed.own_names(), std::back_inserter(names));
  std::vector<CaseFile> files = list(directory_, names);
  for (CaseFile& file : files) {
    if (!std::ranges::binary_search(present, base_name(file.path)))
      file.path = renamed.final_path(file.path);
  }
  std::erase_if(files, [](const CaseFile& file) {
    return file.path != file.own_path && !file_exists(file.path);
  });
  return files;
}

std::vector<CaseFile> CaseFiles::list_sets() const {
  std::vector<CaseFile> files = list(directory_, list_directory(directory_));
  std::erase_if(files, [](const CaseFile& file) { return file.kind == CaseFile::Kind::history; });
  return files;
}

std::vector<CaseFile> CaseFiles::list(const std::string& directory,
                                      const std::vector<std::string>& names) const {
  std::vector<CaseFile> files;
  for (const std::string& name : names) {
    std::string_view ending = name;
    if (!take_prefix(ending, name_) || !take_prefix(ending, ".")) continue;
    if (auto file = parse_ending(ending)) {
      file->path = file->own_path = path_in(directory, name);
      files.push_back(std::move(*file));
    }
  }
  std::sort(files.begin(), files.end(), [](const CaseFile& a, const CaseFile& b) {
    return a.date == b.date ? a.path < b.path : is_before(a.date, b.date);
  });
  return files;
}

}  // namespace landio
