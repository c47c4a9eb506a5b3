#include "config/archive_keys.hpp"

#include "config/values.hpp"

namespace landio {

void read_tape_attributes(const Yaml& value, const KeyTarget& to) {
  const bool is_path = value.kind == Yaml::Kind::scalar;
  to.tape.attributes_file = is_path ? as_text(value, "a path") : "";
  to.tape.attributes = is_path ? GivenAttributes{} : as_attributes(value);
}

void read_file_name(const Yaml& value, const KeyTarget& to) {
  to.tape.file_name = as_text(value, "a file's name, in quotes");
}

}  // namespace landio
