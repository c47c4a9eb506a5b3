#include "history/plan/tape_fields.hpp"

#include "tests/config/support.hpp"

namespace landio {
namespace {

class Tapes : public testing::Test {
 protected:
  // Each tape as "number: NAME:flag ...".
  std::vector<std::string> resolve(const std::string& yaml) {
    Catalogue catalogue;
    catalogue.sizes.items = {4, std::nullopt, 8, 16, 32};
    catalogue.fields = {{.name = "TSA", .level = Level::pft},
                        {.name = "SOILLIQ", .level = Level::column},
                        {.name = "SoilAlpha", .reduction = {Reduction::Kind::instant}},
                        {.name = "SOILICE", .level = Level::column, .default_on = false},
                        {.name = "TSA_max", .default_on = false}};
    add_weight_fields(catalogue);
    findings = {};
    tapes = resolve_tapes(settings_of(yaml), catalogue, std::chrono::seconds(1800), findings);
    std::vector<std::string> lines;
    for (const TapeFields& tape : tapes) {
      std::string& line = lines.emplace_back(std::to_string(tape.number) + ":");
      for (const auto& field : tape.fields)
        line += " " + field.name + ":" + flag_of(field.reduction);
    }
    return lines;
  }

  Findings findings;
  std::vector<TapeFields> tapes;
};

TEST_F(Tapes, DefaultsGoOnTapeOneInAsciiOrder) {
  EXPECT_THAT(resolve("hist_fincl4: [SOILICE]"),
              ElementsAre("1: SOILLIQ:A SoilAlpha:I TSA:A", "4: SOILICE:A"));
  EXPECT_THAT(resolve("hist_empty_htapes: true"), IsEmpty());
  EXPECT_THAT(resolve("hist_all_fields: true"),
              ElementsAre("1: SOILICE:A SOILLIQ:A SoilAlpha:I TSA:A TSA_max:A"));
  EXPECT_THAT(findings.warnings(), IsEmpty());
}

TEST_F(Tapes, ALocalTimeNeedsNoLeadingZeros) {
  EXPECT_THAT(resolve("hist_fincl2: ['TSA:L0', 'TSA:L600']").at(1),
              "2: TSA:L00000 TSA_L00600:L00600");
}

TEST_F(Tapes, OnlyCloseNamesAreSuggested) {
  resolve("hist_fincl1: [SOILLQI, SOILPSI]");
  EXPECT_THAT(findings.errors(), ElementsAre(HasSubstr("name is SOILLIQ"),
                                             HasSubstr("SOILPSI; hist_fields_list_file")));
  EXPECT_THAT(errors_of("hist_start: 1"), HasSubstr("unknown key; remove it"));
}

TEST_F(Tapes, ANameBeatsAnExclusionButAPatternDoesNot) {
  EXPECT_THAT(resolve("hist_fincl1: [TSA, 'SOIL*']\nhist_fexcl1: [TSA, SOILLIQ, 'S?il*']"),
              ElementsAre("1: SOILICE:A TSA:A"));
  EXPECT_THAT(findings.warnings(), ElementsAre(HasSubstr("hist_fexcl1 has no effect on TSA;")));
}

TEST_F(Tapes, ASuffixBeatsTheTapesFlagWhichBeatsTheFields) {
  EXPECT_THAT(resolve("hist_fincl1: ['TSA:X']\nhist_avgflag_pertape: M"),
              ElementsAre("1: SOILLIQ:M SoilAlpha:M TSA:X"));
}

TEST_F(Tapes, RepeatsGetSuffixesUnlessExact) {
  EXPECT_EQ(resolve("hist_fincl2: ['TSA:X', TSA, 'TSA:A', 'TSA:STD', 'TSA:L43200', 'TSA:X']").at(1),
            "2: TSA:X TSA_L43200:L43200 TSA_mean:A TSA_std:STD");
}

TEST_F(Tapes, WeightsComeOnlyByName) {
  EXPECT_EQ(resolve("hist_fincl2: ['*L*', PFTS_WTGCELL]").at(1),
            "2: PFTS_WTGCELL:A SOILICE:A SOILLIQ:A");
}

TEST_F(Tapes, FieldsAreAveragedUpwardsOnly) {
  resolve("hist_dov2xy: [F, F]\nhist_type1d_pertape: COLS\nhist_fincl2: TSA\nhist_fincl3: TSA");
  std::vector<Level> levels;
  for (const TapeFields& tape : tapes) {
    for (const TapeField& field : tape.fields) levels.push_back(field.level);
  }
  EXPECT_THAT(levels, ElementsAre(Level::column, Level::gridcell, Level::column, Level::pft,
                                  Level::gridcell));
  EXPECT_THAT(findings.warnings(), ElementsAre(HasSubstr("keep their own level: SoilAlpha")));
}

TEST_F(Tapes, AllUnknownNamesAreReportedWithLineAndNearestName) {
  resolve("hist_fincl1: [tsa,\n  SOILIQ]\nhist_fexcl2: [TAS]");
  EXPECT_THAT(
      findings.errors(),
      ElementsAre("land.yaml:1: hist_fincl1: unknown field tsa; the nearest valid name is TSA",
                  AllOf(HasSubstr("land.yaml:2"), HasSubstr("is SOILLIQ")),
                  AllOf(HasSubstr("land.yaml:3: hist_fexcl2"), HasSubstr("is TSA"))));
}

TEST_F(Tapes, SettingsThatDoNotSuitTheModelAreErrors) {
  for (const auto& [text, message] : Refusals{
           {"hist_fincl1: ['SNOW*']", "no field matches SNOW*"},
           {"hist_nhtfrq: 45 minutes", "hist_nhtfrq(1): 45 minutes is no whole number of steps"},
           {"restart_option: nseconds\nrestart_n: 100", "restart_n: 100 seconds"},
           {"hist_dov2xy: F\nhist_type1d_pertape: TOPO", "no topounit level"},
           {"hist_fincl2: [TSA, 'TSA:X', TSA_max]", "two variables named TSA_max"},
       }) {
    resolve(text);
    EXPECT_THAT(findings.errors(), ElementsAre(HasSubstr(message)));
  }
}

TEST_F(Tapes, SettingsAloneMakeNoTape) {
  EXPECT_EQ(resolve("hist_ndens: [1, 1, 1]").size(), 1U);
  EXPECT_THAT(findings.warnings(),
              ElementsAre(HasSubstr("hist_ndens has no effect on tapes without fields: 2, 3")));
}

}  // namespace
}  // namespace landio
