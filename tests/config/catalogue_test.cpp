#include <unistd.h>

#include "config/catalogue/catalogue_file.hpp"
#include "core/files.hpp"
#include "history/plan/tape_fields.hpp"
#include "tests/config/support.hpp"

namespace landio {
namespace {

class CatalogueFile : public testing::Test {
 protected:
  void TearDown() override { remove_file(path_); }

  Catalogue read(const std::string& text) {
    replace_text(path_, text);
    return read_catalogue(path_);
  }

 private:
  std::string path_ = testing::TempDir() + "landio-fields-" + std::to_string(getpid()) + ".yaml";
};

TEST_F(CatalogueFile, ReadsBackWhatWasWrittenWithoutTheWeights) {
  Catalogue host;
  host.sizes.items = {5'000'000'000, std::nullopt, 0, 16, 32};
  host.axes = {{"levgrnd", 2, {0.1, 1e-7 / 3}, "m", "depth", "down", {1, 0.05, 0}}, {"null", 3}};
  host.fields = {{.name = "NO",
                  .level = Level::pft,
                  .axes = {"levgrnd"},
                  .units = "1",
                  .long_name = "a \"µ\": #b\\\n",
                  .standard_name = "s",
                  .landunit_mask = "1 2",
                  .reduction = {Reduction::Kind::local_time, 60},
                  .default_on = false}};
  host.constants = {{.name = "NULL", .type = ValueType::int32}};
  host.states = {{.name = "T",
                  .level = Level::global,
                  .axes = {"null", "levgrnd"},
                  .type = ValueType::int32,
                  .logical_bits = 8}};
  host.states.push_back({.name = "HEIGHT", .items = 7});
  host.typed = {{false, false, false, true, false}};
  host.has_area = false;
  host.corners = 4;
  host.has_landfrac = true;
  host.types[Level::column] = {{-9999, ""}, {0, "null"}, {71, "a \"µ\": #b"}};
  host.attribute_bytes = {{"model", 11}};
  Catalogue with_weights = host;
  add_weight_fields(with_weights);

  const Catalogue copy = read(catalogue_to_yaml(with_weights));
  EXPECT_EQ(copy.sizes.items, host.sizes.items);
  EXPECT_EQ(copy.typed.items, host.typed.items);
  EXPECT_FALSE(copy.has_area);
  EXPECT_EQ(copy.corners, 4);
  EXPECT_TRUE(copy.has_landfrac);
  EXPECT_EQ(copy.types.items, host.types.items);
  EXPECT_EQ(copy.attribute_bytes, host.attribute_bytes);
  EXPECT_EQ(copy.axes, host.axes);
  EXPECT_EQ(copy.fields, host.fields);
  EXPECT_EQ(copy.constants, host.constants);
  EXPECT_EQ(copy.states, host.states);
}

TEST_F(CatalogueFile, AllMistakesComeInOnePass) {
  EXPECT_THAT(refusal_of([&] {
                read("fields:\n- {name: A, levle: pft}\n- {name: A, axis: lev}\n- {level: tile}\n");
              }),
              AllOf(HasSubstr(":2: levle: unknown key; the nearest valid one is level"),
                    HasSubstr(":3: axis: add lev to 'axes'"), HasSubstr(":3: A is listed twice"),
                    HasSubstr("not 'tile'"), HasSubstr(":4: this entry has no name")));
  EXPECT_THAT(
      refusal_of([&] { read("types:\n  pft: {1: a, 1: b}\n  column: [1]\n  landunit: {x: a}\n"); }),
      AllOf(HasSubstr(":2: pft: code 1 is listed twice"), HasSubstr(":3: column: "),
            HasSubstr(":4: landunit: ")));
}

}  // namespace
}  // namespace landio
