#include "history/tape.hpp"

#include <utility>

namespace landio {

Tape::Tape(const HistoryContext& context, const TapePlan& its_plan, Sampler& sampler,
           std::int64_t nstep)
    : plan(its_plan),
      accumulator(plan, plan.products),
      days(new_days(plan, nstep)),
      progress{nstep},
      context_(context) {
  if (plan.settings.over_cells) totals.emplace(context, plan, accumulator);
  for (const Derivation& derivation : plan.derivations) {
    derivers_.try_emplace(derivation.space, context, plan, derivation, days, sampler);
  }
  for (std::size_t p = 0; p < plan.products.size(); ++p) {
    const Product& product = plan.products[p];
    Receiver& receiver = totals ? totals->receiver_of(p) : accumulator.receiver_of(p);
    if (product.term) {
      derivers_.at(product.sampled).add(*product.term, receiver);
    } else {
      sampler.add(
          product.field, context.fields[product.source],
          {&plan.selection(), product.level, product.sampled->by_type, product.sampled->groups},
          receiver);
    }
  }
}

bool Tape::prepare(std::int64_t nstep) {
  const Timetable& timetable = plan.timetable;
  if (!timetable.samples(nstep)) {
    accumulator.sums.clear();
    spare.clear();
  } else if (accumulator.sums.empty()) {
    accumulator.sums = spare.empty() ? new_sums(plan.products) : std::exchange(spare, {});
    // An interval that was restored may have gone without them.
    for (std::size_t p = 0; p < plan.products.size(); ++p)
      accumulator.sums[p].keep_shares(plan.products[p].keeps_shares);
  }
  const bool closes = timetable.ends_record(nstep);
  accumulator.begin_step(nstep, opens(nstep), closes);
  if (totals) totals->prepare();
  for (auto& [space, deriver] : derivers_) deriver.begin_step(nstep);
  const std::array phase{timetable.samples(nstep), closes, timetable.samples_day(nstep)};
  return std::exchange(phase_, phase) != phase;
}

void Tape::begin_step(std::int64_t nstep) {
  const Timetable& timetable = plan.timetable;
  if (totals && timetable.samples(nstep))
    totals->begin_step(nstep, opens(nstep), timetable.ends_record(nstep));
  if (nstep == 0) progress.interval_begin = -1;
  if (!timetable.covers(nstep)) progress.interval_begin = nstep;
}

void Tape::derive() {
  for (auto& [space, deriver] : derivers_) deriver.derive();
}

TapeSums Tape::sample_constants() const {
  Accumulator taken(plan, plan.constants);
  Sampler sampler(context_.model, context_.weights);
  const std::vector<LocalIndex> only_point{0};
  for (std::size_t c = 0; c < plan.constants.size(); ++c) {
    const Product& constant = plan.constants[c];
    const FieldSource& source = context_.constants[constant.source];
    const Level level = constant.level;
    if (constant.is_in_first_file_only && progress.has_files) continue;
    if (level != constant.field.level) {
      sampler.add(constant.field, source, {&plan.selection(), level}, taken.receiver_of(c));
    } else {
      copy_samples(source, level == Level::global ? only_point : plan.selection()[level]->members,
                   taken.sums[c]);
    }
  }
  sampler.prepare();
  sampler.sample();
  return std::move(taken.sums);
}

Frame Tape::take_frame(std::int64_t nstep) {
  auto& open = progress.open;
  Frame frame{{std::exchange(progress.interval_begin, nstep), nstep}};
  const Settings& run = plan.model.settings;
  if (!plan.settings.gridded &&
      (!open || plan.settings.conventions.last_weights || run.vars_1dwt_w_time)) {
    frame.weights = context_.weights;
  }
  if (!open) {
    open = {plan.files_at(nstep)};
    frame.constants = sample_constants();
  }
  frame.first_file = !std::exchange(progress.has_files, true);
  frame.paths = open->paths;
  frame.index = open->records++;
  open->last_step = nstep;
  frame.fills_file = plan.timetable.file_end(frame.index, frame.interval.begin, nstep + 1) == nstep;
  if (frame.fills_file) open.reset();
  frame.sums = std::exchange(accumulator.sums, {});
  return frame;
}

}  // namespace landio
