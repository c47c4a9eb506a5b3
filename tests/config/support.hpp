#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "config/read_settings.hpp"
#include "core/text.hpp"

namespace landio {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The message of the config error that `action` throws, or "".
template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::config);
    return error.what();
  }
  return "";
}

/// Throws if `yaml` has errors.
inline Settings settings_of(const std::string& yaml, const std::string& group = "") {
  Findings findings;
  Settings settings = read_settings(yaml, "land.yaml", group, findings);
  findings.raise(ErrorKind::config);
  return settings;
}

inline std::string errors_of(const std::string& yaml, const std::string& group = "") {
  return refusal_of([&] { settings_of(yaml, group); });
}

inline std::vector<std::string> names_in(const std::vector<FieldRequest>& requests) {
  std::vector<std::string> names;
  names.reserve(requests.size());
  for (const auto& request : requests) {
    names.push_back(request.name + (request.reduction ? ":" + flag_of(*request.reduction) : ""));
  }
  return names;
}

/// A text, and what the message about it must hold.
using Refusals = std::vector<std::pair<std::string, std::string>>;

}  // namespace landio
