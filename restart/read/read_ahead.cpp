#include "restart/read/read_ahead.hpp"

#include <numeric>

#include "core/errors.hpp"

namespace landio {

void ReadAhead::BufferedVariable::keep(std::int64_t number, const PointList& list,
                                       const void* packed) {
  with_word_of(width, [&](auto zero) {
    const auto* in = static_cast<const decltype(zero)*>(packed);
    auto* out = reinterpret_cast<decltype(zero)*>(plane(number));
    for (const LocalIndex point : list.points) out[point] = *in++;
  });
}

std::vector<Binding> ReadAhead::refill(const Schema& schema, int asked,
                                       const std::vector<bool>& read_before,
                                       const std::map<std::string, DistributionPtr>& places,
                                       int ranks) {
  const auto places_along = [&](const std::string& name) {
    const auto found = places.find(name);
    const bool fits =
        found != places.end() && found->second->size == schema.find_dimension(name)->length;
    return fits ? found->second : nullptr;
  };
  clear();
  std::vector<Binding> bindings;
  std::int64_t room = portion_bytes;
  for (int id = asked + 1; id < std::ssize(read_before); ++id) {
    const Variable& variable = schema.variables()[id];
    if (read_before[id] || schema.has_records(variable) || variable.type == ValueType::text ||
        variable.type == ValueType::string) {
      continue;
    }
    Binding binding{variable.name};
    if (!variable.dimensions.empty()) {
      binding.where = places_along(variable.dimensions.back());
      binding.point_major = !binding.where;
      if (!binding.where) binding.where = places_along(variable.dimensions.front());
    }
    const DistributionPtr& where = binding.where;
    const std::int64_t planes = schema.values(variable) / (where ? where->size : 1);
    room -= mean_bytes_per_rank(where, planes, variable.type, ranks);
    if (room < 0) break;
    BufferedVariable& held = held_[variable.name] = BufferedVariable{
        where, where ? std::ssize(where->positions) : 1, planes, size_of(variable.type)};
    held.storage.resize(held.points * planes * held.width / 8 + 1);
    binding.copy = [&held](std::int64_t plane, const PointList& list, void* packed) {
      held.keep(plane, list, packed);
    };
    bindings.push_back(std::move(binding));
  }
  return bindings;
}

void ReadAhead::deliver(const Binding& binding) {
  BufferedVariable& held = held_.at(binding.variable);
  if (held.where != binding.where) {
    fail(ErrorKind::usage, "the restart has '{}' on another level or ragged set; get it on that",
         binding.variable);
  }
  std::vector<LocalIndex> points(held.points);
  std::iota(points.begin(), points.end(), 0);
  for (std::int64_t plane = 0; plane < held.planes && !points.empty(); ++plane) {
    binding.copy(plane, {points, true}, held.plane(plane));
  }
}

}  // namespace landio
