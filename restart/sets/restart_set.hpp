#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/case_files.hpp"
#include "model/tape_files.hpp"
#include "pio_bridge/schema/schema.hpp"

// How the pointer file names a restart file, and that file the rest of its set. All serial.
namespace landio {

/// In the `.r.` file: the name of the restart that the run's first job started from.
inline constexpr const char* origin_attribute = "landio_origin";
/// In the `.r.` file of a branch run: the step at which it left its parent.
inline constexpr const char* first_step_attribute = "landio_first_step";

/// Throws a `bad_file` error that says what the file is, if it is a tape's and no `.r.` file.
void check_is_restart(const Schema& schema, const std::string& path);
/// Whether only the host can have given a `.r.` file this variable.
bool is_host_state(const std::string& name);
std::set<std::string> host_state_of(const Schema& restart);

/// One tape's `.rhN.` file.
struct SetMember {
  TapeName tape;
  std::string path;
  std::string header_checksum;
  Schema header{};  ///< Once it has been read.
};

void list_members(Schema& restart, const std::vector<SetMember>& members);
/// Throws a `bad_file` error unless the header is sound and heads a set.
void check_set_head(const Schema& restart, const std::string& path);
/// They lie beside the restart file at `path`.
std::vector<SetMember> members_of(const Schema& restart, const std::string& path);
/// Throws a `bad_file` error unless `found` is a sound header, and is the one that was committed.
void check_member(const SetMember& member, const Schema& found);

/// The path of the restart file. Throws if the pointer is missing or empty.
std::string read_pointer(const std::string& pointer);

/// With their headers. Throws unless all files of the set are there, whole, with sound headers.
/// Does not read the data.
std::vector<SetMember> read_members(const std::string& restart);
bool is_complete_set(const std::string& restart);
/// What to tell a user whose pointer is no good: the complete sets other than `refused`.
std::string advice_on_sets(const Settings& settings, const std::string& refused);

}  // namespace landio
