#pragma once

#include <cstdint>
#include <landio/landio.hpp>
#include <optional>
#include <stdexcept>
#include <string>

namespace demo {

/// The command line. What it leaves out has no value.
struct Arguments {
  std::optional<std::string> config;
  std::optional<std::string> domain;
  std::optional<std::string> fields;
  landio::Date start{2000, 1, 1};
  std::optional<landio::Calendar> calendar;
  std::optional<std::int64_t> dt;
  std::optional<std::int64_t> days;
  std::optional<std::int64_t> steps;
  bool land_use = false;
  std::string answer;  ///< For --help and --version: the text to print in place of a run.
};

class WrongCall : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws WrongCall.
Arguments parse_arguments(int argc, char** argv);

}  // namespace demo
