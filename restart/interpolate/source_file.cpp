#include "restart/interpolate/source_file.hpp"

#include <algorithm>
#include <numeric>

namespace landio {
namespace {

std::int64_t block_length(const Communicator& comm, std::int64_t size) {
  return std::max<std::int64_t>((size + comm.size() - 1) / comm.size(), 1);
}

}  // namespace

DistributionPtr equal_blocks(const Communicator& comm, std::int64_t size) {
  const std::int64_t length = block_length(comm, size);
  const std::int64_t begin = std::min(length * comm.rank(), size);
  std::vector<std::int64_t> positions(std::min(length, size - begin));
  std::iota(positions.begin(), positions.end(), begin);
  return make_distribution(size, std::move(positions));
}

std::optional<std::vector<double>> read_numbers(RestartInput& input, const std::string& name,
                                                const std::string& dimension,
                                                const DistributionPtr& where) {
  const Variable* variable = input.schema().find_variable(name);
  if (variable == nullptr || variable->dimensions != std::vector{dimension}) return std::nullopt;
  std::vector<double> values(where->positions.size());
  const State state{.info = {.name = name}, .values = values, .items = dimension};
  input.read(std::array{input.bind(where, state, *variable)});
  return values;
}

std::vector<std::int64_t> read_item_starts(const Communicator& comm, RestartInput& input,
                                           const Variable& counts, const Distribution& points) {
  const auto block =
      read_numbers(input, counts.name, counts.dimensions.at(0), equal_blocks(comm, points.size));
  std::vector<std::int64_t> in_block{0};
  for (const double count : block.value()) {  // A hole has the fill value.
    const bool is_count = count > 0 && count < 0x1p31;
    in_block.push_back(in_block.back() + (is_count ? static_cast<std::int64_t>(count) : 0));
  }
  std::int64_t total = in_block.back();
  std::int64_t before = total;
  comm.sum({&total, 1});
  comm.sum_over_lower_ranks({&before, 1});

  const std::int64_t length = block_length(comm, points.size);
  Communicator::ListsByRank mail;
  for (const std::int64_t position : points.positions)
    mail[static_cast<int>(position / length)].push_back(position % length);
  mail = comm.deliver(mail);
  for (auto& entry : mail) {
    for (std::int64_t& word : entry.second) word = before + in_block[word];
  }
  std::vector<std::int64_t> starts;
  for (const auto& entry : comm.deliver(mail))
    starts.insert(starts.end(), entry.second.begin(), entry.second.end());
  starts.push_back(total);
  return starts;
}

}  // namespace landio
