#include <fmt/format.h>

#include <sstream>

#include "config/keys.hpp"
#include "core/files.hpp"
#include "tests/config/support.hpp"

namespace landio {
namespace {

std::string manual_page() {
  return read_text(LANDIO_DOCS "/configuration.md", max_config_bytes);
}

TEST(Manual, ItsTablesListExactlyTheKeys) {
  std::string expected;
  for (const Key& key : all_keys()) {
    expected +=
        fmt::format("| `{}{}` | {} | {} |\n", key.name,
                    key.scope == Key::Scope::field_list ? "N" : "", key.type, key.default_value);
  }
  std::string listed;
  std::istringstream lines(manual_page());
  bool in_table = false;
  for (std::string line; std::getline(lines, line);) {
    in_table = line == "| Key | Type | Default | Meaning |" || (in_table && !line.empty());
    if (in_table && line.starts_with("| `")) listed += line.substr(0, line.rfind(" | ")) + " |\n";
  }
  EXPECT_EQ(listed, expected);
}

TEST(Manual, ItsExamplesAreValid) {
  const std::string page = manual_page();
  const std::string fence = "```yaml\n";
  int examples = 0;
  for (auto at = page.find(fence); at != std::string::npos; at = page.find(fence, at), ++examples) {
    at += fence.size();
    EXPECT_EQ(errors_of(page.substr(at, page.find("```", at) - at)), "");
  }
  EXPECT_GT(examples, 0);
}

}  // namespace
}  // namespace landio
