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
  /// To be called whenever receivers may have begun or ceased to listen.
  void ask_again() { knows_listeners_ = false; }
  /// Does all that may fail, by the present weights. It changes no receiver.
  void prepare();
  void sample() const;

 private:
  struct Input {
    const FieldSource* source;
    std::vector<Receiver*> receivers{};
    std::vector<Receiver*> listening{};
  };
  /// Some of a block's planes, from `place` on, which are a field's from `plane` on.
  struct Delivery {
    Receiver* receiver;
    std::int64_t plane;
    int place;
    int planes;
  };
  /// Planes that are averaged in one pass. Blocks are independent of each other.
  struct Block {
    PlaneBlock memory;
    const FieldSource* source;  ///< Of the first plane.
    std::size_t first_delivery;
    int deliveries = 0;
    int planes = 0;
  };
  /// The fields that share a stencil.
  struct Group {
    AveragingRule rule;
    std::vector<Input> inputs{};
    std::map<const FieldSource*, std::size_t> input_of{};
    std::vector<Block> blocks{};  ///< Of the inputs that are listened to.
    std::vector<Delivery> deliveries{};
    Stencil stencil{};
    std::int64_t weights_version = -1;  ///< That the stencil was built from.
  };

  static void choose_blocks(Group& group);
  void sample(const Group& group, std::size_t index) const;

  const Model& model_;
  const Weights& weights_;
  Kernels kernels_ = best_kernels();
  std::vector<Group> groups_;
  bool knows_listeners_ = false;
};

}  // namespace landio
