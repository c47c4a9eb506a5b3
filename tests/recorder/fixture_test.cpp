#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "tests/recorder/job.hpp"

// Every later version must continue from the restart set in tests/fixtures/format-1.
namespace landio::test {
namespace {

// The set was written after step 6: one record is in the file, and the second is half sampled.
class FormatOne : public testing::Test {
 protected:
  FormatOne() {
    model.fields = {{.name = "GPP", .level = Level::pft},
                    {.name = "NOON", .flag = "L43200"},
                    {.name = "TMAX", .level = Level::column, .layers = 2, .flag = "X"},
                    {.name = "TSTD", .flag = "STD"}};
    model.states = {{.name = "T_SOISNO", .level = Level::column, .layers = 2},
                    {.name = "age", .level = Level::pft, .type = Type::int32}};
  }

  // One item for each even column, which holds the column's number.
  static std::pair<std::vector<int>, Values> cohorts_of(const Host& host) {
    std::pair<std::vector<int>, Values> cohorts;
    for (const int column : host.points(Level::column)) {
      cohorts.first.push_back(1 - column % 2);
      if (column % 2 == 0) cohorts.second.push_back(column);
    }
    return cohorts;
  }

  Scratch scratch;
  Model model{{.rows = 2, .columns = 2, .cells = 3, .levels = {Level::column, Level::pft}}};
  std::string tape = "caseid: v1\nhist_nhtfrq: -24\nhist_mfilt: 2\nhist_ndens: 1\n";
};

TEST_F(FormatOne, ContinuesWithTheRightValues) {
  on_root([&] { std::filesystem::copy(LANDIO_FIXTURES "/format-1", scratch.path()); });
  run(model, {.folder = scratch.path(),
              .config = tape + resume,
              .until = 8,
              .started = [](Recorder& io, Host& host) {
                EXPECT_EQ(io.nstep(), 6);
                EXPECT_TRUE(host.has_state_of(6));
                const auto expected = cohorts_of(host);
                std::vector<int> counts(expected.first.size());
                Values heights(expected.second.size());
                EXPECT_TRUE(io.get_counts("cohort", Level::column, counts));
                EXPECT_TRUE(io.get_items("height", "cohort", heights));
                EXPECT_EQ(std::pair(counts, heights), expected);
              }});
  on_root([&] {
    EXPECT_EQ(NetcdfFile(only_file(scratch.path(), ".r.")).number("", "landio_format_version"), 1);
    const NetcdfFile file(only_file(scratch.path(), ".h0."));
    EXPECT_EQ(file.values("time_bounds"), (Values{0, 1, 1, 2}));
    expect_gridded_record(file, model, 0, {1, 4});
    expect_gridded_record(file, model, 1, {5, 8});
  });
}

// The formula in docs/restart.md.
std::string documented_checksum(const NetcdfFile& file, const std::string& name) {
  const std::string bytes = file.bytes(name);
  const std::size_t count = file.type(name) == NC_CHAR ? bytes.size() : file.values(name).size();
  const std::size_t width = bytes.size() / count;
  std::uint64_t total = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    std::uint64_t x = 0;
    std::memcpy(&x, &bytes[i * width], width);
    total += mixed(x ^ (i + 1) * 0x9e3779b97f4a7c15U);
  }
  return fmt::format("{:016x}", total);
}

TEST_F(FormatOne, HasTheDocumentedChecksums) {
  on_root([&] {
    for (const char* part : {".r.", ".rh0."}) {
      const NetcdfFile file(only_file(LANDIO_FIXTURES "/format-1", part));
      for (const auto& name : file.variables()) {
        EXPECT_EQ(file.text(name, "checksum"), documented_checksum(file, name)) << name;
      }
    }
  });
}

// Later versions may add variables.
void expect_stored_values(const std::string& stored_path, const std::string& new_path) {
  SCOPED_TRACE(new_path);
  const NetcdfFile stored(stored_path);
  const NetcdfFile anew(new_path);
  for (const auto& name : stored.variables()) {
    ASSERT_TRUE(anew.has(name)) << name;
    EXPECT_EQ(anew.type(name), stored.type(name)) << name;
    EXPECT_EQ(anew.dimensions(name), stored.dimensions(name)) << name;
    EXPECT_TRUE(anew.bytes(name) == stored.bytes(name)) << name << " differs";
  }
}

// How the set was made, and how to make one of a later format beside it.
TEST_F(FormatOne, CanBeWrittenAnew) {
  const char* chosen = std::getenv("LANDIO_NEW_FIXTURE");
  const std::string folder = chosen != nullptr ? chosen : scratch.path();
  run(model, {.folder = folder,
              .config = tape,
              .until = 6,
              .restarts = {6},
              .before_step = [](Recorder& io, Host& host) {
                const auto cohorts = cohorts_of(host);
                io.put_counts("cohort", Level::column, cohorts.first);
                io.put_items("height", "cohort", cohorts.second);
              }});
  on_root([&] {
    const std::string stored = LANDIO_FIXTURES "/format-1";
    ASSERT_EQ(names_in(folder, ".nc"), names_in(stored, ".nc"));
    EXPECT_EQ(contents_of(folder + "/rpointer.lnd"), contents_of(stored + "/rpointer.lnd"));
    for (const char* part : {".r.", ".rh0.", ".h0."}) {
      expect_stored_values(only_file(stored, part), only_file(folder, part));
    }
  });
}

}  // namespace
}  // namespace landio::test
