#pragma once

#include <map>
#include <span>
#include <vector>

#include "history/reduce/sums.hpp"
#include "history/sample/field_source.hpp"
#include "model/model.hpp"

namespace landio {

/// Averages the host's fields in space and adds them to the sums of all tapes, in one pass.
/// A field that several tapes want at the same points is averaged once. It never communicates.
class Sampler {
 public:
  /// Where one field's samples go.
  struct Consumer {
    std::size_t tape = 0;  ///< Index into the Turns of sample().
    std::size_t slot = 0;  ///< Index into that tape's sums.
    Reduction reduction;
  };

  /// One tape's part in one step.
  struct Turn {
    TapeSums* sums = nullptr;
    bool opens = false;   ///< The interval's first step, which discards the old sums.
    bool closes = false;  ///< Its last step, the only one that samples `I` fields.
    LastSamples* last_samples = nullptr;
  };

  Sampler(const Model& model, const Weights& weights) : model_(model), weights_(weights) {}

  /// `source` and `selection` must outlive the sampler.
  void add(const FieldInfo& info, const FieldSource& source, const Selection& selection,
           Level target, const Consumer& consumer);
  void sample(std::span<const Turn> turns, int second_of_day);

 private:
  struct Feed {
    const FieldSource* source;
    std::vector<Consumer> consumers;
  };
  /// Per target point, the weights of the last step's sample and of this one's.
  struct Interpolation {
    std::vector<std::int32_t> last;
    std::vector<std::int32_t> now;
  };
  struct Group {
    AveragingRule rule;
    const Selection* selection;
    std::vector<Feed> feeds{};
    std::map<const FieldSource*, std::size_t> feed_of{};
    Stencil stencil{};
    std::int64_t weights_version = -1;                  ///< That the stencil was built from.
    std::map<int, Interpolation> local_time_weights{};  ///< By target second.
  };
  struct FeedPlane {
    const Feed* feed;
    std::int64_t plane;
  };
  class Pass;

  void prepare(Group& group, int second_of_day) const;

  const Model& model_;
  const Weights& weights_;
  Kernels kernels_ = best_kernels();
  std::vector<Group> groups_;
};

}  // namespace landio
