#include "history/plan/formulas.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "config/text/characters.hpp"
#include "config/text/nearest_name.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "history/plan/tape_fields.hpp"
#include "history/plan/term_graph.hpp"

namespace landio {
namespace {

using Value = TermGraph::Value;

class FormulaCompiler {
 public:
  FormulaCompiler(const Settings& settings, const Catalogue& catalogue, Findings& findings)
      : settings_(settings), catalogue_(catalogue), findings_(findings) {
    for (std::size_t f = 0; f < catalogue.fields.size(); ++f)
      add_name(catalogue.fields[f].name, {Name::Kind::field, f});
    for (std::size_t c = 0; c < catalogue.constants.size(); ++c)
      add_name(catalogue.constants[c].name, {Name::Kind::constant, c});
    for (const Definition& definition : settings.definitions) {
      if (!add_name(definition.name, {Name::Kind::definition, entries_.size()})) {
        findings.error(definition.where, "the model has a field of this name; choose another");
      }
      entries_.emplace_back().definition = &definition;
    }
    for (std::size_t g = 0; g < settings.groups.size(); ++g) {
      if (add_name(settings.groups[g].name, {Name::Kind::group, g})) continue;
      findings.error(place_of(settings.places, "hist_groups"),
                     fmt::format("hist_groups: a field is named {} too; rename the group",
                                 settings.groups[g].name));
    }
    names_.emplace("landfrac", Name{Name::Kind::landfrac, 0});
  }

  Formulas compile() && {
    const std::vector<bool> is_needed = needed_by_tapes();
    for (std::size_t e = 0; e < entries_.size(); ++e) {
      if (is_needed[e]) compile(entries_[e]);
    }
    forgives_unknown_names_ = !settings_.definitions_file.empty();
    std::vector<std::string> unusable;
    for (Entry& entry : entries_) {
      compile(entry);
      if (!entry.value) unusable.push_back(entry.definition->name);
      // A wrong definition keeps its name, so that tapes do not report it again.
      Value value = entry.value ? *entry.value : graph_.placeholder();
      value.info.name = entry.definition->name;
      value.info.default_on = false;
      value.info.only_by_name = true;
      const auto& expression = entry.definition->expression;
      result_.fields.push_back({value.info, value.term, expression ? expression->text : ""});
    }
    if (!unusable.empty() && findings_.errors().empty()) {
      findings_.warn(
          settings_.definitions_file,
          fmt::format("this model lacks {}, so no tape can have {}",
                      first_few({unknown_.begin(), unknown_.end()}), first_few(unusable)));
    }
    return std::move(result_);
  }

 private:
  struct Name {
    enum class Kind { field, constant, definition, group, landfrac };
    Kind kind;
    std::size_t index;
  };
  struct Entry {
    const Definition* definition;
    bool is_begun = false;
    std::optional<Value> value{};
  };

  bool add_name(const std::string& text, Name name) {
    spellings_.push_back(text);
    return names_.emplace(text, name).second;
  }

  // Per entry. Those are then compiled in their order, so that a long chain needs no recursion.
  [[nodiscard]] std::vector<bool> needed_by_tapes() const {
    std::vector<bool> is_needed(entries_.size());
    std::vector<std::size_t> unvisited;
    const auto need = [&](const std::string& text) {
      const auto found = names_.find(text);
      if (found == names_.end() || found->second.kind != Name::Kind::definition) return;
      if (!is_needed[found->second.index]) unvisited.push_back(found->second.index);
      is_needed[found->second.index] = true;
    };
    for (const auto& [number, tape] : settings_.tapes) {
      for (const FieldRequest& request : tape.include) need(request.name);
    }
    while (!unvisited.empty()) {
      const auto& expression = entries_[unvisited.back()].definition->expression;
      unvisited.pop_back();
      if (!expression) continue;
      for (const Operation& operation : expression->postfix) {
        if (operation.op == Op::name) need(operation.name);
      }
    }
    return is_needed;
  }

