#include "history/plan/formulas.hpp"

#include <fmt/format.h>

#include <random>

#include "config/named_files.hpp"
#include "tests/config/support.hpp"

namespace landio {
namespace {

Catalogue soil_model() {
  Catalogue catalogue;
  catalogue.axes = {{"lev", 4, {0.5, 1.5, 3, 6}, "m", "", "down", {0, 1, 2, 4, 8}}, {"sno", 4}};
  catalogue.fields = {{.name = "A", .level = Level::pft, .units = "K"},
                      {.name = "B", .level = Level::column},
                      {.name = "2M-T"},
                      {.name = "SOIL", .level = Level::column, .axes = {"lev"}, .units = "kg"},
                      {.name = "SNOW", .level = Level::column, .axes = {"sno"}}};
  return catalogue;
}

Formulas formulas_of(const std::string& lines) {
  Findings findings;
  const Settings settings = read_settings("hist_define:\n" + lines, "land.yaml", "", findings);
  Formulas formulas = compile_formulas(settings, soil_model(), findings);
  findings.raise(ErrorKind::config);
  return formulas;
}

std::uint64_t checksum_of(const std::string& expression) {
  const Formulas formulas = formulas_of(" x: " + yaml_quoted(expression));
  return formulas.terms[formulas.fields[0].term].checksum;
}

TEST(Formulas, FollowFortransPrecedence) {
  for (const auto& [typed, meant] : Refusals{{"A - B - 1", "(A - B) - 1"},
                                             {"A / B * 2", "(A / B) * 2"},
                                             {"-A^3", "-(A^3)"},
                                             {"A**B**3", "A^(B^3)"},
                                             {"A*B**3", "A*(B^3)"},
                                             {"A + 1 >= B * -2", "(A + 1) >= (B * (-2))"},
                                             {"1.5d-3-A", "0.0015 - A"},
                                             {"MAX(A, B, 1)", "max(max(A, B), 1)"},
                                             {"'2M-T'\n+ 1", "('2M-T') + 1"}}) {
    EXPECT_EQ(checksum_of(typed), checksum_of(meant)) << typed;
  }
  EXPECT_NE(checksum_of("A - B - 1"), checksum_of("A - (B - 1)"));
  EXPECT_NE(checksum_of("SOIL[1]"), checksum_of("SOIL[2]"));
}

// Restarts hold it.
TEST(Formulas, AChecksumStaysInEveryRelease) {
  EXPECT_EQ(checksum_of("daily_max(A) + integral(SOIL[1:3], 0, 1.5)"), 14081136238268552414U);
}

TEST(Formulas, ShareTermsAndInheritOnlyThroughSelections) {
  const Formulas formulas = formulas_of(" c: b[2:3]\n b: SOIL[2:4]\n d: A + B\n e: (A+B)*d\n");
  EXPECT_EQ(formulas.terms.size(), 7U);
  EXPECT_EQ(formulas.fields[0].info.units, "kg");
  EXPECT_EQ(formulas.fields[2].info.units, "");
  EXPECT_EQ(formulas.fields[2].info.level, Level::column);
  EXPECT_EQ(formulas.axes.at(1), (AxisInfo{"lev_3_4", 2, {3, 6}, "m", "", "down", {2, 4, 8}}));
}

TEST(Formulas, AFaultIsToldOnceWithItsLinePlaceAndCause) {
  EXPECT_THAT(
      refusal_of([] { formulas_of(" ok: bad * 2\n bad: A + SOYL\n"); }),
      testing::EndsWith("land.yaml:3: hist_define: bad: at character 5: unknown name SOYL; the "
                        "nearest valid one is SOIL\n    A + SOYL\n        ^"));
  std::string chain;
  for (int i = 0; i < 70; ++i) chain += fmt::format(" x{}: x{}\n", i, i + 1);
  for (const auto& [lines, cause] :
       Refusals{{" x: SOIL + SNOW", "character 6: mismatched axes, (lev) and (sno)"},
                {" x: SOIL[5]", "character 6: layer out of range"},
                {" x: SOIL[0:2]", "from 1 up to 4"},
                {" x: SOIL[3:2]", "layer out of range"},
                {" x: A[1]", "has none"},
                {" x: SOIL(1)", "layers go in brackets"},
                {" x: integral(SNOW, 0, 1)", "no bounds"},
                {" x: integral(SOIL, 10, 20)", "no layer lies from 10 to 20"},
                {" x: y\n y: x + 1", "a cycle, x -> y -> x"},
                {" A: B", "has a field of this name"},
                {" x: A\n x: B", "defined twice"},
                {" x: A +", "character 4: expected a name"},
                {" x: (A", "expected ')'"},
                {" x: 0 < A < 1", "do not chain"},
                {" x: A \u2212 B", "retype it"},
                {" x: A ! warm", "comments start with '#'"},
                {" x: where(A, B)", "takes 3 arguments, not 2"},
                {" x: {expr: min(A, B), units: K}", "in quotes"},
                {" x: {units: K}", "add the key expr"},
                {" x: " + std::string(65, '(') + "A", "limit of 64"},
                {" x: " + std::string(4097, 'A'), "limit of 4096"},
                {chain + " x70: A", "more than 64 definitions"}}) {
    EXPECT_THAT(refusal_of([&text = lines] { formulas_of(text); }), HasSubstr(cause)) << lines;
  }
}

TEST(Formulas, AFileMayDefineWhatTheModelLacksUntilATapeAsks) {
  for (const std::string asked : {"here", "twice"}) {
    Findings findings;
    Settings settings = settings_of("hist_define: more.yaml\nhist_fincl2: " + asked);
    read_named_files([](const std::string&) { return "here: A\nnbp: NBP\ntwice: 2 * nbp"; },
                     settings, findings);
    compile_formulas(settings, soil_model(), findings);
    EXPECT_THAT(asked == "here" ? findings.warnings() : findings.errors(),
                ElementsAre(HasSubstr(asked == "here" ? "lacks NBP, so no tape can have nbp, twice"
                                                      : "more.yaml:2")));
  }
}

// A random tree, with the parentheses that precedence needs, and with all of them.
struct Spelt {
  std::string sparing;
  std::string full;
  int precedence;
};

Spelt random_expression(std::mt19937& random, int depth) {
  if (depth == 0 || random() % 5 == 0) {
    const char* leaf =
        std::array{"A", "B", "2.5e+1", "dt", "SOIL[2]", "sum(SNOW)"}.at(random() % 6);
    return {leaf, leaf, 5};
  }
  const auto [mark, precedence] =
      std::array<std::pair<const char*, int>, 7>{
          {{"<", 1}, {"!=", 1}, {"+", 2}, {"-", 2}, {"*", 3}, {"/", 3}, {"^", 4}}}
          .at(random() % 7);
  const Spelt left = random_expression(random, depth - 1);
  const Spelt right = random_expression(random, depth - 1);
  const auto guarded = [least = precedence](const Spelt& part, bool may_equal) {
    return part.precedence + (may_equal ? 1 : 0) > least ? part.sparing : "(" + part.sparing + ")";
  };
  return {guarded(left, precedence == 2 || precedence == 3) + std::string(random() % 2, ' ') +
              mark + guarded(right, precedence == 4),
          fmt::format("({} {} {})", left.full, mark, right.full), precedence};
}

TEST(Property, AnExpressionMeansWhatItDoesWithAllParentheses) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const Spelt spelt = random_expression(random, 4);
    ASSERT_EQ(checksum_of(spelt.sparing), checksum_of(spelt.full)) << spelt.sparing;
  }
}

}  // namespace
}  // namespace landio
