#include "tools/elm_setup/restart_handle.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/files.hpp"
#include "tools/elm_setup/redirect.hpp"

namespace landio::elm_setup {
namespace {

bool is_restart_driver(const Source& source) {
  // The path may be that of the kept original, which has a suffix.
  return source.role == Source::Role::redirected &&
         base_name(source.path).starts_with(restart_driver_file);
}

bool is_netcdf_layer(const Source& source) {
  return std::ranges::count(source.scopes, elm_netcdf_module, &Scope::name) > 0;
}

bool takes_argument(const Scope& scope, const std::string& name) {
  return std::ranges::count(scope.arguments, name) > 0;
}

// Most are reached through a type's bindings, which an outline cannot follow.
bool looks_like_restart_routine(Located routine) {
  const Scope& scope = *routine.scope;
  return is_restart_driver(*routine.source) || scope.name.find("restart") != std::string::npos ||
         std::ranges::count(scope.calls, "restartvar", &HandleCall::callee) > 0;
}

// A handle that a routine declares for itself belongs to another file.
bool passes_restart_handle(Located routine, const HandleCall& call) {
  if (is_restart_driver(*routine.source)) return true;
  for (std::optional<Located> at = routine; at; at = host_of(*at)) {
    if (at->scope->handles.contains(call.handle)) return takes_argument(*at->scope, call.handle);
  }
  return false;
}

bool reaches_pio(Located caller, const std::string& callee, const std::vector<Located>& targets) {
  if (const Use* use = use_that_lists(caller, callee)) {
    return use->module.text == elm_netcdf_module || use->module.text == "pio";
  }
  if (targets.empty()) return callee.starts_with("pio_") || callee.starts_with("ncd_");
  return is_netcdf_layer(*targets[0].source);
}

void check_restart_routines(const SourceSet& build, Findings& findings) {
  std::vector<Located> routines;
  std::set<Located> seen;
  const auto add = [&](Located routine) {
    if (routine.source->role == Source::Role::landio) return;
    if (seen.insert(routine).second) routines.push_back(routine);
  };
  for (const Source& source : build.sources()) {
    if (is_netcdf_layer(source)) continue;
    for (const Scope& scope : source.scopes) {
      const auto host = host_of({&source, &scope});
      const bool is_internal = host && !host->scope->is_module && seen.contains(*host);
      if (is_internal || looks_like_restart_routine({&source, &scope})) add({&source, &scope});
    }
  }
  // The list grows by the routines that are handed the handle.
  for (std::size_t next = 0; next < routines.size();) {
    const Located routine = routines[next++];
    for (const HandleCall& call : routine.scope->calls) {
      if (!passes_restart_handle(routine, call)) continue;
      const auto targets = build.procedures(routine, call.callee);
      if (!reaches_pio(routine, call.callee, targets)) {
        std::ranges::for_each(targets, add);
        continue;
      }
      findings.error(fmt::format("{}:{}", routine.source->path, call.line),
                     fmt::format("{} calls {} on the restart's handle, which PIO cannot use once "
                                 "landio holds the file; call restartvar there",
                                 routine.scope->name, call.callee));
    }
  }
}

void check_redirected_file(const Source& source, Findings& findings) {
  if (!is_restart_driver(source)) {
    for (const char* opener : {"ncd_pio_openfile", "ncd_pio_createfile"}) {
      if (!mentions(source.text, opener)) continue;
      findings.error(source.path,
                     fmt::format("uses {}, but here landio's would take any file for the restart; "
                                 "open the file in another module",
                                 opener));
    }
    return;
  }
  for (const Scope& scope : source.scopes) {
    for (const Use& use : scope.uses) {
      if (use.module.text != "fileutils" || use.has_only) continue;
      findings.error(fmt::format("{}:{}", source.path, use.module.line),
                     "uses all of fileutils, so landio cannot supply opnfil; list the names after "
                     "'only:'");
    }
  }
}

}  // namespace

void check_restart_handle(const SourceSet& build, Findings& findings) {
  check_restart_routines(build, findings);
  for (const Source& source : build.sources()) {
    if (source.role == Source::Role::redirected) check_redirected_file(source, findings);
  }
}

}  // namespace landio::elm_setup
