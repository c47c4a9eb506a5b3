#include "pio_bridge/schema/schema.hpp"

#include "pio_bridge/schema/classic_decoder.hpp"
#include "pio_bridge/schema/classic_encoder.hpp"
#include "tests/support/expect_error.hpp"

// This program never starts MPI, so any call that communicated would abort it.
namespace landio::test {
namespace {

Variable soil_temperature() {
  return {"TSOI", ValueType::float32, {"time", "lev", "cell"}, {{"units", "K"}, {"scale", 2.5}}};
}

Schema small_schema() {
  Schema schema;
  schema.define(Dimension{"time", 2, true});
  schema.define(Dimension{"lev", 3});
  schema.define(Dimension{"cell", 5'000'000'000});
  schema.define(Variable{"count", ValueType::int32});
  schema.define(soil_temperature());
  schema.attributes().set({"title", std::string_view("a\0b", 3)});
  return schema;
}

std::string encoded(const Schema& schema) {
  return ClassicEncoder(schema, FileFormat::cdf5).header();
}

TEST(Schema, AnswersInquiries) {
  const Schema schema = small_schema();
  EXPECT_EQ(schema.dimension_id("cell"), 2);
  EXPECT_EQ(schema.variable_id("TSOI"), 1);
  EXPECT_EQ(schema.find_variable("tsoi"), nullptr);
  EXPECT_THROW(static_cast<void>(schema.variable_id("tsoi")), Error);
  const Variable& variable = *schema.find_variable("TSOI");
  EXPECT_TRUE(schema.has_records(variable));
  EXPECT_EQ(schema.shape(variable), (std::vector<std::int64_t>{2, 3, 5'000'000'000}));
  EXPECT_EQ(schema.values_per_record(variable), 15'000'000'000);
  EXPECT_EQ(schema.values(variable), 30'000'000'000);
  EXPECT_EQ(schema.values(*schema.find_variable("count")), 1);
  EXPECT_EQ(variable.attributes.text("units"), "K");
  EXPECT_EQ(variable.attributes.number("scale"), 2.5);
  EXPECT_EQ(variable.attributes.number("units"), std::nullopt);
}

TEST(Schema, DefiningAgainDoesNothing) {
  Schema schema = small_schema();
  schema.define(Dimension{"lev", 3});
  EXPECT_EQ(schema.define(soil_temperature()), 1);
  EXPECT_EQ(encoded(schema), encoded(small_schema()));
}

TEST(Schema, DefiningDifferentlyIsAnError) {
  Schema schema = small_schema();
  EXPECT_TRUE(throws([&] { schema.define(Dimension{"lev", 4}); }, ErrorKind::usage, {"lev"}));
  std::vector<Variable> others(3, soil_temperature());
  others[0].type = ValueType::float64;
  others[1].dimensions = {"time", "cell"};
  others[2].attributes.set_text("units", "degC");
  for (const auto& other : others) {
    EXPECT_TRUE(throws([&] { schema.define(other); }, ErrorKind::usage, {"TSOI"}));
  }
}

TEST(Schema, RefusesWhatNetcdfWouldMisread) {
  Schema schema = small_schema();
  EXPECT_THROW(schema.define(Dimension{"cohort", 0}), Error);
  EXPECT_THROW(schema.define(Variable{"x", ValueType::int32, {"nowhere"}}), Error);
}

TEST(Schema, SurvivesTheTripToAnotherRank) {
  const Schema schema = small_schema();
  const Schema copy = decode_classic_header(encoded(schema)).schema;
  EXPECT_EQ(copy.dimensions(), schema.dimensions());
  EXPECT_EQ(copy.variables(), schema.variables());
  EXPECT_EQ(copy.attributes(), schema.attributes());
  EXPECT_EQ(copy.variable_id("TSOI"), 1);
}

TEST(Schema, OneChangedAttributeChangesWhatRanksCompare) {
  Schema schema = small_schema();
  schema.attributes_of(1).set_text("units", "k");
  EXPECT_NE(encoded(schema), encoded(small_schema()));
}

}  // namespace
}  // namespace landio::test