  void compile(Entry& entry) {
    const Definition& definition = *entry.definition;
    if (std::exchange(entry.is_begun, true) || !definition.expression) return;
    under_way_.push_back(definition.name);
    findings_.check(definition.where, [&] { entry.value = evaluate(*definition.expression); });
    under_way_.pop_back();
    if (!entry.value) return;
    const Term& term = result_.terms[entry.value->term];
    FieldInfo& info = entry.value->info;
    info.level = term.coarsest.value_or(Level::gridcell);
    info.axes = term.axes;
    info.type = ValueType::float64;
    info.units = definition.units.value_or(info.units);
    info.long_name = definition.long_name.value_or(info.long_name);
    info.standard_name = definition.standard_name.value_or(info.standard_name);
    info.reduction = definition.reduction.value_or(info.reduction);
    info.keeps_reduction = info.keeps_reduction || definition.reduction;
  }

  // Nothing if it rests on a definition whose fault is told elsewhere.
  std::optional<Value> evaluate(const Expression& expression) {
    std::vector<Value> stack;
    for (const Operation& operation : expression.postfix) {
      const auto first = stack.end() - info_of(operation.op).arguments;
      std::optional<Value> value;
      const auto error = attempt([&] {
        value = operation.op == Op::name ? look_up(operation.name)
                                         : graph_.apply(operation, {first, stack.end()});
        if (value && value->group && &operation == &expression.postfix.back())
          refuse_group(*value->group);
      });
      if (error) expression.fail_at(operation.place, error->what());
      if (!value) return std::nullopt;
      stack.erase(first, stack.end());
      stack.push_back(std::move(*value));
    }
    return stack.back();
  }

  std::optional<Value> look_up(const std::string& text) {
    const auto found = names_.find(text);
    if (found == names_.end()) {
      unknown_.insert(printable(text));
      if (forgives_unknown_names_) return std::nullopt;
      const bool suggest = findings_.errors().size() < max_suggestions;
      fail(ErrorKind::config, "unknown name {}; {}", printable(text),
           suggesting("the nearest valid one is ", suggest ? nearest_name(text, spellings_) : "",
                      "hist_fields_list_file: true lists this model's fields"));
    }
    const auto [kind, index] = found->second;
    if (kind == Name::Kind::landfrac) return graph_.landfrac();
    if (kind == Name::Kind::group) return group_value(settings_.groups[index]);
    if (kind != Name::Kind::definition) return graph_.operand(kind == Name::Kind::constant, index);
    if (const auto loop = std::ranges::find(under_way_, text); loop != under_way_.end()) {
      fail(ErrorKind::config, "a cycle, {} -> {}; define one of them from the model's fields",
           joined({loop, under_way_.end()}, " -> "), text);
    }
    if (std::ssize(under_way_) >= max_nesting) {
      fail(ErrorKind::config,
           "a chain of more than {} definitions that each use a later one; reorder them",
           max_nesting);
    }
    compile(entries_[index]);
    return entries_[index].value;
  }

  std::optional<Value> group_value(const TypeGroup& group) {
    const auto error = attempt([&] { check_group(group, catalogue_); });
    if (!error) return Value{0, {}, &group};
    if (!forgives_unknown_names_) throw Error(*error);
    unknown_.insert("the types of " + group.name);
    return std::nullopt;
  }

  const Settings& settings_;
  const Catalogue& catalogue_;
  Findings& findings_;
  Formulas result_;
  TermGraph graph_{catalogue_, result_};
  std::map<std::string, Name> names_;
  std::vector<std::string> spellings_;
  std::vector<Entry> entries_;
  std::vector<std::string> under_way_;
  bool forgives_unknown_names_ = false;
  std::set<std::string> unknown_;
};

}  // namespace

const AxisInfo& Formulas::axis(const Catalogue& catalogue, const std::string& name) const {
  const auto found = std::ranges::find(catalogue.axes, name, &AxisInfo::name);
  return found != catalogue.axes.end() ? *found : *std::ranges::find(axes, name, &AxisInfo::name);
}

Formulas compile_formulas(const Settings& settings, const Catalogue& catalogue,
                          Findings& findings) {
  return FormulaCompiler(settings, catalogue, findings).compile();
}

}  // namespace landio
