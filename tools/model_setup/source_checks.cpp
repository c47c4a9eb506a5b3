#include "tools/model_setup/source_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tools/model_setup/redirect.hpp"

namespace landio::model_setup {
namespace {

using Role = Source::Role;
using Located = std::pair<const Source*, const Routine*>;
using Routines = std::multimap<std::string, Located>;

bool has(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

Routines routines_of(const std::vector<Source>& sources) {
  Routines routines;
  for (const Source& source : sources) {
    for (const Routine& routine : source.outline.routines)
      routines.emplace(routine.name, Located{&source, &routine});
  }
  return routines;
}

// Arguments of one type that have changed places.
void check_order(const Source& ours, const Routines& replaced, Findings& findings) {
  for (const Routine& own : ours.outline.routines) {
    const auto found = replaced.find(own.name);
    if (found == replaced.end()) continue;
    auto theirs = found->second.second->arguments;
    auto shared = own.arguments;
    std::erase_if(theirs, [&](const std::string& name) { return !has(shared, name); });
    std::erase_if(shared, [&](const std::string& name) { return !has(theirs, name); });
    if (const auto [first, second] = std::ranges::mismatch(theirs, shared); first != theirs.end()) {
      findings.error(
          found->second.first->path,
          fmt::format("{} has the argument {} where landio's has {}", own.name, *first, *second));
    }
  }
}

void check_redirected(const Source& source, Findings& findings) {
  for (const Use& use : source.outline.uses) {
    if (source.name != restart_driver_file || use.module.text != "fileutils") continue;
    if (use.words.contains("only")) continue;
    findings.error(fmt::format("{}:{}", source.path, use.module.line),
                   "uses all of fileutils, so landio cannot supply opnfil; list the names after "
                   "'only:'");
  }
  for (const Routine& routine : source.outline.routines) {
    for (const auto& [callee, handle, line] : routine.calls) {
      if (source.name == restart_driver_file) return;
      if (callee != "ncd_pio_openfile" && callee != "ncd_pio_createfile") continue;
      findings.error(fmt::format("{}:{}", source.path, line),
                     fmt::format("uses {}, but here landio's would take any file for the restart; "
                                 "open the file in another module",
                                 callee));
    }
  }
}

// Most are reached through a type's bindings, which an outline cannot follow.
bool is_restart_routine(const Source& source, const Routine& routine) {
  return source.name == restart_driver_file || routine.name.find("restart") != std::string::npos ||
         std::ranges::count(routine.calls, "restartvar", &HandleCall::callee) > 0;
}

// The model may have other layers with these names.
bool reaches_pio(const Source& source, const Routine& caller, const std::string& callee) {
  return std::ranges::any_of(source.outline.uses, [&](const Use& use) {
    if (!use.routine.empty() && use.routine != caller.name) return false;
    const bool is_pio = use.module.text == "pio";
    if (!is_pio && use.module.text != pio_module) return false;
    return use.words.contains("only") ? use.words.contains(callee)
                                      : callee.starts_with(is_pio ? "pio_" : "ncd_");
  });
}

// With landio, the restart's handle is no PIO file.
void check_handle(const Routines& all, Findings& findings) {
  std::vector<Located> found;
  const auto add = [&](const Located& routine) {
    const Source& source = *routine.first;
    if (source.role != Role::landio && !has(source.outline.modules, pio_module) &&
        std::ranges::count(found, routine) == 0)
      found.push_back(routine);
  };
  for (const auto& [name, routine] : all) {
    if (is_restart_routine(*routine.first, *routine.second)) add(routine);
  }
  // The list grows by the routines that are handed the handle.
  for (std::size_t next = 0; next < found.size();) {
    const auto [source, routine] = found[next++];
    for (const HandleCall& call : routine->calls) {
      // A handle that a routine declares for itself belongs to another file.
      if (source->name != restart_driver_file && !has(routine->arguments, call.handle)) continue;
      if (reaches_pio(*source, *routine, call.callee)) {
        findings.error(fmt::format("{}:{}", source->path, call.line),
                       fmt::format("{} calls {} on the restart's handle, which PIO cannot use once "
                                   "landio holds the file; call restartvar there",
                                   routine->name, call.callee));
      }
      const auto [first, last] = all.equal_range(call.callee);
      std::for_each(first, last, [&](const auto& callee) { add(callee.second); });
    }
  }
}

}  // namespace

void check_sources(const std::vector<Source>& build, const std::vector<Source>& replaced,
                   Findings& findings) {
  const Routines originals = routines_of(replaced);
  std::vector<std::string> own_modules;  // landio's files come first.
  for (const Source& source : build) {
    if (source.role == Role::landio) check_order(source, originals, findings);
    if (source.role == Role::redirected) check_redirected(source, findings);
    for (const std::string& module : source.outline.modules) {
      if (has(own_modules, module))
        findings.error(source.path, fmt::format("defines the module {}, as landio does", module));
      if (source.role == Role::landio) own_modules.push_back(module);
    }
  }
  check_handle(routines_of(build), findings);
}

}  // namespace landio::model_setup
