#include "tests/config/reader_promises.hpp"

#include <cmath>
#include <stdexcept>

#include "config/namelist/convert_namelist.hpp"
#include "config/read_settings.hpp"
#include "config/sites.hpp"
#include "history/plan/formulas.hpp"
#include "history/plan/tape_fields.hpp"

namespace landio {
namespace {

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

template <class Action>
bool is_accepted(const Action& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    promise(error.kind() == ErrorKind::config, "a refusal is a config error");
    return false;
  }
}

void try_config(const std::string& text) {
  Findings findings;
  const Settings settings = read_settings(text, "fuzz", "", findings);
  promise((settings.caseid + settings.component + settings.inst_suffix).find_first_of("/:") ==
              std::string::npos,
          "file names stay in their directory");
  Catalogue catalogue;
  catalogue.sizes.items.fill(1);
  catalogue.fields = {{.name = "TSA", .level = Level::pft}, {.name = "TSA_max"}, {.name = "GPP"}};
  for (const TapeFields& tape :
       resolve_tapes(settings, catalogue, std::chrono::seconds(1800), findings)) {
    promise(tape.settings.period.count > 0 && tape.settings.records_per_file > 0 &&
                !tape.fields.empty(),
            "a tape can be written");
  }
  findings.raise(ErrorKind::config);
}

void try_expression(const std::string& text) {
  Catalogue catalogue;
  catalogue.axes = {{.name = "z", .size = 3, .coordinates = {1, 2, 3}, .bounds = {0, 1, 2, 4}},
                    {"y", 2}};
  catalogue.fields = {{.name = "T", .level = Level::pft},
                      {.name = "W", .axes = {"z"}},
                      {.name = "V", .axes = {"y", "z"}}};
  Settings settings;
  settings.definitions = {{"a", "", parse_expression(text)}, {"b", "", parse_expression("W[2:3]")}};
  Findings findings;
  const Formulas formulas = compile_formulas(settings, catalogue, findings);
  for (std::size_t t = 0; t < formulas.terms.size(); ++t) {
    const Term& term = formulas.terms[t];
    promise(std::ssize(term.arguments) == info_of(term.op).arguments, "a term has its arguments");
    for (const std::size_t argument : term.arguments) {
      const std::int64_t planes = formulas.terms.at(argument).planes;
      promise(argument < t && (planes == 1 || term.first_layer + term.planes <= planes),
              "a term reads only planes that are there");
    }
  }
}

void try_namelist(const std::string& text) {
  Findings findings;
  std::string yaml;
  if (!is_accepted([&] { yaml = convert_namelist(text, "fuzz", findings); })) return;
  if (!findings.errors().empty() || std::ssize(yaml) > max_config_bytes) return;
  const bool read = is_accepted([&] { read_settings(yaml, "fuzz", "", findings); });
  promise(read && findings.errors().empty(), "what converts cleanly is a valid configuration");
}

void try_sites(const std::string& text) {
  for (const Site& site : parse_sites(text, "fuzz")) {
    promise(!site.name.empty() && std::abs(site.lat) <= 90 && std::abs(site.lon) <= 360,
            "a site has a name and is on Earth");
  }
}

}  // namespace

void check_reader_promises(const std::string& text) {
  is_accepted([&] { try_config(text); });
  is_accepted([&] { try_expression(text); });
  try_namelist(text);
  is_accepted([&] { try_sites(text); });
}

}  // namespace landio
