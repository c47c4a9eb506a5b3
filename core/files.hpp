#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/descriptor.hpp"

// File operations of one process. Each throws an `io` error that names the path and the cause.
namespace landio {

/// Refuses a file of more than `limit` bytes.
std::string read_text(const std::string& path, std::int64_t limit);
std::string read_at(const std::string& path, std::int64_t offset, std::int64_t count);
/// Refuses a file that ends before `bytes` is full.
void read_into(const std::string& path, std::int64_t offset, std::span<char> bytes);
void write_at(const std::string& path, std::int64_t offset, std::string_view bytes);
/// Adds lines to a file, which it makes if need be, durably. A last line that was cut short is
/// ended.
void append_lines(const std::string& path, const std::string& lines);
/// With `is_new`, the file replaces any of that name. Also reports what fails only at closing.
void write_pieces(const std::string& path, std::vector<FilePiece> pieces, bool is_new);
std::int64_t file_size(const std::string& path);
bool file_exists(const std::string& path);
bool is_directory(const std::string& path);
/// In order. A directory that is not there has none.
std::vector<std::string> list_directory(const std::string& directory);
/// False if either is missing.
bool same_file(const std::string& a, const std::string& b);
/// A file that is not there is no error.
void remove_file(const std::string& path);
/// Whether it was an empty directory, and not a link to one.
bool remove_if_empty(const std::string& directory);
void make_directories(const std::string& path);
/// Throws unless the file can be written. One that is not there is made and removed again.
void check_can_write(const std::string& path);
/// Throws unless permissions allow making the directory, and files in it. Changes nothing.
void check_may_write_in(const std::string& directory);

/// Forces a file or directory to disk.
void sync_path(const std::string& path);
/// Throws what NFS has yet to report of this node's writes to the file, through any descriptor. It
/// does not wait for a local disk. A file that has been moved away is no error.
void draw_out_write_errors(const std::string& path);
/// Lets the disk begin on what was written so far, to shorten a later sync. Only a hint.
void start_writeback(const std::string& path);
/// Atomic. The new name is durable once its directory is synced.
void rename_file(const std::string& from, const std::string& to);
/// The same, but false, with nothing done, if `to` is there or the file system has no hard links.
bool rename_unless_taken(const std::string& from, const std::string& to);
/// Renames the file's temporary_name() to it, and keeps its permissions.
void replace_by_temporary(const std::string& path);
/// Makes `path` a new file with what `source` holds, atomically. They may be the same.
void replace_by_copy(const std::string& path, const std::string& source);
/// Replaces the file atomically and durably, by way of `temporary` or else its temporary_name().
void replace_text(const std::string& path, std::string_view text, std::string temporary = {});

inline constexpr std::string_view temporary_suffix = ".tmp";
/// The name that a file has until it is complete.
std::string temporary_name(const std::string& path);
/// "." for a bare name.
std::string directory_of(const std::string& path);
std::string base_name(const std::string& path);
/// `name` alone if it is absolute or `directory` is ".".
std::string path_in(const std::string& directory, const std::string& name);

}  // namespace landio
