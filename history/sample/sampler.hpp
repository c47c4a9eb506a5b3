#pragma once

#include <map>
#include <span>
#include <vector>

#include "history/sample/field_source.hpp"
#include "history/sample/receiver.hpp"
#include "model/model.hpp"

namespace landio {

/// Averages the host's fields in space, and hands each tile on while it is in the cache.
/// A field that several receivers want at the same points is averaged once. It never communicates.
class Sampler {
 public:
  Sampler(const Model& model, const Weights& weights) : model_(model), weights_(weights) {}

  /// All but `info` must outlive the sampler.
  void add(const FieldInfo& info, const FieldSource& source, const Target& target,
           Receiver& receiver);
  void sample();

 private:
  struct Input {
    const FieldSource* source;
    std::vector<Receiver*> receivers{};
    std::vector<Receiver*> listening{};  ///< At this step.
  };
  /// Planes that are averaged in one pass. Blocks are independent of each other.
  struct Block {
    PlaneBlock memory;
    std::vector<std::pair<const Input*, std::int64_t>> planes{};
  };
  /// The fields that share a stencil.
  struct Group {
    AveragingRule rule;
    std::vector<Input> inputs{};
    std::map<const FieldSource*, std::size_t> input_of{};
    std::vector<Block> blocks{};  ///< Of the inputs that are listened to.
    Stencil stencil{};
    std::int64_t weights_version = -1;  ///< That the stencil was built from.
  };

  static void choose_blocks(Group& group);
  void sample(const Group& group, const Block& block) const;

  const Model& model_;
  const Weights& weights_;
  Kernels kernels_ = best_kernels();
  std::vector<Group> groups_;
};

}  // namespace landio
