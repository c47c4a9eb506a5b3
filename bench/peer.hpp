#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bench/contest.hpp"
#include "bench/host.hpp"

// A library with the PIO C API. A build that found one defines LANDIO_BENCH_PEER.
namespace landio::bench {

inline constexpr const char* peer_name = "pio";

/// An I/O system with the decompositions of a model's arrays. All of it is collective.
/// History is copied to floats at once, so that writing it needs no conversion.
class Peer {
 public:
  static std::vector<Knob> knobs(const Bench& bench);

  Peer(const Bench& bench, Model& model, Role role, const Choice& choice);
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer();

  /// Create to close: a gridded record or a restart, with ELM's dimensions and attributes.
  void write(const std::string& path);
  /// Open to close: a restart, into the model's arrays.
  void read(const std::string& path);

 private:
  struct Decomposition {
    int id = -1;
    std::vector<std::pair<std::string, int>> dimensions;
  };

  const Decomposition& decomposition_of(const Field& field);
  std::vector<int> define(int file);

  Model& model_;
  Role role_;
  int system_ = -1;
  int rearranger_;
  std::int64_t buffer_limit_;
  std::map<std::pair<Level, std::string>, Decomposition> decompositions_;
  std::vector<std::vector<float>> floats_;
};

/// The peer, writing the model's arrays in `role`.
Entry peer_write(const Bench& bench, Model& model, Model& trial, Role role);

}  // namespace landio::bench
