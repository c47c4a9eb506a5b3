#include "history/files/tape_writer.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "core/errors.hpp"
#include "history/files/time_axis.hpp"

namespace landio {

// Also checks the part-filled files, so that this costs no collective of its own.
std::int64_t TapeWriter::agreed_wall_clock() const {
  const char* fixed = std::getenv("SOURCE_DATE_EPOCH");
  const auto change = file_ ? attempt([&] { file_->check_untouched(); }) : std::nullopt;
  std::array<std::int64_t, 2> least{
      fixed != nullptr ? std::strtoll(fixed, nullptr, 10) : std::time(nullptr), change ? 0 : 1};
  bridge_.comm().minimum(least);
  if (least[1] == 0) bridge_.comm().agree(change);
  return least[0];
}

Dataset TapeWriter::describe(std::int64_t wall_clock) {
  return describe_frame(plan_, frame_, wall_clock,
                        [this](std::size_t field, LocalIndex point) { tally_.note(field, point); });
}

// Files get their names only once their first record is whole.
void TapeWriter::begin_files(std::int64_t wall_clock) {
  Dataset dataset = describe(wall_clock);
  std::vector<std::vector<int>> variables;
  if (plan_.settings.split) variables = variables_by_series(plan_, dataset.schema);
  or_remove_temporaries(bridge_.comm(), frame_.paths, [&] {
    file_.emplace(bridge_, frame_.paths, std::move(dataset.schema), variables);
    file_->write(dataset.bindings);
    file_->publish();
  });
  if (!frame_.fills_file) file_->watch();
}

void TapeWriter::append(std::int64_t wall_clock) {
  if (transfer_) {
    auto next = std::ranges::find(bindings_, "time", &Binding::variable);
    for (Binding& time : times_of(plan_, frame_.interval, wall_clock)) *next++ = std::move(time);
    for (const auto& whole : transfer_->whole) {
      Binding& total = bindings_[whole.binding - bindings_.data()];
      if (total.copy) total.copy_whole(file_->layout().variables[whole.id].width);
    }
  } else {
    bindings_ = describe(wall_clock).bindings;
    std::erase_if(bindings_, [&](const Binding& binding) {
      return goes_without(plan_, file_->layout().schema, binding.variable);
    });
    transfer_.emplace(bridge_, file_->layout(), bindings_);
  }
  file_->append_record(*transfer_, {.variable = "nstep", .whole = bytes_of(missing_int)});
}

std::vector<std::string> TapeWriter::write(Frame& frame) {
  const std::int64_t wall_clock = agreed_wall_clock();
  std::swap(frame, frame_);
  frame_.index == 0 ? begin_files(wall_clock) : append(wall_clock);
  std::swap(frame, frame_);
  if (frame.fills_file) close_files();
  return tally_.report(bridge_.comm(), frame);
}

void TapeWriter::close_files() {
  file_->close();
  transfer_.reset();
  bindings_.clear();
  file_.reset();
}

void TapeWriter::close() {
  if (!file_) return;
  bridge_.comm().together([&] { file_->check_untouched(); });
  close_files();
}

}  // namespace landio
