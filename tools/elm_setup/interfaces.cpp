#include "tools/elm_setup/interfaces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/elm_setup/redirect.hpp"

namespace landio::elm_setup {
namespace {

// Those of the compiler, of libraries and of E3SM's shared code, which ELM's tree cannot show.
bool is_outside_elm(const std::string& module) {
  constexpr std::array<std::string_view, 3> prefixes{"iso_", "ieee_", "shr_"};
  constexpr std::array<std::string_view, 7> names{"landio", "mpi",     "mpi_f08", "omp_lib",
                                                  "pio",    "mct_mod", "perf_mod"};
  return std::ranges::count(names, module) > 0 ||
         std::ranges::any_of(prefixes, [&](auto prefix) { return module.starts_with(prefix); });
}

std::string place_of_use(const Source& source, const Use& use) {
  return fmt::format("{}:{}", source.path, use.module.line);
}

// `procedure` without those of its optional arguments that `other` does not have.
Scope without_extra_options(Scope procedure, const Scope& other) {
  std::erase_if(procedure.arguments, [&](const std::string& name) {
    return procedure.optional_arguments.contains(name) &&
           std::ranges::count(other.arguments, name) == 0;
  });
  return procedure;
}

// Why a call that suits `elm` might not suit `ours`.
std::vector<std::string> argument_differences(const Scope& elm, const Scope& ours) {
  std::vector<std::string> lacking;
  std::vector<std::string> moved;
  for (std::size_t i = 0; i < elm.arguments.size(); ++i) {
    const std::string& name = elm.arguments[i];
    const std::size_t at = std::ranges::find(ours.arguments, name) - ours.arguments.begin();
    if (at == ours.arguments.size()) {
      lacking.push_back(fmt::format("has the argument {}, which landio's lacks", name));
    } else if (at != i) {
      moved.push_back(
          fmt::format("has {} as argument {}, and landio's as {}", name, i + 1, at + 1));
    }
  }
  for (const std::string& name : ours.arguments) {
    if (!ours.optional_arguments.contains(name) && std::ranges::count(elm.arguments, name) == 0) {
      lacking.push_back(fmt::format("lacks the argument {}, which landio's needs", name));
    }
  }
  // One new argument moves all that follow it.
  return lacking.empty() ? moved : lacking;
}

class InterfaceChecker {
 public:
  InterfaceChecker(const SourceSet& build, const SourceSet& replaced, Findings& findings)
      : build_(build), replaced_(replaced), findings_(findings) {}

  void check(const Source& source) {
    for (const Scope& scope : source.scopes) {
      if (source.role != Source::Role::landio && scope.is_module && is_landios(scope.name)) {
        report(source.path, fmt::format("defines the module {}, as landio does", scope.name));
      }
      for (const Use& use : scope.uses) {
        if (source.role == Source::Role::landio) {
          check_import_by_landio(source, use);
        } else if (is_landios(use.module.text)) {
          check_import_from_landio(source, use);
        }
      }
      if (source.role == Source::Role::redirected) check_keywords({&source, &scope});
    }
  }

 private:
  [[nodiscard]] bool is_landios(const std::string& module) const {
    const auto found = build_.module_named(module);
    return found && found->source->role == Source::Role::landio;
  }

  void report(const std::string& where, const std::string& message) {
    if (reported_.insert(where + message).second) findings_.error(where, message);
  }

  void check_import_by_landio(const Source& source, const Use& use) {
    const std::string& module = use.module.text;
    if (is_outside_elm(module) || is_landios(module)) return;
    const auto found = build_.module_named(module);
    if (!found) {
      report("", fmt::format("ELM has no module {}, which landio's {} uses", module, source.path));
      return;
    }
    for (const auto& [local, name] : use.names) {
      if (build_.exports(module, name)) continue;
      report(found->source->path,
             fmt::format("has no public {}, which landio's {} imports", name, source.path));
    }
  }

  void check_import_from_landio(const Source& source, const Use& use) {
    const std::string& module = use.module.text;
    const bool is_netcdf = module == landio_netcdf_module;
    const auto original = replaced_.module_named(is_netcdf ? elm_netcdf_module : module);
    std::set<std::string> names;
    for (const auto& [local, name] : use.names) names.insert(name);
    if (!use.has_only && original) {
      for (const std::string& name : public_names(*original->scope)) {
        if (build_.exports(module, name) || mentions(source.text, name)) names.insert(name);
      }
    }
    for (const std::string& name : names) {
      if (!build_.exports(module, name)) {
        report(
            place_of_use(source, use),
            fmt::format("imports {} from {}, and landio does not provide it", name,
                        is_netcdf && replaced_.exports(elm_netcdf_module, name) ? elm_netcdf_module
                                                                                : module));
      } else if (original && compared_.insert({module, name}).second) {
        compare_arguments(*original, module, name);
      }
    }
  }

  [[nodiscard]] std::set<std::string> public_names(const Scope& module) const {
    std::set<std::string> names = module.declared;
    for (const auto& [name, is_public] : module.is_public) names.insert(name);
    std::erase_if(names, [&](const auto& name) { return !replaced_.exports(module.name, name); });
    return names;
  }

  void compare_arguments(Located original, const std::string& module, const std::string& name) {
    const bool is_generic = original.scope->generics.contains(name);
    // Of the NetCDF layer, landio has only the forms and options that restarts need.
    const bool is_netcdf = module == landio_netcdf_module;
    if (is_netcdf && is_generic) return;
    const auto ours = build_.procedures(build_.module_named(module).value_or(original), name);
    for (const Located& elm : replaced_.procedures(original, name)) {
      std::optional<std::vector<std::string>> fewest;
      for (const Located& candidate : ours) {
        // One procedure of landio's serves several ranks, so a scalar's form lacks some options.
        auto differences = argument_differences(
            is_netcdf ? without_extra_options(*elm.scope, *candidate.scope) : *elm.scope,
            is_generic ? without_extra_options(*candidate.scope, *elm.scope) : *candidate.scope);
        if (!fewest || differences.size() < fewest->size()) fewest = std::move(differences);
      }
      for (const auto& difference : fewest.value_or(std::vector<std::string>())) {
        report(original.source->path, name + " " + difference);
      }
    }
  }

  // The NetCDF layer's generics and options are judged by how they are called.
  void check_keywords(Located caller) {
    for (const HandleCall& call : caller.scope->calls) {
      const auto callees = build_.procedures(caller, call.callee);
      if (callees.empty() || callees[0].source->role != Source::Role::landio) continue;
      for (const std::string& keyword : call.keywords) {
        const auto takes_it = [&](const Located& callee) {
          return std::ranges::count(callee.scope->arguments, keyword) > 0;
        };
        if (std::ranges::any_of(callees, takes_it)) continue;
        report(fmt::format("{}:{}", caller.source->path, call.line),
               fmt::format("gives {} the argument {}, which landio's lacks", call.callee, keyword));
      }
    }
  }

  const SourceSet& build_;
  const SourceSet& replaced_;
  Findings& findings_;
  std::set<std::pair<std::string, std::string>> compared_;
  std::set<std::string> reported_;
};

}  // namespace

void check_interfaces(const SourceSet& build, const SourceSet& replaced, Findings& findings) {
  InterfaceChecker checker(build, replaced, findings);
  for (const Source& source : build.sources()) checker.check(source);
}

}  // namespace landio::elm_setup
