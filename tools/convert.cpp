#include "tools/convert.hpp"

#include "config/namelist/convert_namelist.hpp"
#include "config/read_settings.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"
#include "tools/convert_note.hpp"
#include "tools/print_findings.hpp"

namespace landio {

int convert_file(const std::string& path) {
  const std::string text = read_text(path, max_config_bytes);
  Findings findings;
  const std::string yaml = convert_namelist(text, path, findings);
  fmt::print("{}", yaml);
  const int status = print_findings(findings);
  // With errors, the tapes are not yet those that the user means.
  if (status != 0) return status;

  Findings reported_already;
  // The note is advice, and must not fail a conversion whose YAML is too large to read back.
  attempt([&] {
    fmt::print(stderr, "{}",
               differences_from_model(read_settings(yaml, path, "", reported_already), path,
                                      parse_namelist(text, path, reported_already)));
  });
  return 0;
}

}  // namespace landio
