#include "decomp/communicator.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "decomp/mpi_calls.hpp"

namespace landio {

// A rank that is alone sends nothing. In a serial build, `call` is not even linked.
template <class Call>
void Communicator::with_others(const Call& call) const {
  if constexpr (mpi::is_built) {
    if (size_ > 1) call();
  }
}

template <class Make>
Communicator::Communicator(Adopt /*unused*/, const Make& make) {
  if constexpr (mpi::is_built) {
    comm_ = make();
    rank_ = mpi::rank_in(comm_);
    size_ = mpi::size_of(comm_);
    owns_ = true;
  }
}

Communicator::Communicator(MPI_Comm comm)
    : Communicator(Adopt{}, [comm] { return mpi::duplicate(comm); }) {}

Communicator::Communicator(Communicator&& other) noexcept
    : comm_(other.comm_),
      owns_(std::exchange(other.owns_, false)),
      rank_(other.rank_),
      size_(other.size_) {}

Communicator::~Communicator() {
  if constexpr (mpi::is_built) {
    if (owns_) mpi::release(comm_);
  }
}

bool Communicator::mpi_has_ended() {
  if constexpr (mpi::is_built) return mpi::has_ended();
  return false;
}

void Communicator::abort([[maybe_unused]] std::optional<MPI_Comm> comm) {
  if constexpr (mpi::is_built) mpi::abort(comm);
  std::_Exit(1);
}

std::optional<Communicator> Communicator::subset(bool member) const {
  Communicator part = split(member ? 0 : 1);
  if (!member) return std::nullopt;
  return part;
}

Communicator Communicator::split(int group) const {
  if (!owns_) return {};
  return {Adopt{}, [&] { return mpi::split(comm_, group); }};
}

Communicator Communicator::node() const {
  return {Adopt{}, [&] { return mpi::split_by_node(comm_); }};
}

template <class T>
void Communicator::reduce(std::span<T> values, Operation operation) const {
  if (!values.empty()) with_others([&] { mpi::reduce(comm_, values, operation); });
}

void Communicator::agree(const std::optional<Error>& error, const ErrorTimeout* timeout) const {
  std::int64_t first_failed = error ? rank_ : size_;
  if (timeout == nullptr) minimum({&first_failed, 1});
  if (timeout != nullptr)
    with_others([&] { mpi::least_in_time(comm_, first_failed, error, *timeout); });
  if (first_failed == size_) return;

  std::string report;
  if (first_failed == rank_) report = static_cast<char>(error->kind()) + std::string(error->what());
  broadcast(report, static_cast<int>(first_failed));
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
  with_others([&] { mpi::broadcast(comm_, bytes, root); });
}

// Each turn brings the lines of one more rank.
std::vector<std::string> Communicator::lines_of_all(std::vector<std::string> own) const {
  std::vector<std::string> all;
  while (true) {
    std::int64_t sender = own.empty() ? size() : rank();
    minimum({&sender, 1});
    if (sender == size()) return all;
    std::string text = sender == rank() ? joined(std::exchange(own, {}), "\n") : "";
    broadcast(text, static_cast<int>(sender));
    all.push_back(std::move(text));
  }
}

bool Communicator::all_same(std::uint64_t value) const {
  std::array<std::uint64_t, 2> bits{value, ~value};
  reduce<std::uint64_t>(bits, Operation::bit_or);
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
  reduce(values, Operation::sum);
}

void Communicator::sum(std::span<std::int64_t> values) const {
  reduce(values, Operation::sum);
}

void Communicator::minimum(std::span<std::int64_t> values) const {
  reduce(values, Operation::minimum);
}

void Communicator::minimum(std::span<double> values) const {
  reduce(values, Operation::minimum);
}

void Communicator::maximum(std::span<double> values) const {
  reduce(values, Operation::maximum);
}

void Communicator::sum_over_lower_ranks(std::span<std::int64_t> values) const {
  with_others([&] { mpi::sum_over_lower_ranks(comm_, values); });
  if (is_root()) std::fill(values.begin(), values.end(), 0);
}

std::vector<std::int64_t> Communicator::gather_to_all(std::int64_t value) const {
  std::vector<std::int64_t> values(size_, value);
  with_others([&] { mpi::gather_to_all(comm_, value, values); });
  return values;
}

Communicator::ListsByRank Communicator::deliver(const ListsByRank& outgoing) const {
  ListsByRank incoming = size_ == 1 ? outgoing : ListsByRank();
  with_others([&] { incoming = mpi::deliver(comm_, outgoing); });
  return incoming;
}

void Communicator::exchange(std::span<const Message> sends,
                            std::span<const Message> receives) const {
  if (size_ == 1 && !sends.empty()) std::copy_n(sends[0].data, sends[0].bytes, receives[0].data);
  with_others([&] { mpi::exchange(comm_, sends, receives); });
}

}  // namespace landio
