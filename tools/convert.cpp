#include "tools/convert.hpp"

#include "config/convert_namelist.hpp"
#include "config/read_settings.hpp"
#include "core/files.hpp"
#include "tools/print_findings.hpp"

namespace landio {

int convert_file(const std::string& path) {
  Findings findings;
  fmt::print("{}", convert_namelist(read_text(path, max_config_bytes), path, findings));
  return print_findings(findings);
}

}  // namespace landio
