#include "history/plan/cell_methods.hpp"

#include "core/calendar.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

// The daily statistic that a term is, though in other units or for some layers. Else "".
std::string_view method_within_days(const std::vector<Term>& terms, const Term* term) {
  while (term->has_daily) {
    if (term->op == Op::daily_mean) return "mean";
    if (term->op == Op::daily_min) return "minimum";
    if (term->op == Op::daily_max) return "maximum";
    if (term->op == Op::daily_sum) return "sum";
    const Term* rest = &terms[term->arguments.front()];
    const Term* number = &terms[term->arguments.back()];
    const bool commutes = term->op == Op::add || term->op == Op::multiply;
    if (commutes && rest->op == Op::number) std::swap(rest, number);
    const bool shifts = term->op == Op::add || term->op == Op::subtract;
    const bool scales = (term->op == Op::multiply || term->op == Op::divide) && number->number > 0;
    const bool selects = term->op == Op::layer || term->op == Op::layers;
    if (!selects && (number->op != Op::number || !(shifts || scales))) break;
    term = rest;
  }
  return "";
}

std::string over_time(const TapePlan& plan, const Product& product) {
  const Reduction& reduction = product.reduction;
  if (plan.settings.diurnal) return cycle_methods_of(reduction);
  std::string plain = cell_methods_of(reduction);
  const auto& terms = plan.formulas->terms;
  if (!product.term || !terms[*product.term].has_daily) return plain;
  const std::string_view daily = method_within_days(terms, &terms[*product.term]);
  if (reduction.kind == Reduction::Kind::local_time) return plain;
  if (daily.empty() || reduction.kind == Reduction::Kind::instant)
    return plain + " (interval: 1 day)";
  const Period period = in_seconds_or_months(plan.settings.period, plan.clock.dt);
  const bool is_one_day = period.unit == Period::Unit::seconds && period.count == seconds_per_day &&
                          (period == calendar_day || plan.clock.start.second == 0);
  if (is_one_day && reduction.kind != Reduction::Kind::deviation)
    return fmt::format("time: {}", daily);
  return fmt::format("time: {} within days {} over days", daily, plain);
}

// CF has no word for these parts of the land, so they are a comment.
std::string part_of_land(const TapePlan& plan, const Product& product) {
  const Term* term = product.term ? &plan.formulas->terms[*product.term] : nullptr;
  if (term != nullptr ? term->is_per_land : product.field.only_by_name) return "";
  std::vector<std::string> parts;
  const Space& space = *product.sampled;
  if (!space.groups.empty()) {
    parts.emplace_back("each group");
  } else if (space.by_type) {
    parts.push_back(fmt::format("each {} type", format_word(*space.by_type)));
  }
  if (term != nullptr && !term->group_of_area.empty())
    parts.push_back("group " + term->group_of_area);
  const std::string& mask = product.field.landunit_mask;
  if (product.level == Level::gridcell && !mask.empty() && mask != "unity")
    parts.push_back("landunits " + mask);
  return parts.empty() ? "" : fmt::format(" (on {})", joined(parts, " and "));
}

}  // namespace

std::string cell_methods_of(const TapePlan& plan, const Product& product) {
  std::string time = over_time(plan, product);
  const std::string part = part_of_land(plan, product);
  if (product.over_cells) {
    constexpr std::array methods{"area: sum where land", "area: mean where land",
                                 "longitude: mean"};
    return fmt::format("{}{} {}", methods.at(static_cast<int>(*product.over_cells)), part, time);
  }
  if (!plan.settings.conventions.has_cf_extras) return time;
  if (product.level != Level::gridcell)
    return product.level < product.field.level ? fmt::format("area: mean{} {}", part, time) : time;
  // One mean over both, since each step counts by its area.
  if (product.keeps_shares && time == "time: mean") return "area: time: mean where land" + part;
  return fmt::format("area: mean where land{} {}", part, time);
}

}  // namespace landio
