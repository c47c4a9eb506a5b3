#pragma once

#include <yaml-cpp/emitter.h>

namespace landio {

/// Writes JSON, which is YAML in one style. Bytes that are not UTF-8 become U+FFFD.
class JsonWriter : public YAML::Emitter {
 public:
  JsonWriter() {
    SetMapFormat(YAML::Flow);
    SetSeqFormat(YAML::Flow);
    SetStringFormat(YAML::DoubleQuoted);
    SetOutputCharset(YAML::EscapeAsJson);
    SetNullFormat(YAML::LowerNull);
  }

  /// A member of the object that is open.
  template <class Value>
  void member(const char* key, const Value& value) {
    *this << key << value;
  }
};

}  // namespace landio
