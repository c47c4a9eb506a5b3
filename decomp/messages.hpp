#pragma once

#include <span>

#include "decomp/communicator.hpp"

namespace landio {

struct Message {
  int rank = 0;
  char* data = nullptr;
  int bytes = 0;
};

/// The most messages in flight to one rank.
inline constexpr int message_window = 64;

/// Sends and receives all of these, at most one each way per pair of ranks. In a job of more
/// than message_window ranks, a sender waits until its receiver asks.
void exchange_messages(const Communicator& comm, std::span<const Message> sends,
                       std::span<const Message> receives);

}  // namespace landio
