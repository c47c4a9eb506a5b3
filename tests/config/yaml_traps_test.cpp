// What people type, and what yaml-cpp would make of it if left alone.
#include <fmt/format.h>

#include "tests/config/support.hpp"

namespace landio {
namespace {

TEST(YamlTraps, NumbersAreDecimal) {
  for (const char* ten : {"10", "010", "+10", "1d1", "1.0E1", "10.", "'10'"}) {
    EXPECT_EQ(settings_of(fmt::format("nsegspc: {}", ten)).nsegspc, 10) << ten;
  }
  EXPECT_EQ(settings_of("nsegspc: 08").nsegspc, 8);
  for (const char* bad : {"0x10", "1.5", ".nan", ".inf", "nan", "1e400", "1_000", "1 0"}) {
    EXPECT_THAT(errors_of(fmt::format("nsegspc: {}", bad)), HasSubstr(bad));
  }
}

TEST(YamlTraps, LogicalsTakeFortransSpellings) {
  for (const char* yes : {"true", "tRUE", ".true.", ".TRUE.", "T", "yes", "on", "1"}) {
    EXPECT_TRUE(settings_of(fmt::format("overwrite: {}", yes)).overwrite) << yes;
  }
  for (const char* no : {"false", ".False.", "F", "NO", "off", "0"}) {
    EXPECT_FALSE(settings_of(fmt::format("restart_verify: {}", no)).restart_verify) << no;
  }
}

TEST(YamlTraps, NamesStayText) {
  const Settings settings =
      settings_of("caseid: 007\nhist_fincl1: [NO, ON, Y, 'NULL', TSA:I, T*, 'T?', 1e3]");
  EXPECT_EQ(settings.caseid, "007");
  EXPECT_THAT(names_in(settings.tapes.at(1).include),
              ElementsAre("NO", "ON", "Y", "NULL", "TSA:I", "T*", "T?", "1e3"));
}

TEST(YamlTraps, AnyWayOfSavingGivesTheSameSettings) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("# c\r\ncaseid: a\r\nnsegspc: 3\r\n")) utf16 += {c, '\0'};
  for (const std::string& text : std::vector<std::string>{
           "\uFEFFcaseid: a\nnsegspc: 3", "# c\r\ncaseid: a\r\nnsegspc: 3\r\n",
           "# c\rcaseid: a\rnsegspc: 3\r", "caseid:\ta\nnsegspc: 3 # caf\xE9\n",
           "---\ncaseid: a\nnsegspc: 3\n---\n", "  CaseID: a\n  NSEGSPC: 3\n\n", utf16}) {
    const Settings settings = settings_of(text);
    EXPECT_EQ(settings.caseid, "a") << text;
    EXPECT_EQ(settings.nsegspc, 3) << text;
  }
}

TEST(YamlTraps, Utf16KeepsLettersThatHoldTheByteOfACarriageReturn) {
  const std::u16string text = u"\uFEFFoutput_dir: počasí\r\n";
  const std::string bytes(reinterpret_cast<const char*>(text.data()), 2 * text.size());
  EXPECT_EQ(settings_of(bytes).output_dir, "počasí");
}

TEST(YamlTraps, AliasesWork) {
  EXPECT_THAT(names_in(settings_of("hist_fincl1: &f [A, B]\nhist_fincl2: *f").tapes.at(2).include),
              ElementsAre("A", "B"));
}

TEST(YamlTraps, EachMistakeIsNamed) {
  for (const auto& [text, message] : Refusals{
           {"caseid: a\n---\nnsegspc: 3", "land.yaml:3: a second YAML document"},
           {"{caseid: a}\nnsegspc: 3", "second YAML document"},
           {"  caseid: a\nnsegspc: 3", "the same column"},
           {"nsegspc: 3\ncaseid: \"a\noverwrite: true\n", "land.yaml:2: a quote on or after"},
           {"hist_fincl1: [A B]", "with a comma"},
           {"hist_fincl1: [A\n  B]", "with a comma"},
           {"hist_fincl1: [A,,B]", "doubled comma"},
           {"hist_fincl1: [NULL]", "NULL in quotes"},
           {"hist_mfilt: [1,,2]", "doubled comma"},
           {"caseid:\n\n\nnsegspc: 3", "land.yaml:1: caseid: expected text, not an empty value"},
           {"pio_hints:\n\ta: 1", "not tabs"},
           {"caseid: caf\xE9", "save the file as UTF-8"},
           {"caseid: a\xED\xA0\x80", "save the file as UTF-8"},
           {"caseid:\u00A0a", "ordinary space"},
           {"nsegspc: 3\ncaseid:\u00A0a\noverwrite: true", "no-break space"},
           {"nsegspc: 3\ncaseid:\u00A0a", "no-break space"},
           {"caseid: \u201Ca\u201D", "typographic quote"},
           {"hist_fincl1: [TSA: I]", "no space after the colon"},
           {"hist_fincl1: [TSA:]", "no space after the colon"},
           {"hist_fincl1: [*T]", "patterns in quotes"},
           {"hist_fincl1: [T?]", "patterns in quotes"},
           {"hist_fincl1: [!TSA ]", "YAML tag"},
           {"caseid: a ! mine", "comments start with '#'"},
           {"hist_nhtfrq: 0, -24", "in brackets"},
           {"hist_fincl1: TSA, GPP", "in brackets"},
           {"hist_nhtfrq = 0", "landio convert"},
           {"<<: {caseid: a}", "merges"},
           {"hist_fincl1: &a [*a]", "inside its own anchor"},
           {",", "stray comma"},
       }) {
    EXPECT_THAT(errors_of(text), HasSubstr(message)) << text;
  }
}

TEST(YamlTraps, InputPastALimitIsRefused) {
  std::string doubling = "a0: &a0 [x, x]\n";
  for (int n = 1; n < 30; ++n) doubling += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", n, n - 1);
  EXPECT_THAT(errors_of(doubling), HasSubstr("limit of 100000 values"));
  for (const int depth : {33, 600, 20000}) {
    EXPECT_THAT(errors_of("a: " + std::string(depth, '[') + std::string(depth, ']')),
                HasSubstr("deeper than the limit of 32"));
  }
  EXPECT_THAT(errors_of(std::string(max_config_bytes + 1, '#')),
              HasSubstr("limit of 1048576 bytes"));
}

}  // namespace
}  // namespace landio
