#include "pio_bridge/schema/classic_format.hpp"

#include <array>

#include "pio_bridge/schema/classic_encoder.hpp"
#include "pio_bridge/serial/serial_file.hpp"
#include "tests/support/expect_error.hpp"
#include "tests/support/netcdf_file.hpp"
#include "tests/support/scratch.hpp"

namespace landio::test {
namespace {

// Three records written by NetCDF-C, with names and values whose lengths need padding.
class ClassicFormat : public testing::TestWithParam<FileFormat> {
 protected:
  void write(std::size_t header_gap = 0) const {
    const int mode = GetParam() == FileFormat::cdf5   ? NC_64BIT_DATA
                     : GetParam() == FileFormat::cdf2 ? NC_64BIT_OFFSET
                                                      : NC_CLOBBER;
    int file = 0;
    int variable = 0;
    std::array<int, 2> dimensions{};
    nc_check(nc_create(path.c_str(), mode, &file));
    nc_check(nc_def_dim(file, "time", NC_UNLIMITED, dimensions.data()));
    nc_check(nc_def_dim(file, "x", 5, &dimensions[1]));
    nc_check(nc_put_att_text(file, NC_GLOBAL, "title", 3, "abc"));
    nc_check(nc_def_var(file, "fixed", NC_SHORT, 1, &dimensions[1], &variable));
    nc_check(nc_def_var(file, "stamp", NC_CHAR, 2, dimensions.data(), &variable));
    nc_check(nc_def_var(file, "T", NC_DOUBLE, 2, dimensions.data(), &variable));
    nc_check(nc_put_att_text(file, variable, "units", 1, "K"));
    nc_check(nc__enddef(file, header_gap, 4, 0, 4));
    const std::array<std::size_t, 2> last{2, 4};
    const double value = 7;
    nc_check(nc_put_var1_double(file, variable, last.data(), &value));
    nc_check(nc_close(file));
  }

  Scratch scratch;
  std::string path = scratch / "file.nc";
};

// NetCDF-C must be asked for the gap that landio leaves after a header.
TEST_P(ClassicFormat, EncodesTheHeaderOfNetcdfsOwnFile) {
  write();
  const ClassicEncoder encoder(SerialFile(path).schema(), GetParam());
  const std::string header = encoder.header();
  write(512 - header.size());
  EXPECT_EQ(contents_of(path).substr(0, header.size()), header);
  EXPECT_EQ(encoder.layout().data_end(3), std::ssize(contents_of(path)));
}

TEST_P(ClassicFormat, FindsTheEndOfDataBehindAGap) {
  write(1000);
  const SerialFile file(path);
  const auto size = std::ssize(contents_of(path));
  EXPECT_EQ(file.classic()->data_end(3), size);
  EXPECT_EQ(file.classic()->data_end(2), size - (8 + 5 * 8));
}

TEST_P(ClassicFormat, RefusesAFileCutAnywhere) {
  write();
  const std::string whole = contents_of(path);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    write_file(path, whole.substr(0, size));
    ASSERT_TRUE(throws([&] { SerialFile{path}; }, ErrorKind::bad_file, {path})) << size;
  }
}

TEST_P(ClassicFormat, RefusesACountThatLeadsPastTheEnd) {
  write();
  EXPECT_NO_THROW(read_classic_header(path));
  std::string bytes = contents_of(path);
  bytes.at(bytes.find("title") - 4) = '\x7f';
  write_file(path, bytes);
  EXPECT_TRUE(throws([&] { read_classic_header(path); }, ErrorKind::bad_file));
  EXPECT_TRUE(throws([&] { SerialFile{path}; }, ErrorKind::bad_file, {path}));
}

TEST_P(ClassicFormat, RefusesAnUnlimitedDimensionThatIsNotTheFirst) {
  Schema schema;
  schema.define(Dimension{"time", 0, true});
  schema.define(Dimension{"x", 2});
  schema.define(Variable{"T", ValueType::float32, {"x", "time"}});
  write_file(path, ClassicEncoder(schema, GetParam()).header() + std::string(1000, '\0'));
  EXPECT_TRUE(throws([&] { SerialFile{path}; }, ErrorKind::bad_file, {path, "invalid"}));
}

TEST_P(ClassicFormat, TakesRecordsBack) {
  write();
  const auto size = std::ssize(contents_of(path));
  cut_back(path, read_classic_header(path).layout, 1);
  EXPECT_EQ(NetcdfFile(path).length("time"), 1U);
  EXPECT_EQ(std::ssize(contents_of(path)), size - 2 * (8 + 5 * 8));
}

INSTANTIATE_TEST_SUITE_P(Versions, ClassicFormat,
                         testing::Values(FileFormat::cdf1, FileFormat::cdf2, FileFormat::cdf5));

Schema two_variables(ValueType type, std::int64_t length) {
  Schema schema;
  schema.define(Dimension{"pft", length});
  schema.define(Variable{"FIRST", type, {"pft"}});
  schema.define(Variable{"SECOND", type, {"pft"}});
  return schema;
}

TEST(FormatLimits, NameTheVariableThatDoesNotFit) {
  constexpr std::int64_t doubles_per_gib = 1 << 27;
  const Schema three_gib = two_variables(ValueType::float64, 3 * doubles_per_gib);
  const Schema five_gib = two_variables(ValueType::float64, 5 * doubles_per_gib);
  EXPECT_TRUE(
      throws([&] { check_fits(three_gib, FileFormat::cdf1); }, ErrorKind::config, {"FIRST"}));
  EXPECT_NO_THROW(check_fits(three_gib, FileFormat::cdf2));
  EXPECT_TRUE(throws([&] { check_fits(five_gib, FileFormat::cdf2); }, ErrorKind::config,
                     {"FIRST", "64bit_data"}));
  EXPECT_NO_THROW(check_fits(five_gib, FileFormat::cdf5));
}

TEST(FormatLimits, OnlyCdf5HoldsLongIntegers) {
  const Schema schema = two_variables(ValueType::int64, 1);
  EXPECT_TRUE(throws([&] { check_fits(schema, FileFormat::cdf2); }, ErrorKind::config, {"FIRST"}));
  EXPECT_NO_THROW(check_fits(schema, FileFormat::cdf5));
}

}  // namespace
}  // namespace landio::test
