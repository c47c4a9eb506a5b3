#include "decomp/communicator.hpp"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

namespace landio {
namespace {

constexpr int mail_tag = 1;

MPI_Comm duplicate_of(MPI_Comm comm) {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  if (initialized == 0 || finalized != 0) {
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

template <class T>
void reduce_in_place(std::span<T> values, MPI_Datatype type, MPI_Op operation, MPI_Comm comm) {
  if (values.empty()) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type, operation,
                comm);
}

}  // namespace

Communicator::Communicator(MPI_Comm comm) : Communicator(Adopt{}, duplicate_of(comm)) {}

Communicator::Communicator(Adopt /*unused*/, MPI_Comm comm) : comm_(comm) {
  MPI_Comm_rank(comm_, &rank_);
  MPI_Comm_size(comm_, &size_);
}

Communicator::Communicator(Communicator&& other) noexcept
    : comm_(std::exchange(other.comm_, MPI_COMM_NULL)), rank_(other.rank_), size_(other.size_) {}

Communicator::~Communicator() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (comm_ != MPI_COMM_NULL && finalized == 0) MPI_Comm_free(&comm_);
}

std::optional<Communicator> Communicator::subset(bool member) const {
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(comm_, member ? 0 : MPI_UNDEFINED, rank_, &part);
  if (!member) return std::nullopt;
  return Communicator(Adopt{}, part);
}

Communicator Communicator::split(int group) const {
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(comm_, group, rank_, &part);
  return {Adopt{}, part};
}

Communicator Communicator::node() const {
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part);
  return {Adopt{}, part};
}

void Communicator::agree(const std::optional<Error>& error, const ErrorTimeout* timeout) const {
  int first_failed = error ? rank_ : size_;
  if (timeout == nullptr) {
    reduce_in_place<int>({&first_failed, 1}, MPI_INT, MPI_MIN, comm_);
  } else {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &first_failed, 1, MPI_INT, MPI_MIN, comm_, &request);
    if (error) wait_or_abort(request, *error, *timeout, comm_);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  if (first_failed == size_) return;

  std::string report;
  if (first_failed == rank_) report = static_cast<char>(error->kind()) + std::string(error->what());
  broadcast(report, first_failed);
  throw Error(static_cast<ErrorKind>(report.front()), report.substr(1));
}

void Communicator::together(const std::function<void()>& local) const {
  agree(attempt_alone(local));
}

void Communicator::on_root(const std::function<void()>& local) const {
  agree(is_root() ? attempt_alone(local) : std::nullopt);
}

std::string Communicator::from_root(const std::function<std::string()>& local) const {
  std::string result;
  on_root([&] { result = local(); });
  broadcast(result);
  return result;
}

void Communicator::broadcast(std::string& bytes, int root) const {
  // The length travels by reduction, which also keeps the root from running ahead of the rest.
  std::int64_t length = rank_ == root ? std::ssize(bytes) : 0;
  sum({&length, 1});
  bytes.resize(length);
  constexpr std::int64_t most = 1 << 30;
  for (std::int64_t sent = 0; sent < length; sent += most) {
    MPI_Bcast(&bytes[sent], static_cast<int>(std::min(most, length - sent)), MPI_BYTE, root, comm_);
  }
}

bool Communicator::all_same(std::uint64_t value) const {
  std::array<std::uint64_t, 2> bits{value, ~value};
  reduce_in_place<std::uint64_t>(bits, MPI_UINT64_T, MPI_BOR, comm_);
  return bits[0] == ~bits[1];
}

std::vector<std::string> Communicator::list_from_root(
    const std::function<std::vector<std::string>()>& local) const {
  auto all = stream_of(from_root([&] {
    std::string bytes;
    for (const auto& text : local()) bytes += text + '\0';
    return bytes;
  }));
  std::vector<std::string> list;
  for (std::string text; std::getline(all, text, '\0');) list.push_back(text);
  return list;
}

void Communicator::require_same(const std::vector<std::string>& lines) const {
  std::string own = joined(lines, std::string_view("\0", 1)) + '\0';
  if (all_same(hash_of(own))) return;
  const std::string first = from_root([&] { return own; });
  together([&] {
    if (own == first) return;
    const auto same =
        std::mismatch(own.begin(), own.end(), first.begin(), first.end()).first - own.begin();
    const std::size_t start = same == 0 ? 0 : own.rfind('\0', same - 1) + 1;
    const auto line_of = [&](const std::string& text) {
      const std::string line = text.c_str() + start;
      return line.empty() ? "nothing" : line;
    };
    fail(ErrorKind::usage,
         "ranks define different things: where rank 0 has {}, rank {} has {}; make the "
         "same calls, in the same order, on every rank",
         line_of(first), rank(), line_of(own));
  });
}

void Communicator::sum(std::span<std::uint64_t> values) const {
  reduce_in_place(values, MPI_UINT64_T, MPI_SUM, comm_);
}

void Communicator::sum(std::span<std::int64_t> values) const {
  reduce_in_place(values, MPI_INT64_T, MPI_SUM, comm_);
}

void Communicator::minimum(std::span<std::int64_t> values) const {
  reduce_in_place(values, MPI_INT64_T, MPI_MIN, comm_);
}

void Communicator::minimum(std::span<double> values) const {
  reduce_in_place(values, MPI_DOUBLE, MPI_MIN, comm_);
}

void Communicator::maximum(std::span<double> values) const {
  reduce_in_place(values, MPI_DOUBLE, MPI_MAX, comm_);
}

void Communicator::sum_over_lower_ranks(std::span<std::int64_t> values) const {
  MPI_Exscan(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_SUM,
             comm_);
  if (is_root()) std::fill(values.begin(), values.end(), 0);
}

std::vector<std::int64_t> Communicator::gather_to_all(std::int64_t value) const {
  std::vector<std::int64_t> values(size_);
  MPI_Allgather(&value, 1, MPI_INT64_T, values.data(), 1, MPI_INT64_T, comm_);
  return values;
}

// Synchronous sends end only once received, so a barrier entered after them ends the exchange.
Communicator::ListsByRank Communicator::deliver(const ListsByRank& outgoing) const {
  MPI_Barrier(comm_);  // No rank may still be listening for the previous delivery.
  std::vector<MPI_Request> sends;
  sends.reserve(outgoing.size());
  for (const auto& [to, list] : outgoing) {
    MPI_Issend(list.data(), static_cast<int>(list.size()), MPI_INT64_T, to, mail_tag, comm_,
               &sends.emplace_back());
  }
  ListsByRank incoming;
  std::optional<MPI_Request> barrier;
  while (!barrier || !is_done(*barrier)) {
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, mail_tag, comm_, &waiting, &status);
    if (waiting != 0) {
      int length = 0;
      MPI_Get_count(&status, MPI_INT64_T, &length);
      auto& list = incoming[status.MPI_SOURCE];
      list.resize(length);
      MPI_Recv(list.data(), length, MPI_INT64_T, status.MPI_SOURCE, mail_tag, comm_,
               MPI_STATUS_IGNORE);
    }
    while (!sends.empty() && is_done(sends.back())) sends.pop_back();
    if (sends.empty() && !barrier) MPI_Ibarrier(comm_, &barrier.emplace());
  }
  return incoming;
}

}  // namespace landio
