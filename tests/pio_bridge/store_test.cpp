#include <sys/resource.h>

#include <array>
#include <csignal>
#include <numeric>

#include "pio_bridge/parallel/read_back.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"
#include "pio_bridge/transfer/bridge.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/netcdf_file.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/scratch.hpp"

// The contract of Store, which both stores must keep. NetCDF-C is the judge of what they write.
namespace landio::test {
namespace {

constexpr int store_writers = 3;
constexpr std::int64_t row = 6000;  // PnetCDF treats blocks above 4 KiB otherwise.
constexpr std::int64_t third = row / store_writers;
enum StoredVariable { odd_text, fixed_shorts, step_count, record_doubles };

Schema small_and_large() {
  Schema schema;
  schema.define(Dimension{"time", 0, true});
  schema.define(Dimension{"five", 5});
  schema.define(Dimension{"row", row});
  schema.define(Variable{"text", ValueType::text, {"five"}});
  schema.define(Variable{"shorts", ValueType::int16, {"five"}, {{"range", std::vector{0.5, 9.}}}});
  schema.define(Variable{"step", ValueType::int32, {"time"}});
  schema.define(Variable{"x", ValueType::float64, {"time", "row"}});
  return schema;
}

template <class Values>
Block block_of(int variable, std::int64_t first, Values& values) {
  return {variable, first, std::ssize(values), reinterpret_cast<char*>(values.data())};
}

std::vector<double> counting_from(std::int64_t first, std::int64_t count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

// A new file, open on all ranks as writers.
struct StoredFile {
  StoredFile(MPI_Comm comm, StoreKind kind, const std::string& path, const Schema& schema,
             FileFormat its_format = FileFormat::cdf5)
      : bridge(comm, {.writers = store_writers, .store = kind}),
        layout(schema),
        format(its_format) {
    const ClassicEncoder encoder(schema, format);
    layout.add_file(path, encoder.layout());
    store = bridge.make_store(layout);
    bridge.comm().on_root([&] { store->create({{0, encoder.header()}}); });
    store->open(Store::Access::write);
  }

  void batch(const std::vector<Block>& blocks, std::int64_t record = 0) const {
    std::int64_t bytes = 0;
    for (const Block& block : blocks) bytes += block.count * layout.variables[block.variable].width;
    store->begin_batch(bytes);
    EXPECT_EQ(store->write(blocks, record), bytes);
    store->end_batch();
  }

  // Value i of all records together is i. The record is whole, but not yet counted.
  void write_record(std::int64_t record) const {
    std::array step{-1};
    store->begin_record(record, block_of(step_count, 0, step));
    step[0] = static_cast<int>(record);
    batch(std::vector(bridge.comm().is_root() ? 1 : 0, block_of(step_count, 0, step)), record);
    const std::int64_t first = bridge.comm().rank() * third;
    std::vector<double> values = counting_from(record * row + first, third);
    batch({block_of(record_doubles, first, values)}, record);
    EXPECT_EQ(values, counting_from(record * row + first, third));
    std::ranges::fill(values, -1);  // The store must have its own copy.
    store->flush();
  }

  void count(std::int64_t records) const {
    bridge.comm().together([] {});
    bridge.comm().on_root(
        [&] { store->write_header(0, tag_width, encoded_count(format, records)); });
  }

  void fill() const {
    std::string text = "abcde";
    std::array<std::int16_t, 5> shorts{1, -2, 300, 4, 5};
    const std::vector fixed{block_of(odd_text, 0, text), block_of(fixed_shorts, 0, shorts)};
    batch(bridge.comm().rank() == 1 ? fixed : std::vector<Block>());
    store->flush();
    for (const int record : {0, 1}) {
      write_record(record);
      count(record + 1);
    }
  }

  Bridge bridge;
  FileLayout layout;
  FileFormat format;
  std::unique_ptr<Store> store;
};

class StoreContract : public testing::TestWithParam<StoreKind> {
 protected:
  Scratch scratch;
  std::string path = scratch / "file.nc";
};

TEST_P(StoreContract, WritesWhatNetcdfReadsInEachFormatAndTheOtherStoresBytes) {
  const StoreKind other = GetParam() == StoreKind::plain ? StoreKind::pnetcdf : StoreKind::plain;
  for (const FileFormat format : {FileFormat::cdf5, FileFormat::cdf2, FileFormat::cdf1}) {
    on_ranks(store_writers, [&](MPI_Comm comm) {
      for (const StoreKind kind : {GetParam(), other}) {
        const StoredFile file(comm, kind, kind == other ? path + "2" : path, small_and_large(),
                              format);
        file.fill();
        file.store->sync();
        file.store->close();
      }
    });
    on_root([&] {
      const NetcdfFile file(path);
      EXPECT_EQ(file.values("shorts"), (std::vector<double>{1, -2, 300, 4, 5}));
      EXPECT_EQ(file.values("step"), counting_from(0, 2));
      EXPECT_EQ(file.values("x"), counting_from(0, 2 * row));
      EXPECT_TRUE(contents_of(path) == contents_of(path + "2"));
    });
  }
}

TEST_P(StoreContract, ReadsAcrossRecordsWhatAnotherWriterWrote) {
  on_ranks(store_writers, [&](MPI_Comm comm) {
    const StoredFile file(comm, GetParam(), path, small_and_large());
    file.fill();
    std::vector<double> values(rank_in(comm) == 0 ? 0 : row);
    const std::int64_t first = 7 * std::int64_t{rank_in(comm)};
    file.store->read(std::vector(values.empty() ? 0 : 1, block_of(record_doubles, first, values)));
    EXPECT_EQ(values, counting_from(first, std::ssize(values)));
    file.store->close();
  });
}

TEST_P(StoreContract, HidesARecordUntilItIsCounted) {
  on_ranks(store_writers, [&](MPI_Comm comm) {
    const StoredFile file(comm, GetParam(), path, small_and_large());
    file.fill();
    file.write_record(2);
    file.bridge.comm().on_root([&] { EXPECT_EQ(NetcdfFile(path).length("time"), 2U); });
    file.count(3);
    file.bridge.comm().on_root(
        [&] { EXPECT_EQ(NetcdfFile(path).values("x"), counting_from(0, 3 * row)); });
    file.store->close();
  });
}

TEST_P(StoreContract, AFailedWriteIsAnErrorOrIsFoundByReadingBack) {
  std::signal(SIGXFSZ, SIG_IGN);
  on_ranks(store_writers, [&](MPI_Comm comm) {
    const StoredFile file(comm, GetParam(), path, small_and_large());
    file.fill();
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit limit{static_cast<rlim_t>(file_size(path)), before.rlim_max};
    file.bridge.comm().together([] {});
    setrlimit(RLIMIT_FSIZE, &limit);
    const auto error = attempt([&] {
      std::vector<double> values = counting_from(1, third);
      const std::vector blocks{block_of(record_doubles, rank_in(comm) * third, values)};
      ReadBack read_back(file.layout);
      read_back.note(blocks, 2);
      read_back.end_batch();
      file.batch(blocks, 2);
      file.store->flush();
      if (file.store->may_lose_writes()) read_back.check(*file.store);
    });
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_TRUE(is_error(error, ErrorKind::io, {path, "file size limit"}));
  });
}

TEST_P(StoreContract, AMissingFileIsAnErrorOnAllWriters) {
  on_ranks(store_writers, [&](MPI_Comm comm) {
    Bridge bridge(comm, {.writers = store_writers, .store = GetParam()});
    FileLayout layout(small_and_large());
    layout.add_file(path, ClassicEncoder(layout.schema, FileFormat::cdf5).layout());
    EXPECT_TRUE(throws([&] { bridge.make_store(layout)->open(Store::Access::read); }, ErrorKind::io,
                       {path, "No such file"}));
  });
}

// The file is 20 GB long, but takes no room beyond the six values.
TEST_P(StoreContract, ValuesPast32BitsLandAtTheRightOffsets) {
  constexpr std::int64_t side = 70'000;
  const std::array<std::int64_t, 3> far{(1LL << 31) - 1, (1LL << 32) - 1, 69'000 * side - 1};
  Schema schema;
  schema.define(Dimension{"side", side});
  schema.define(Variable{"x", ValueType::int32, {"side", "side"}});
  on_ranks(store_writers, [&](MPI_Comm comm) {
    const StoredFile file(comm, GetParam(), path, schema);
    const int rank = rank_in(comm);
    std::array pair{2 * rank + 1, 2 * rank + 2};
    // One rank at a time, since MPI-IO would walk the gaps between them.
    for (int turn = 0; turn < store_writers; ++turn) {
      file.batch(std::vector(turn == rank ? 1 : 0, block_of(0, far[rank], pair)));
      file.store->flush();
    }
    file.bridge.comm().together([] {});
    const int next = (rank + 1) % store_writers;
    for (int turn = 0; turn < store_writers; ++turn)
      file.store->read(std::vector(turn == rank ? 1 : 0, block_of(0, far[next], pair)));
    file.store->close();
    EXPECT_EQ(pair, (std::array{2 * next + 1, 2 * next + 2}));
  });
  on_root([&] {
    const NetcdfFile file(path);
    for (std::size_t n = 0; n < 6; ++n) {
      const std::size_t position = far[n / 2] + n % 2;
      EXPECT_EQ(file.value_at("x", {position / side, position % side}), n + 1);
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Stores, StoreContract,
                         testing::Values(StoreKind::pnetcdf, StoreKind::plain));

}  // namespace
}  // namespace landio::test
