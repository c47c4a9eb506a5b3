#include "decomp/messages.hpp"

#include <algorithm>

namespace landio {
namespace {

constexpr int data_tag = 2;
constexpr int invitation_tag = 3;

// Synchronous, so that a rank that only sends cannot run many batches ahead.
void post_send(const Message& message, MPI_Comm comm, MPI_Request& request) {
  MPI_Issend(message.data, message.bytes, MPI_BYTE, message.rank, data_tag, comm, &request);
}

void post_receive(const Message& message, MPI_Comm comm, MPI_Request& request) {
  MPI_Irecv(message.data, message.bytes, MPI_BYTE, message.rank, data_tag, comm, &request);
}

void wait_for_all(std::vector<MPI_Request>& requests) {
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

// Senders answer invitations in any order, so the receivers' windows cannot deadlock.
void exchange_by_invitation(MPI_Comm comm, std::span<const Message> sends,
                            std::span<const Message> receives) {
  const std::size_t window = std::min<std::size_t>(message_window, receives.size());
  std::vector<MPI_Request> events(window + sends.size(), MPI_REQUEST_NULL);
  std::vector<MPI_Request> sent;
  sent.reserve(sends.size() + receives.size());
  std::size_t invited = 0;
  const auto invite_next = [&](MPI_Request& slot) {
    if (invited == receives.size()) return;
    const Message& message = receives[invited++];
    post_receive(message, comm, slot);
    MPI_Isend(nullptr, 0, MPI_BYTE, message.rank, invitation_tag, comm, &sent.emplace_back());
  };
  for (std::size_t s = 0; s < sends.size(); ++s) {
    MPI_Irecv(nullptr, 0, MPI_BYTE, sends[s].rank, invitation_tag, comm, &events[window + s]);
  }
  for (std::size_t slot = 0; slot < window; ++slot) invite_next(events[slot]);
  for (auto left = sends.size() + receives.size(); left > 0; --left) {
    int event = 0;
    MPI_Waitany(static_cast<int>(events.size()), events.data(), &event, MPI_STATUS_IGNORE);
    if (static_cast<std::size_t>(event) < window) {
      invite_next(events[event]);
    } else {
      post_send(sends[event - window], comm, sent.emplace_back());
    }
  }
  wait_for_all(sent);
}

}  // namespace

void exchange_messages(const Communicator& comm, std::span<const Message> sends,
                       std::span<const Message> receives) {
  if (comm.size() > message_window) return exchange_by_invitation(comm.handle(), sends, receives);
  std::vector<MPI_Request> requests;
  requests.reserve(sends.size() + receives.size());
  for (const Message& message : receives)
    post_receive(message, comm.handle(), requests.emplace_back());
  for (const Message& message : sends) post_send(message, comm.handle(), requests.emplace_back());
  wait_for_all(requests);
}

}  // namespace landio
