#include "pio_bridge/schema/dataset.hpp"

#include <algorithm>
#include <map>

#include "core/errors.hpp"

namespace landio {
namespace {

// A missing value stays missing, although 1e36 as a float is not 1e36 as a double.
template <class To, class From>
To converted(From value) {
  if constexpr (std::is_floating_point_v<To> && !std::is_same_v<To, From> && sizeof(From) >= 4) {
    if (value == missing_value<From>()) return missing_value<To>();
  }
  return static_cast<To>(value);
}

// Calls visit(i, points[i]). A cell's points lie scattered in the host's memory, in more streams
// than the processor follows by itself.
template <class Visit>
void for_each_point(const Plane plane, const std::span<const LocalIndex> points,
                    const Visit visit) {
  constexpr std::size_t ahead = 256;
  constexpr std::size_t stretch = 4;
  std::size_t i = 0;
  while (i + ahead < points.size()) {
    __builtin_prefetch(plane.data + points[i + ahead] * plane.stride);
    for (std::size_t k = 0; k < stretch; ++k, ++i) visit(i, points[i]);
  }
  for (; i < points.size(); ++i) visit(i, points[i]);
}

}  // namespace

void Binding::copy_whole(std::int64_t width) {
  const LocalIndex only_point = 0;
  for (std::int64_t plane = 0; plane * width < std::ssize(whole); ++plane)
    copy(plane, {{&only_point, 1}}, &whole[plane * width]);
}

void Dataset::define(Variable variable) {
  if (schema.find_variable(variable.name) != nullptr) {
    fail(ErrorKind::usage, "two variables of one file would be named '{}'; rename one",
         variable.name);
  }
  schema.define(std::move(variable));
}

void Dataset::add(Variable variable, DistributionPtr where, PlaneCopy copy, bool point_major) {
  Binding binding{variable.name, std::move(where), std::move(copy), point_major};
  if (!binding.where) {
    binding.whole.resize(schema.bytes_per_record(variable));
    binding.copy_whole(size_of(variable.type));
  }
  define(std::move(variable));
  bindings.push_back(std::move(binding));
}

void Dataset::add_whole(Variable variable, std::string values) {
  Binding binding{.variable = variable.name, .whole = std::move(values)};
  define(std::move(variable));
  bindings.push_back(std::move(binding));
}

void Dataset::add_reals(Variable variable, std::span<const double> values) {
  const std::vector<float> narrow(values.begin(), values.end());
  std::string bytes = variable.type == ValueType::float32 ? bytes_of(narrow.data(), narrow.size())
                                                          : bytes_of(values.data(), values.size());
  add_whole(std::move(variable), std::move(bytes));
}

void Dataset::add_texts(Variable variable, const std::vector<std::string>& texts,
                        std::int64_t width) {
  schema.define(Dimension{variable.dimensions.at(0), std::ssize(texts)});
  schema.define(Dimension{variable.dimensions.at(1), width});
  add_whole(std::move(variable), in_rows(texts, width));
}

void Dataset::change_fill_value(double fill) {
  std::map<std::string_view, Binding*> bound;
  for (Binding& binding : bindings) bound[binding.variable] = &binding;
  for (int id = 0; id < std::ssize(schema.variables()); ++id) {
    const Variable& variable = schema.variables()[id];
    if (!is_real(variable.type) || variable.attributes.find("_FillValue") == nullptr) continue;
    with_one_of<float, double>(variable.type, [&]<class T>(T) {
      const auto own = static_cast<T>(fill);
      for (const char* name : {"_FillValue", "missing_value"})
        schema.attributes_of(id).set({name, own});
      Binding* binding = bound[variable.name];
      if (binding == nullptr || !binding->copy) return;
      binding->copy = [own, copy = std::move(binding->copy)](std::int64_t plane,
                                                             const PointList& list, void* packed) {
        copy(plane, list, packed);
        const std::span values(static_cast<T*>(packed), list.points.size() * list.planes);
        std::ranges::replace(values, missing_value<T>(), own);
      };
      if (!binding->where) binding->copy_whole(sizeof(T));
    });
  }
}

void list_as_coordinate(Attributes& attributes, const std::string& name) {
  const std::string listed = attributes.text("coordinates");
  attributes.set_text("coordinates", listed.empty() ? name : listed + " " + name);
}

std::int64_t width_of(const std::vector<std::string>& texts) {
  std::int64_t width = 1;
  for (const std::string& text : texts) width = std::max(width, std::ssize(text));
  return width;
}

std::string in_rows(const std::vector<std::string>& texts, std::int64_t width) {
  std::string values;
  for (const auto& text : texts) {
    const std::size_t end = values.size() + width;
    values += text;
    values.resize(end);
  }
  return values;
}

std::vector<double> in_pairs(std::span<const double> edges) {
  std::vector<double> pairs;
  for (std::size_t k = 1; k < edges.size(); ++k)
    pairs.insert(pairs.end(), {edges[k - 1], edges[k]});
  return pairs;
}

Attributes described(std::string_view long_name, std::string_view units) {
  Attributes attributes;
  attributes.set_text("long_name", long_name);
  attributes.set_text("units", units);
  return attributes;
}

Variable with_fill_value(Variable variable) {
  const std::string fill = with_value_type(
      variable.type, [](auto zero) { return bytes_of(missing_value<decltype(zero)>()); });
  variable.attributes.set({"_FillValue", variable.type, fill});
  variable.attributes.set({"missing_value", variable.type, fill});
  return variable;
}

PlaneCopy packing(const Array& array) {
  return with_element_type(array.type(), [&](auto zero) -> PlaneCopy {
    using T = decltype(zero);
    return [array](std::int64_t plane, const PointList& list, void* packed) {
      const Plane from = plane_of(array, plane);
      if (is_logical(array.type())) {
        auto* out = static_cast<std::int32_t*>(packed);
        for_each_point(from, list.points, [=](std::size_t i, LocalIndex point) {
          out[i] = from.get<T>(point) != 0 ? 1 : 0;
        });
      } else {
        T* out = static_cast<T*>(packed);
        for_each_point(from, list.points,
                       [=](std::size_t i, LocalIndex point) { out[i] = from.get<T>(point); });
      }
    };
  });
}

PlaneCopy unpacking(const Array& array, ValueType stored) {
  return [array, stored](std::int64_t plane, const PointList& list, void* packed) {
    const Plane to = plane_of(array, plane);
    with_value_type(stored, [&](auto stored_zero) {
      const auto* in = static_cast<const decltype(stored_zero)*>(packed);
      with_element_type(array.type(), [&](auto zero) {
        using T = decltype(zero);
        if (is_logical(array.type())) {
          const auto truth = static_cast<T>(int{array.true_value()});
          for_each_point(to, list.points, [=](std::size_t i, LocalIndex point) {
            to.set(point, in[i] != 0 ? truth : T{});
          });
        } else {
          for_each_point(to, list.points, [=](std::size_t i, LocalIndex point) {
            to.set(point, converted<T>(in[i]));
          });
        }
      });
    });
  };
}

PlaneCopy unpacking(const Array& array, ValueType stored, const Scaling& scaling) {
  return [array, stored, scaling](std::int64_t plane, const PointList& list, void* packed) {
    const Plane to = plane_of(array, plane);
    with_value_type(stored, [&](auto zero) {
      const auto* in = static_cast<const decltype(zero)*>(packed);
      for (const LocalIndex point : list.points) {
        const double value = scaling.value_of(static_cast<double>(*in++)).value_or(missing);
        array.type() == Type::float32 ? to.set(point, static_cast<float>(value))
                                      : to.set(point, value);
      }
    });
  };
}

}  // namespace landio
