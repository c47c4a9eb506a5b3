#include "tools/model_setup/source_tree.hpp"

#include <set>

#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio::model_setup {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t max_source_bytes = 64 << 20;

// Sorted, so that no result depends on the file system's order.
std::set<fs::path> visible_entries(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) {
    fail(ErrorKind::io, "cannot list {}: {}; check the path and its permissions", folder.string(),
         error.message());
  }
  std::set<fs::path> paths;
  for (const fs::path& path : entries) {
    if (!path.filename().string().starts_with('.')) paths.insert(path);
  }
  return paths;
}

// `seen` ends circles of links.
void collect(const fs::path& folder, std::set<fs::path>& seen, FilesByName& files) {
  if (!seen.insert(fs::canonical(folder)).second) return;
  files.merge(fortran_files_in(folder));
  for (const fs::path& path : visible_entries(folder)) {
    const std::string name = path.filename();
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (fs::is_directory(path) && !has("stub") && !has("test") && name != "external_models") {
      collect(path, seen, files);
    }
  }
}

}  // namespace

fs::path find_source(const LandModel& model, const fs::path& given) {
  const fs::path inside = fs::path("components") / model.component;
  for (const fs::path& source : {given / inside / "src", given / "src", given}) {
    if (fs::exists(source / "main" / (model.component + "_varctl.F90"))) return source;
  }
  fail(ErrorKind::usage,
       "found no {0} in {1}; name {2}'s root, {0}'s own folder, or its src, which holds "
       "main/{3}_varctl.F90",
       model.name, given.string(), model.coupled_model, model.component);
}

ModelFiles list_model_files(const fs::path& source) {
  ModelFiles files;
  std::set<fs::path> seen;
  collect(source, seen, files.own);
  if (fs::is_directory(source / "external_models")) {
    collect(source / "external_models", seen, files.external);
  }
  std::erase_if(files.external, [&](const auto& file) { return files.own.contains(file.first); });
  return files;
}

FilesByName fortran_files_in(const fs::path& folder) {
  FilesByName files;
  if (!fs::exists(folder)) return files;
  for (const fs::path& path : visible_entries(folder)) {
    const std::string name = path.filename();
    if (name.ends_with(".F90") || name.ends_with(".f90") || name.ends_with(".F90.in")) {
      files.emplace(name, path);
    }
  }
  return files;
}

std::string read_source(const std::string& path) {
  return read_text(path, max_source_bytes);
}

}  // namespace landio::model_setup
