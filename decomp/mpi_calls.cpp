#include "decomp/mpi_calls.hpp"

#include <array>
#include <thread>

#ifndef LANDIO_SERIAL

namespace landio::mpi {
namespace {

constexpr int mail_tag = 1;
constexpr int data_tag = 2;
constexpr int invitation_tag = 3;
constexpr int message_window = 64;  // The most messages in flight to one rank.

bool is_done(MPI_Request& request) {
  int done = 0;
  MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

void wait_or_abort(MPI_Request& request, const Error& error, const ErrorTimeout& timeout,
                   MPI_Comm comm) {
  const auto done_within = [&](std::chrono::seconds limit) {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    while (!is_done(request)) {
      if (std::chrono::steady_clock::now() > deadline) return false;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return true;
  };
  // The cause is told early, in case the job is killed while this rank waits.
  const auto quiet = std::min(timeout.limit, std::chrono::seconds(5));
  if (done_within(quiet)) return;
  if (timeout.log) {
    timeout.log(Severity::error,
                fmt::format("{}\nOther ranks are still inside MPI-IO. If they stay there for {} s "
                            "(pio_error_timeout), the job is aborted.",
                            error.what(), timeout.limit.count()));
  }
  if (!done_within(timeout.limit - quiet)) MPI_Abort(comm, 1);
}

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

bool has_ended() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  return finalized != 0;
}

void abort(std::optional<MPI_Comm> comm) {
  MPI_Abort(comm.value_or(MPI_COMM_SELF), 1);
}

MPI_Comm duplicate(MPI_Comm comm) {
  int initialized = 0;
  MPI_Initialized(&initialized);
  if (initialized == 0 || has_ended()) {
    fail(ErrorKind::usage, "MPI is not running; use landio between MPI_Init and MPI_Finalize");
  }
  if (comm == MPI_COMM_NULL) {
    fail(ErrorKind::usage, "the communicator is null; call landio on the land ranks only");
  }
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(comm, &copy);
  // A failed message cannot be agreed on, so the host's choice to ignore errors must not apply.
  MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
  return copy;
}

MPI_Comm split(MPI_Comm comm, int group) {
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(comm, group, 0, &part);
  return part;
}

MPI_Comm split_by_node(MPI_Comm comm) {
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &part);
  return part;
}

void release(MPI_Comm comm) {
  if (!has_ended()) MPI_Comm_free(&comm);
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

template <class T>
void reduce(MPI_Comm comm, std::span<T> values, Communicator::Operation operation) {
  const std::array<MPI_Op, 4> operations{MPI_SUM, MPI_MIN, MPI_MAX, MPI_BOR};
  MPI_Datatype integer = std::is_signed_v<T> ? MPI_INT64_T : MPI_UINT64_T;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()),
                std::is_integral_v<T> ? integer : MPI_DOUBLE,
                operations.at(static_cast<std::size_t>(operation)), comm);
}
template void reduce(MPI_Comm, std::span<std::int64_t>, Communicator::Operation);
template void reduce(MPI_Comm, std::span<std::uint64_t>, Communicator::Operation);
template void reduce(MPI_Comm, std::span<double>, Communicator::Operation);

void least_in_time(MPI_Comm comm, std::int64_t& value, const std::optional<Error>& error,
                   const ErrorTimeout& timeout) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MIN, comm, &request);
  if (error) wait_or_abort(request, *error, timeout, comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void broadcast(MPI_Comm comm, std::span<char> bytes, int root) {
  constexpr std::size_t most = 1 << 30;
  for (std::size_t sent = 0; sent < bytes.size(); sent += most) {
    MPI_Bcast(&bytes[sent], static_cast<int>(std::min(most, bytes.size() - sent)), MPI_BYTE, root,
              comm);
  }
}

void sum_over_lower_ranks(MPI_Comm comm, std::span<std::int64_t> values) {
  MPI_Exscan(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_SUM,
             comm);
}

void gather_to_all(MPI_Comm comm, std::int64_t value, std::span<std::int64_t> all) {
  MPI_Allgather(&value, 1, MPI_INT64_T, all.data(), 1, MPI_INT64_T, comm);
}

// Synchronous sends end only once received, so a barrier entered after them ends the exchange.
Communicator::ListsByRank deliver(MPI_Comm comm, const Communicator::ListsByRank& outgoing) {
  MPI_Barrier(comm);  // No rank may still be listening for the previous delivery.
  std::vector<MPI_Request> sends;
  sends.reserve(outgoing.size());
  for (const auto& [to, list] : outgoing) {
    MPI_Issend(list.data(), static_cast<int>(list.size()), MPI_INT64_T, to, mail_tag, comm,
               &sends.emplace_back());
  }
  Communicator::ListsByRank incoming;
  std::optional<MPI_Request> barrier;
  while (!barrier || !is_done(*barrier)) {
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, mail_tag, comm, &waiting, &status);
    if (waiting != 0) {
      int length = 0;
      MPI_Get_count(&status, MPI_INT64_T, &length);
      auto& list = incoming[status.MPI_SOURCE];
      list.resize(length);
      MPI_Recv(list.data(), length, MPI_INT64_T, status.MPI_SOURCE, mail_tag, comm,
               MPI_STATUS_IGNORE);
    }
    while (!sends.empty() && is_done(sends.back())) sends.pop_back();
    if (sends.empty() && !barrier) MPI_Ibarrier(comm, &barrier.emplace());
  }
  return incoming;
}

void exchange(MPI_Comm comm, std::span<const Message> sends, std::span<const Message> receives) {
  if (size_of(comm) > message_window) return exchange_by_invitation(comm, sends, receives);
  std::vector<MPI_Request> requests;
  requests.reserve(sends.size() + receives.size());
  for (const Message& message : receives) post_receive(message, comm, requests.emplace_back());
  for (const Message& message : sends) post_send(message, comm, requests.emplace_back());
  wait_for_all(requests);
}

}  // namespace landio::mpi

#endif
