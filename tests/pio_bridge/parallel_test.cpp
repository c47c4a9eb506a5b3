#include <array>

#include "pio_bridge/parallel/input_file.hpp"
#include "pio_bridge/parallel/output_file.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/netcdf_file.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/scratch.hpp"

namespace landio::test {
namespace {

using Positions = std::vector<std::int64_t>;

constexpr int test_planes = 3;

double value_at(std::int64_t position, std::int64_t plane) {
  return static_cast<double>(10 * position + plane);
}

bool is_hole(std::int64_t position) {
  return position % 7 == 3;
}

// Falling and uneven: rank 0 has none unless it is alone, and rank 1 has most.
DistributionPtr uneven_share(MPI_Comm comm, std::int64_t size) {
  const int ranks = ranks_in(comm);
  Positions mine;
  for (std::int64_t position = size - 1; position >= 0; --position) {
    const std::int64_t owner = ranks == 1 ? 0 : position % 5 > 0 ? 1 : 1 + position % (ranks - 1);
    if (owner == rank_in(comm) && !is_hole(position)) mine.push_back(position);
  }
  return make_distribution(size, mine);
}

// The same values as (plane, point) and as (point, plane).
Dataset both_orders(const DistributionPtr& where, const PlaneCopy& copy) {
  Dataset dataset;
  dataset.schema.define(Dimension{"plane", test_planes});
  dataset.schema.define(Dimension{"point", where->size});
  dataset.add(with_fill_value({"by_plane", ValueType::float64, {"plane", "point"}}), where, copy);
  dataset.add(with_fill_value({"by_point", ValueType::float64, {"point", "plane"}}), where, copy,
              true);
  return dataset;
}

class Parallel : public testing::TestWithParam<StoreKind> {
 protected:
  static BridgeOptions with_store(BridgeOptions options) {
    options.store = GetParam();
    return options;
  }

  // Returns rank 0's checksums.
  std::vector<std::uint64_t> write(int ranks, const BridgeOptions& options, std::int64_t size) {
    std::vector<std::uint64_t> checksums;
    on_ranks(ranks, [&](MPI_Comm comm) {
      Bridge bridge(comm, with_store(options));
      const auto where = uneven_share(comm, size);
      const Dataset dataset =
          both_orders(where, [&](std::int64_t plane, const PointList& list, void* packed) {
            auto* out = static_cast<double*>(packed);
            for (const auto point : list.points) *out++ = value_at(where->positions[point], plane);
          });
      OutputFile file(bridge, {path}, dataset.schema);
      checksums.assign(dataset.schema.variables().size(), 0);
      file.write(dataset.bindings, {checksums});
      bridge.comm().sum(checksums);
      file.close();
      bridge.comm().on_root([&] { rename_file(temporary_name(path), path); });
    });
    on_root([&] {
      const NetcdfFile file(path);
      const auto by_plane = file.values("by_plane");
      const auto by_point = file.values("by_point");
      for (std::int64_t i = 0; i < size * test_planes; ++i) {
        const std::int64_t position = i % size;
        const double expected = is_hole(position) ? missing : value_at(position, i / size);
        if (by_plane[i] != expected || by_point[position * test_planes + i / size] != expected) {
          FAIL() << "position " << position << ", plane " << i / size;
        }
      }
    });
    return checksums;
  }

  void expect_read(int ranks, const BridgeOptions& options, std::int64_t size,
                   const std::vector<std::uint64_t>& written) {
    on_ranks(ranks, [&](MPI_Comm comm) {
      Bridge bridge(comm, with_store(options));
      const auto where = uneven_share(comm, size);
      std::size_t right = 0;
      const Dataset dataset =
          both_orders(where, [&](std::int64_t plane, const PointList& list, void* packed) {
            const auto* in = static_cast<const double*>(packed);
            for (const auto point : list.points) {
              if (*in++ == value_at(where->positions[point], plane)) ++right;
            }
          });
      const auto checksums = InputFile(bridge, path).read(dataset.bindings);
      EXPECT_EQ(right, 2 * test_planes * where->positions.size());
      EXPECT_TRUE(!is_root() || checksums == written);
    });
  }

