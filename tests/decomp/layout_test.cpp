#include "decomp/layout.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <numeric>
#include <random>
#include <sstream>

namespace landio::test {
namespace {

using Cells = std::vector<std::int64_t>;

// Numbered from 1, as in ELM.
Cells dealt(std::int64_t cells, int ranks, int segments, int rank) {
  Cells result = round_robin_cells(cells, {ranks, 1}, segments, rank);
  for (auto& cell : result) ++cell;
  return result;
}

TEST(RoundRobin, DealsFewCellsSingly) {
  EXPECT_EQ(dealt(10, 3, 20, 0), (Cells{1, 4, 7, 10}));
  EXPECT_EQ(dealt(10, 3, 20, 1), (Cells{2, 5, 8}));
  EXPECT_EQ(dealt(10, 3, 20, 2), (Cells{3, 6, 9}));
}

TEST(RoundRobin, DealsSegments) {
  EXPECT_EQ(dealt(10, 3, 2, 0), (Cells{1, 2, 6, 7}));
  EXPECT_EQ(dealt(10, 3, 2, 1), (Cells{3, 4, 8, 9}));
  EXPECT_EQ(dealt(10, 3, 2, 2), (Cells{5, 10}));
  Cells odd_tens;
  for (int cell = 1; cell <= 100; ++cell) {
    if ((cell - 1) / 10 % 2 == 0) odd_tens.push_back(cell);
  }
  EXPECT_EQ(dealt(100, 2, 5, 0), odd_tens);
}

TEST(RoundRobin, RoundsAsElmDoes) {
  Cells expected;
  for (int cell = 1; cell <= 70; ++cell) {
    if (cell % 2 == 1 || cell == 48) expected.push_back(cell);
  }
  EXPECT_EQ(dealt(70, 2, 35, 0), expected);
  EXPECT_EQ(dealt(70, 2, 35, 1).size(), 34U);
}

// ELM's own loop over all cells.
std::vector<Cells> deal_like_elm(std::int64_t cells, Clumps clumps, int segments) {
  const int total = clumps.ranks * clumps.per_rank;
  const auto n = static_cast<double>(cells);
  std::vector<Cells> by_clump(total);
  for (std::int64_t k = 0; k < cells; ++k) {
    const auto run = static_cast<std::int64_t>(static_cast<double>(k) / n * segments * total);
    by_clump[(n / total < segments ? k : run) % total].push_back(k);
  }
  std::vector<Cells> by_rank(clumps.ranks);
  for (int clump = 0; clump < total; ++clump) {
    std::ranges::copy(by_clump[clump], std::back_inserter(by_rank[clump % clumps.ranks]));
  }
  return by_rank;
}

TEST(RoundRobin, MatchesElmsFormulaForAnySizes) {
  std::mt19937 random(1);
  const auto up_to = [&](unsigned most) { return static_cast<int>(1 + random() % most); };
  for (int trial = 0; trial < 400; ++trial) {
    const std::int64_t cells = up_to(trial % 2 == 0 ? 4000 : 30) - 1;
    const Clumps clumps{up_to(12), up_to(3)};
    const int segments = up_to(40);
    const auto expected = deal_like_elm(cells, clumps, segments);
    for (int rank = 0; rank < clumps.ranks; ++rank) {
      ASSERT_EQ(round_robin_cells(cells, clumps, segments, rank), expected[rank]) << trial;
    }
  }
}

TEST(RoundRobin, ReproducesARealRunOn16Ranks) {
  const char* data = std::getenv("LANDIO_DATA_DIR");
  if (data == nullptr || *data == '\0') GTEST_SKIP() << "LANDIO_DATA_DIR is not set";
  std::ifstream file(std::string(data) + "/elm-16-rank-cells.txt");
  std::vector<Cells> owned;
  Cells land;
  for (std::string line; std::getline(file, line);) {
    std::istringstream numbers(line);
    owned.emplace_back(std::istream_iterator<std::int64_t>(numbers),
                       std::istream_iterator<std::int64_t>());
    std::ranges::copy(owned.back(), std::back_inserter(land));
  }
  std::ranges::sort(land);
  ASSERT_EQ(owned.size(), 16U);
  ASSERT_EQ(land.size(), 5663U);
  for (int rank = 0; rank < 16; ++rank) {
    Cells ids = round_robin_cells(5663, {16, 2}, 20, rank);
    for (auto& id : ids) id = land.at(id);
    EXPECT_EQ(ids, owned[rank]) << "rank " << rank;
  }
}

TEST(Blocks, AreContiguousAndTheFirstAreOneLonger) {
  for (const int cells : {0, 3, 10, 12, 16, 100}) {
    for (const int ranks : {1, 3, 4, 8}) {
      std::int64_t next = 0;
      for (int rank = 0; rank < ranks; ++rank) {
        Cells expected(cells / ranks + (rank < cells % ranks ? 1 : 0));
        std::iota(expected.begin(), expected.end(), next);
        next += std::ssize(expected);
        EXPECT_EQ(block_cells(cells, ranks, rank), expected);
      }
    }
  }
}

TEST(Blocks, CountPast32Bits) {
  const Cells last = block_cells(10'000'000'000, 1'000'000, 999'999);
  ASSERT_EQ(last.size(), 10'000U);
  EXPECT_EQ(last.back(), 9'999'999'999);
}

}  // namespace
}  // namespace landio::test
