#include "tests/config/support.hpp"

namespace landio {
namespace {

using Unit = Period::Unit;

TEST(Settings, AnEmptyFileGivesOneMonthlyTape) {
  for (const char* text : {"", "# nothing\n", "---\n", "{}"}) {
    const Settings settings = settings_of(text);
    ASSERT_EQ(settings.tapes.size(), 1U);
    EXPECT_EQ(settings.tapes.at(1).period, (Period{Unit::months, 1}));
    EXPECT_EQ(settings.tapes.at(1).records_per_file, 1);
  }
}

TEST(Settings, EachRunKeyReachesItsMember) {
  const Settings s = settings_of(R"(
caseid: spin up é
component: clm2
inst_suffix: _0001
output_dir: out/a
start_type: Branch
nrevsn: old/r
brnch_retain_casename: true
overwrite: true
domain_decomp_type: simple
clump_pproc: 2
restart_option: ndays
restart_n: 3
rpntdir: pointers
rpntfil: rp
restart_keep: 4
restart_verify: false
pio_numiotasks: 5
pio_stride: 6
pio_netcdf_format: 64bit_offset
pio_buffer_size_limit: 4096
pio_hints: {striping_factor: 8}
pio_async: true
pio_error_timeout: 7
hist_all_fields: true
hist_fields_list_file: true
hist_time_stamp: end
hist_nonfinite: abort
)");
  EXPECT_EQ(
      joined({s.caseid, s.component, s.inst_suffix, s.output_dir, s.nrevsn, s.rpntdir, s.rpntfil},
             "|"),
      "spin up é|clm2|_0001|out/a|old/r.nc|pointers|rp");
  EXPECT_EQ(s.start_type, StartType::branch);
  EXPECT_EQ(s.decomposition, Decomposition::block);
  EXPECT_EQ(s.format, FileFormat::cdf2);
  EXPECT_EQ(s.restart.period, (Period{Unit::seconds, 259200}));
  EXPECT_THAT((std::vector<std::optional<std::int64_t>>{
                  s.clump_pproc, s.restart_keep, s.pio_numiotasks, s.pio_stride,
                  s.pio_buffer_size_limit, s.pio_error_timeout}),
              ElementsAre(2, 4, 5, 6, 4096, 7));
  EXPECT_EQ(s.pio_hints.at("striping_factor"), "8");
  EXPECT_TRUE(s.brnch_retain_casename && s.overwrite && !s.restart_verify && s.pio_async &&
              s.hist_all_fields && s.hist_fields_list_file && s.stamp_at_end &&
              s.abort_on_nonfinite);
  EXPECT_EQ(place_of(s.places, "component"), "land.yaml:3");
}

TEST(Settings, EachTapeKeyReachesItsMember) {
  const Settings s = settings_of(R"(
hist_ndens: [2, 1]
hist_dov2xy(2): false
hist_type1d_pertape: ['', cols]
hist_avgflag_pertape: [null, x]
hist_sites: [null, towers.csv]
hist_region: {lat: [-10, 1.5d1], lon: [170, -170]}
hist_deflate: [0, 5]
hist_keepbits(2): 30
)");
  const TapeSettings& second = s.tapes.at(2);
  EXPECT_TRUE(second.double_precision && !second.gridded);
  EXPECT_EQ(second.vector_level, Level::column);
  EXPECT_EQ(second.reduction, Reduction{Reduction::Kind::maximum});
  EXPECT_EQ(second.sites, "towers.csv");
  EXPECT_EQ(second.deflate, 5);
  EXPECT_EQ(format_word(second.keepbits), "30");
  const Region box = s.tapes.at(1).region.value_or(Region{});
  EXPECT_THAT((std::vector{box.south, box.north, box.west, box.east}),
              ElementsAre(-10, 15, 170, -170));
}

TEST(Settings, AnElementWinsOverAListAndLaterTapesAreDaily) {
  for (const char* text : {"hist_mfilt(2): 9\nhist_mfilt: [4, 5]\nhist_fincl12: A",
                           "hist_mfilt: 4\nHIST_MFILT( 2 ): 9\nhist_fincl12: [A]",
                           "hist_mfilt(1): 4\nhist_mfilt: 7\nhist_mfilt(2): 9\nhist_fincl12: A"}) {
    const auto tapes = settings_of(text).tapes;
    EXPECT_EQ(tapes.at(1).records_per_file, 4);
    EXPECT_EQ(tapes.at(2).records_per_file, 9);
    EXPECT_EQ(tapes.at(12).records_per_file, 30);
    EXPECT_EQ(tapes.at(12).period, (Period{Unit::seconds, 86400}));
  }
}

TEST(Settings, FrequenciesAreCodesOrWords) {
  std::vector<std::string> periods;
  for (const auto& [number, tape] :
       settings_of("hist_nhtfrq: [0, 48, -3, 3 hours, 1 Day, 2months, 1 year, 90 minutes]").tapes) {
    periods.push_back(format_word(tape.period));
  }
  EXPECT_THAT(periods, ElementsAre("1 month", "48 steps", "3 hours", "3 hours", "1 day", "2 months",
                                   "1 year", "90 minutes"));
}

TEST(Settings, TwoDatesAreOneTapesSpanAndListsOfThemAreEachTapes) {
  const auto spans = [](const char* text) {
    std::vector<std::string> words;
    for (const auto& tape : settings_of(text).tapes)
      words.push_back(format_word(tape.second.dates));
    return words;
  };
  EXPECT_THAT(spans("hist_dates: [null, 2011-01-01]"), ElementsAre("[null, 2011-01-01-00000]"));
  EXPECT_THAT(spans("hist_dates: [null, [1-2-30-60, null]]"),
              ElementsAre("none", "[0001-02-30-00060, null]"));
}

TEST(Settings, AllMistakesComeInOnePass) {
  EXPECT_THAT(
      errors_of(
          "hist_nhtfreq: 0\ncaseid: a\nCASEID: b\nnsegspc: many\nhist_finlc3: A\nhist_mfilt2: 1"),
      AllOf(
          HasSubstr("5 problems"),
          HasSubstr("land.yaml:1: hist_nhtfreq: unknown key; the nearest valid one is hist_nhtfrq"),
          HasSubstr("land.yaml:3: CASEID: repeated key, first set on line 2"),
          HasSubstr("land.yaml:4: nsegspc: expected a whole"), HasSubstr("is hist_fincl3"),
          HasSubstr("is hist_mfilt(2)")));
}

TEST(Settings, BadValuesAreRefusedByName) {
  for (const auto& [text, message] : Refusals{
           {"start_type: branch", "needs nrevsn"},
           {"nrevsn: a.nc", "only a branch"},
           {"restart_option: ndays", "needs restart_n"},
           {"restart_option: date", "does not restart at a date"},
           {"use_init_interp: true", "needs finidat"},
           {"finidat_interp_source: a.nc\nfinidat: b.nc", "keep one"},
           {"domain_decomp_type: graph_partitioning", "does not do graph_partitioning"},
           {"caseid: ../up", "without '/'"},
           {"caseid: ''", "expected a name"},
           {"rpntfil: a/b", "without '/'"},
           {"restart_n: 6", "add restart_option"},
           {"output_dir: ~/out", "write '~/out' out"},
           {"output_dir: $SCRATCH/out", "'$' variables"},
           {"rpntdir: run/${CASE}", "'$' variables"},
           {"finidat_interp_dest: ~me/start.nc", "neither '~'"},
           {"output_dir: 'run:12'", "without ':'"},
           {"caseid(2): a", "whole run"},
           {"hist_mfilt(0): 1", "numbered from 1"},
           {"hist_fincl: [A]", "as in hist_fincl1"},
           {"hist_mfilt: 99999999999999999999", "from 1 to 1000000000"},
           {"hist_nhtfrq: -9223372036854775808", "count up to"},
           {"hist_nhtfrq: 0 days", "count up to"},
           {"hist_mfilt: 3 steps", "words such as '1 day'"},
           {"hist_diurnal: 3", "a part of a day"},
           {"hist_dates: 2001-01-01", "two dates"},
           {"hist_dates: [2001-04-31, null]", "a date such as"},
           {"hist_dates: [2001-01-01x, null]", "a date such as"},
           {"hist_dates: [2001-01-01, 2001-01-01]", "earlier date first"},
           {"hist_keepbits: {A: 1, A: 2}", "each name once"},
           {"hist_keepbits: {'A:X': 1}", "without a flag"},
           {"hist_keepbits: {A: 0}", "from 1 to 52"},
           {"hist_ndens: 4", "1 (double) or 2 (float)"},
           {"hist_fincl1: ['TSA:Q']", "a flag A, I"},
           {"hist_fexcl1: ['TSA:X']", "without a flag"},
           {"hist_region: {lat: [60, 30]}", "write [30, 60]"},
           {"hist_region: {lat: [0, 91]}", "from -90 to 90"},
           {"hist_region: {lat: [0, 1]}\nhist_sites: a.csv", "a tape of its own"},
           {"pio_hints: {a: 1, a: 2}", "each hint once"},
           {"pio_hints: {a: ''}", "1 to 255 bytes"},
       }) {
    EXPECT_THAT(errors_of(text), HasSubstr(message)) << text;
  }
}

TEST(Settings, IdleKeysDrawAWarning) {
  for (const auto& [text, key] : Refusals{
           {"start_type: continue\nfinidat: a.nc", "finidat"},
           {"brnch_retain_casename: true", "brnch_retain_casename"},
           {"restart_option: yearly\nrestart_n: 2", "restart_n"},
           {"domain_decomp_type: block\nnsegspc: 3", "nsegspc"},
           {"hist_type1d_pertape: PFTS", "hist_type1d_pertape"},
           {"hist_keepbits: 23", "hist_keepbits"},
           {"hist_all_fields: true\nhist_empty_htapes: true", "hist_all_fields"},
       }) {
    Findings findings;
    read_settings(text, "land.yaml", "", findings);
    EXPECT_THAT(findings.errors(), IsEmpty());
    EXPECT_THAT(findings.warnings(), ElementsAre(HasSubstr(key + " has no effect")));
  }
}

TEST(Settings, AGroupIsReadAloneFromALargerFile) {
  const std::string text = "ocean: {<<: {a: !!int 1}, b: null}\nland:\n  caseid: mine\n";
  EXPECT_EQ(settings_of(text, "land").caseid, "mine");
  EXPECT_THAT(errors_of(text, "lnd"), HasSubstr("the nearest is land"));
  EXPECT_THAT(errors_of(text + "land: {}", "land"), HasSubstr("repeated"));
}

}  // namespace
}  // namespace landio
