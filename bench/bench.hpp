#pragma once

#include <functional>
#include <string>
#include <vector>

#include "decomp/communicator.hpp"

namespace landio::bench {

struct Options {
  std::string domain;
  std::string source;  ///< The domain that is interpolated from.
  std::string fields;
  std::vector<int> grid{96, 144};  ///< Rows and columns of the generated grid.
  std::string directory = ".";
  std::vector<std::string> only;  ///< Empty: every contender.
  int repeats = 5;
  bool json = false;
};

/// One run of the benchmark, on all ranks of the job.
class Bench {
 public:
  explicit Bench(Options options);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] bool wants(const std::string& contender) const;

  /// Collective. This rank's seconds in `action`, which all ranks begin together.
  [[nodiscard]] double seconds_in(const std::function<void()>& action) const;
  /// Collective.
  [[nodiscard]] double largest(double value) const;

 private:
  Options options_;
  Communicator comm_;
};

/// A new folder in the chosen directory, removed with all that it holds. Making one is collective.
class Folder {
 public:
  explicit Folder(const Bench& bench);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// Collective. The file whose name holds `part`; there must be exactly one.
  [[nodiscard]] std::string file_named(const std::string& part) const;
  /// Collective.
  void clear() const;

 private:
  const Communicator& comm_;
  std::string path_;
};

}  // namespace landio::bench
