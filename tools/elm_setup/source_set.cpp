#include "tools/elm_setup/source_set.hpp"

namespace landio::elm_setup {

void SourceSet::add(std::string path, Source::Role role, std::string text) {
  auto scopes = outline_of(text);
  sources_.push_back({std::move(path), role, std::move(text), std::move(scopes)});
  for (const Scope& scope : sources_.back().scopes) {
    if (scope.is_module) modules_.emplace(scope.name, Located{&sources_.back(), &scope});
  }
}

std::optional<Located> SourceSet::module_named(const std::string& name) const {
  const auto found = modules_.find(name);
  if (found == modules_.end()) return std::nullopt;
  return found->second;
}

bool SourceSet::exports(const std::string& module, const std::string& name) const {
  std::set<std::string> open;
  return exported(module, name, open).exists;
}

std::vector<Located> SourceSet::procedures(Located where, const std::string& name) const {
  std::set<std::string> open;
  for (std::optional<Located> at = where; at; at = host_of(*at)) {
    Meaning meaning = meaning_in(*at, name, open);
    if (meaning.exists) return std::move(meaning.procedures);
  }
  return {};
}

SourceSet::Meaning SourceSet::exported(const std::string& module, const std::string& name,
                                       std::set<std::string>& open) const {
  const auto found = module_named(module);
  if (!found) return {};
  const Scope& scope = *found->scope;
  const bool is_stated = scope.is_public.contains(name);
  if (is_stated ? !scope.is_public.at(name) : scope.private_by_default) return {};
  if (!open.insert(module).second) return {};
  Meaning meaning = meaning_in(*found, name, open);
  open.erase(module);
  // It may come from an included file.
  meaning.exists = meaning.exists || is_stated;
  return meaning;
}

SourceSet::Meaning SourceSet::meaning_in(Located where, const std::string& name,
                                         std::set<std::string>& open) const {
  const Scope& scope = *where.scope;
  Meaning meaning{scope.declared.contains(name), {}};
  const auto add_procedures_named = [&](const std::string& wanted) {
    for (const Scope& inner : where.source->scopes) {
      if (inner.name == wanted && inner.host == &scope - where.source->scopes.data()) {
        meaning.procedures.push_back({where.source, &inner});
      }
    }
  };
  const auto add_imports_named = [&](const std::string& wanted) {
    for (const Use& use : scope.uses) {
      const bool is_listed = use.names.contains(wanted);
      if (use.has_only && !is_listed) continue;
      const Meaning found =
          exported(use.module.text, is_listed ? use.names.at(wanted) : wanted, open);
      meaning.exists = meaning.exists || is_listed || found.exists;
      for (const Located& procedure : found.procedures) meaning.procedures.push_back(procedure);
    }
  };
  std::set<std::string> names{name};
  if (const auto generic = scope.generics.find(name); generic != scope.generics.end()) {
    names.insert(generic->second.begin(), generic->second.end());
  }
  for (const std::string& each : names) {
    add_procedures_named(each);
    add_imports_named(each);
  }
  return meaning;
}

std::optional<Located> host_of(Located inner) {
  if (inner.scope->host < 0) return std::nullopt;
  return Located{inner.source, &inner.source->scopes[inner.scope->host]};
}

const Use* use_that_lists(Located where, const std::string& name) {
  for (std::optional<Located> at = where; at; at = host_of(*at)) {
    for (const Use& use : at->scope->uses) {
      if (use.names.contains(name)) return &use;
    }
  }
  return nullptr;
}

}  // namespace landio::elm_setup
