#include "history/files/tape_writer.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <limits>
#include <random>
#include <utility>

#include "core/errors.hpp"
#include "history/files/time_axis.hpp"

namespace landio {

TapeWriter::TapeWriter(Bridge& bridge, const TapePlan& plan)
    : bridge_(bridge),
      plan_(plan),
      tally_(plan),
      parcel_(plan.model.settings.pio_async ? std::make_unique<Parcel>() : nullptr) {}

void TapeWriter::resume(const OpenHistory& open) {
  file_.emplace(bridge_, open.paths, parcel_.get());
}

// Also checks the part-filled files, so that this costs no collective of its own.
Occasion TapeWriter::agreed_occasion(bool begins_files) const {
  const char* fixed = std::getenv("SOURCE_DATE_EPOCH");
  const std::int64_t unsaid =
      bridge_.comm().is_root() ? 0 : std::numeric_limits<std::int64_t>::max();
  std::array<std::int64_t, 4> least{
      fixed != nullptr ? std::strtoll(fixed, nullptr, 10) : std::time(nullptr), unsaid, unsaid, 0};
  const auto error = attempt([&] {
    if (file_) file_->check_untouched();
    if (!begins_files || plan_.settings.attributes.empty() || fixed != nullptr || unsaid != 0)
      return;
    std::random_device entropy;
    std::uniform_int_distribution<std::int64_t> any;
    least[1] = any(entropy);
    least[2] = any(entropy);
  });
  least[3] = error ? 0 : 1;
  bridge_.comm().minimum(least);
  if (least[3] == 0) bridge_.comm().agree(error);
  return {least[0], {least[1], least[2]}};
}

Dataset TapeWriter::describe(std::int64_t wall_clock) {
  return describe_frame(plan_, frame_, wall_clock,
                        [this](std::size_t field, LocalIndex point) { tally_.note(field, point); });
}

void TapeWriter::begin_files(const Occasion& occasion) {
  Dataset dataset = describe(occasion.wall_clock);
  Attributes& shared = dataset.schema.attributes();
  const auto attributes_of = [&](std::size_t series) {
    return attributes_of_file(shared, plan_, series, frame_.paths[series], occasion);
  };
  std::vector<FilePart> parts;
  if (plan_.settings.split) {
    for (auto& variables : variables_by_series(plan_, dataset.schema))
      parts.push_back({std::move(variables), attributes_of(parts.size())});
  } else {
    shared = attributes_of(0);
  }
  file_.emplace(bridge_, frame_.paths, std::move(dataset.schema), parts, parcel_.get());
  bindings_ = std::move(dataset.bindings);
}

void TapeWriter::bind_later_record(std::int64_t wall_clock) {
  if (!transfer_) {
    bindings_ = describe(wall_clock).bindings;
    std::erase_if(bindings_, [&](const Binding& binding) {
      return goes_without(plan_, file_->layout().schema, binding.variable);
    });
    return;
  }
  auto next = std::ranges::find(bindings_, "time", &Binding::variable);
  for (Binding& time : times_of(plan_, frame_.interval, wall_clock))
    next++->whole = std::move(time.whole);
  for (const auto& whole : transfer_->whole) {
    Binding& total = bindings_[whole.binding - bindings_.data()];
    if (total.copy) total.copy_whole(file_->layout().variables[whole.id].width);
  }
}

std::vector<std::string> TapeWriter::begin_record(Frame& frame) {
  const Occasion occasion = agreed_occasion(frame.index == 0);
  fills_file_ = frame.fills_file;
  if (frame.index == 0) new_paths_ = frame.paths;
  std::swap(frame, frame_);
  or_remove_temporaries(bridge_.comm(), new_paths_, [&] {
    frame_.index == 0 ? begin_files(occasion) : bind_later_record(occasion.wall_clock);
    if (!transfer_) transfer_.emplace(bridge_, file_->layout(), bindings_);
    file_->begin_record(*transfer_, {.variable = "nstep", .whole = bytes_of(missing_int)},
                        fills_file_);
  });
  std::swap(frame, frame_);
  file_bytes_ = 0;
  for (const auto& file : file_->layout().files)
    file_bytes_ = std::max(file_bytes_, file.layout.data_end(frame.index + 1));
  return tally_.report(bridge_.comm(), frame);
}

void TapeWriter::end_record() {
  or_remove_temporaries(bridge_.comm(), new_paths_, [&] { file_->end_record(); });
  if (fills_file_) file_.reset();
  if (fills_file_ || !new_paths_.empty()) forget_bindings();
  new_paths_.clear();
}

void TapeWriter::forget_bindings() {
  transfer_.reset();
  bindings_.clear();
}

void TapeWriter::close() {
  if (!file_) return;
  bridge_.comm().together([&] { file_->check_untouched(); });
  file_->close();
  file_.reset();
}

}  // namespace landio
