#include "model/given_attributes.hpp"

namespace landio {

void set_given(Attributes& attributes, const GivenAttributes& given) {
  for (const auto& [name, type, text, numbers] : given) {
    if (type == ValueType::int32) {
      const std::vector<std::int32_t> whole(numbers.begin(), numbers.end());
      attributes.set({name, type, bytes_of(whole.data(), whole.size())});
    } else {
      attributes.set(type == ValueType::text ? Attribute{name, text} : Attribute{name, numbers});
    }
  }
}

}  // namespace landio