  Scratch scratch;
  std::string path = scratch / "file.nc";
};

TEST_P(Parallel, NoChoiceOfRanksWritersOrBatchesChangesValuesOrChecksums) {
  for (const std::int64_t size : {1, 2, 700}) {
    const auto serial = write(1, {}, size);
    for (const int writers : {1, 3, 4}) {
      EXPECT_TRUE(write(4, {.writers = writers, .batch_bytes = 1024 * writers}, size) == serial ||
                  !is_root());
      expect_read(5 - writers, {.writers = 5 - writers, .batch_bytes = 2000}, size, serial);
    }
  }
}

TEST_P(Parallel, TenMebibytesAreSplitIntoRequestsOfOne) {
  const BridgeOptions one_writer{.writers = 1, .batch_bytes = 1 << 20};
  constexpr std::int64_t size = (10 << 20) / (2 * test_planes * 8) + 1;
  const auto checksums = write(3, one_writer, size);
  expect_read(4, one_writer, size, checksums);
  // So many points are shared among writers by bands.
  expect_read(4, {.writers = 4, .batch_bytes = 1 << 16}, size, checksums);
  EXPECT_TRUE(write(4, {.writers = 3, .batch_bytes = 1 << 16}, size) == checksums || !is_root());
}

TEST_P(Parallel, RecordsAreWrittenThoughMostWritersHaveNothing) {
  on_ranks(4, [&](MPI_Comm comm) {
    Bridge bridge(comm, with_store({.writers = 4}));
    Dataset dataset;
    dataset.schema.define(Dimension{"time", 0, true});
    dataset.schema.define(Dimension{"point", 1});
    int record = 0;
    dataset.add_whole({"step", ValueType::int32, {"time"}}, bytes_of(1));
    dataset.add({"x", ValueType::int32, {"time", "point"}},
                make_distribution(1, Positions(rank_in(comm) == 3 ? 1 : 0)),
                computed<std::int32_t>([&](LocalIndex) { return 7 + record; }));
    OutputFile file(bridge, {path}, dataset.schema);
    const Transfer transfer(bridge, file.layout(), dataset.bindings);
    for (; record < 3; ++record) {
      file.begin_record(transfer, {.variable = "step", .whole = bytes_of(-1)}, record == 2);
      file.end_record();
    }
    EXPECT_EQ(InputFile(bridge, path).schema().records(), 3);
  });
  on_root([&] { EXPECT_EQ(NetcdfFile(path).values("x"), (std::vector<double>{7, 8, 9})); });
}

TEST_P(Parallel, RanksWithDifferentHeadersGetAnError) {
  on_ranks(4, [&](MPI_Comm comm) {
    Bridge bridge(comm, with_store({.writers = 1}));
    Schema schema;
    schema.attributes().set_text("title", rank_in(comm) == 2 ? "longer" : "short");
    EXPECT_TRUE(throws([&] { OutputFile(bridge, {path}, schema); }, ErrorKind::usage, {path}));
  });
}

constexpr std::int64_t sparse_rows = 70'000;
const std::array<std::int64_t, 3> far_positions{(1LL << 31) - 1, (1LL << 32) - 1,
                                                69'000 * sparse_rows - 1};

TEST_P(Parallel, WritersLearnPositionsPast32Bits) {
  on_ranks(3, [&](MPI_Comm comm) {
    Bridge bridge(comm, {.writers = 3});
    const int rank = rank_in(comm);
    const auto where = make_distribution(sparse_rows * sparse_rows, {far_positions[2 - rank] + 1});
    const ExchangePlan& plan = bridge.plan_for(where);
    EXPECT_EQ(&bridge.plan_for(where), &plan);
    std::array<std::int64_t, 3> told{};
    for (const auto& owner : plan.owners) {
      const std::int64_t band_start = rank / plan.writers_per_band * plan.band_length;
      owner.ranges.for_each(0, plan.band_length, [&](std::int64_t offset, std::int64_t) {
        told.at(2 - owner.rank) = band_start + offset - 1;
      });
    }
    bridge.comm().sum(told);
    EXPECT_EQ(told, far_positions);
  });
}

INSTANTIATE_TEST_SUITE_P(Stores, Parallel, testing::Values(StoreKind::pnetcdf, StoreKind::plain));

}  // namespace
}  // namespace landio::test
