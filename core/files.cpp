#include "core/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "core/errors.hpp"

namespace landio {
std::string read_text(const std::string& path, std::int64_t limit) {
  std::string text = read_at(path, 0, limit + 1);
  if (std::ssize(text) > limit) {
    fail(ErrorKind::io, "{} is larger than the limit of {} bytes; check that it is the right file",
         path, limit);
  }
  return text;
}

std::string read_at(const std::string& path, std::int64_t offset, std::int64_t count) {
  return Descriptor(path, O_RDONLY).read(offset, count);
}

void read_into(const std::string& path, std::int64_t offset, std::span<char> bytes) {
  Descriptor(path, O_RDONLY).fill(offset, bytes);
}

void write_at(const std::string& path, std::int64_t offset, std::string_view bytes) {
  Descriptor file(path, O_WRONLY);
  file.write(offset, bytes);
  file.close();
}

void append_lines(const std::string& path, const std::string& lines) {
  Descriptor file(path, O_RDWR | O_CREAT);
  const std::int64_t size = file_size(path);
  file.write(size, size > 0 && file.read(size - 1, 1) != "\n" ? "\n" + lines : lines);
  file.sync();
  file.close();
  if (size == 0) sync_path(directory_of(path));
}

void write_pieces(const std::string& path, std::vector<FilePiece> pieces, bool is_new) {
  if (is_new) remove_file(path);
  Descriptor file(path, is_new ? O_WRONLY | O_CREAT | O_EXCL : O_WRONLY);
  file.write(pieces);
  file.close();
}

std::int64_t file_size(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) fail_on("find", path);
  return status.st_size;
}

bool file_exists(const std::string& path) {
  return ::access(path.c_str(), F_OK) == 0;
}

bool is_directory(const std::string& path) {
  std::error_code missing_file;
  return std::filesystem::is_directory(path, missing_file);
}

std::vector<std::string> list_directory(const std::string& directory) {
  // Not std::filesystem's iterator, which ends the process if it runs out of memory.
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> entries(::opendir(directory.c_str()), close);
  if (!entries && errno == ENOENT) return {};
  if (!entries) fail_on("list", directory);
  std::vector<std::string> names;
  while (true) {
    errno = 0;
    const dirent* entry = ::readdir(entries.get());
    if (entry == nullptr) break;
    const std::string_view name = static_cast<const char*>(entry->d_name);
    if (name != "." && name != "..") names.emplace_back(name);
  }
  if (errno != 0) fail_on("list", directory);
  std::ranges::sort(names);
  return names;
}

bool same_file(const std::string& a, const std::string& b) {
  std::error_code missing_file;
  return std::filesystem::equivalent(a, b, missing_file);
}

void remove_file(const std::string& path) {
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) fail_on("remove", path);
}

bool remove_if_empty(const std::string& directory) {
  return ::rmdir(directory.c_str()) == 0;
}

void make_directories(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) fail_on("create the directory", path, error.value());
}

void check_can_write(const std::string& path) {
  const bool existed = file_exists(path);
  { const Descriptor file(path, existed ? O_WRONLY : O_WRONLY | O_CREAT); }
  if (!existed) remove_file(path);
}

void check_may_write_in(const std::string& directory) {
  std::string there = directory;
  while (!file_exists(there) && there != directory_of(there)) there = directory_of(there);
  if (::access((there + "/").c_str(), W_OK | X_OK) != 0) fail_on("write in", directory);
}

void sync_path(const std::string& path) {
  Descriptor(path, O_RDONLY).sync();
}

// Only a descriptor that may write is flushed when it is closed.
void draw_out_write_errors(const std::string& path) {
  if (::access(path.c_str(), W_OK) == 0) Descriptor(path, O_WRONLY).close();
}

void start_writeback([[maybe_unused]] const std::string& path) {
#ifdef __linux__
  const int fd = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return;
  ::sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
  ::close(fd);
#endif
}

void rename_file(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail_on("move a finished file to", to);
}

bool rename_unless_taken(const std::string& from, const std::string& to) {
  if (::link(from.c_str(), to.c_str()) != 0) return false;
  remove_file(from);
  return true;
}

void replace_by_temporary(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;  // Some file systems have no permissions to keep.
  const fs::perms permissions = fs::status(path, error).permissions();
  if (!error) fs::permissions(temporary_name(path), permissions, error);
  rename_file(temporary_name(path), path);
}

void replace_by_copy(const std::string& path, const std::string& source) {
  const std::string copy = temporary_name(path);
  remove_file(copy);
  std::error_code error;
  std::filesystem::copy_file(source, copy, error);
  if (error) {
    remove_file(copy);
    fail_on("copy", source, error.value());
  }
  sync_path(copy);
  rename_file(copy, path);
}

void replace_text(const std::string& path, std::string_view text, std::string temporary) {
  if (temporary.empty()) temporary = temporary_name(path);
  remove_file(temporary);
  {
    Descriptor file(temporary, O_WRONLY | O_CREAT | O_EXCL);
    file.write(0, text);
    file.sync();
    file.close();
  }
  rename_file(temporary, path);
  sync_path(directory_of(path));
}

std::string temporary_name(const std::string& path) {
  return path + std::string(temporary_suffix);
}

std::string directory_of(const std::string& path) {
  const std::filesystem::path parent = std::filesystem::path(path).parent_path();
  return parent.empty() ? "." : parent.string();
}

std::string base_name(const std::string& path) {
  return std::filesystem::path(path).filename();
}

std::string path_in(const std::string& directory, const std::string& name) {
  return directory == "." ? name : (std::filesystem::path(directory) / name).string();
}

}  // namespace landio
