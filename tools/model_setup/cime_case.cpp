#include "tools/model_setup/cime_case.hpp"

#include <array>
#include <cerrno>
#include <cstdio>

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "tools/model_setup/build_flags.hpp"

namespace landio::model_setup {
namespace {

namespace fs = std::filesystem;

std::string query(const fs::path& folder, const std::string& name) {
  const std::string command =
      fmt::format("cd {} && ./xmlquery --value {}", shell_word(folder), name);
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  if (pipe == nullptr) fail(ErrorKind::io, "cannot run xmlquery: {}", cause_and_remedy(errno));
  std::array<char, 1 << 14> buffer{};
  const std::string_view output(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), pipe));
  const std::string_view lines = trimmed(output);
  if (pclose(pipe) != 0 || lines.empty()) {
    fail(ErrorKind::io,
         "`./xmlquery --value {}` fails in {}; load the Python that you use with CIME, and see "
         "that it works there",
         name, folder.string());
  }
  return std::string(lines.substr(lines.rfind('\n') + 1));  // CIME's warnings come before it.
}

}  // namespace

fs::path find_case(const LandModel& model, const fs::path& given) {
  if (fs::exists(fs::symlink_status(given / "xmlquery"))) return fs::canonical(given);
  fail(ErrorKind::usage,
       "{} is no CIME case, as it has no xmlquery; name the folder that create_newcase made, or "
       "give {}_SRC and DEST",
       given.string(), model.name);
}

CimeCase ask_case(const LandModel& model, const fs::path& folder) {
  if (const std::string land = query(folder, "COMP_LND"); land != model.component) {
    fail(ErrorKind::usage, "the land model of {} is {}; choose a compset with {}", folder.string(),
         land, model.name);
  }
  return {model, folder, query(folder, "SRCROOT"), query(folder, "COMPILER"),
          query(folder, "MPILIB")};
}

}  // namespace landio::model_setup
