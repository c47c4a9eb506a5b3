#include "config/namelist/convert_namelist.hpp"
#include "tests/config/support.hpp"

namespace landio {
namespace {

std::string converted(const std::string& text, Findings& findings) {
  std::string yaml = convert_namelist(text, "nl", findings);
  findings.raise(ErrorKind::config);
  return yaml;
}

TEST(Namelist, BecomesYaml) {
  for (const auto& [text, yaml] : std::vector<std::pair<std::string, std::string>>{
           {"\xEF\xBB\xBFHIST_MFILT = 2*010, 1d3 ! two\r\n", "hist_mfilt: [10, 10, 1000]\n"},
           {"text\n&elm_inparm nsegspc=3/ text\n$b overwrite=T $end",
            "nsegspc: 3\noverwrite: true\n"},
           {"caseid = 'it''s \"a\"\n b!'", "caseid: \"it's \\\"a\\\" b!\"\n"},
           {"caseid = 007", "caseid: \"007\"\n"},
           {"hist_mfilt = 1,,3, 2*, 6", "hist_mfilt: [1]\nhist_mfilt(3): 3\nhist_mfilt(6): 6\n"},
           {"hist_mfilt(2) = 9\nhist_mfilt = 1,2,3\nhist_mfilt = 4", "hist_mfilt: [4, 9]\n"},
           {"hist_fincl2 += 'A', &\n'B'\nhist_fincl2+=C", "hist_fincl2: [\"A\", \"B\", \"C\"]\n"},
           {"hist_fincl2 = 'A'\nhist_fincl2 = ' '\nnsegspc = 1\n/", "nsegspc: 1\n"},
           {"compname = 'clm2'\nnrevsn = 'a.nc'",
            "component: \"clm2\"\nnrevsn: \"a.nc\"\nstart_type: branch\n"},
           {"nrevsn = ' '", "nrevsn: \"\"\n"},
           {"hist_nhtfrq = '3 hours'", "hist_nhtfrq: [\"3 hours\"]\n"},
           {"use_init_interp = T\nfinidat = 'a.nc'", "use_init_interp: true\nfinidat: \"a.nc\"\n"},
       }) {
    Findings findings;
    EXPECT_EQ(converted(text, findings), yaml);
    EXPECT_THAT(findings.warnings(), IsEmpty()) << text;
  }
}

TEST(Namelist, WhatIsLeftOutIsListed) {
  Findings findings;
  EXPECT_EQ(converted("&a z = (1.0, 2.0), grid(1,2)%name = 'x/y', big = 2000000000*0\n"
                      "pio_stride = -99, hist_fincl1 = 'A', ' ', 'B' /\n"
                      "nsegspc = 3",
                      findings),
            "hist_fincl1: [\"A\"]\n");
  EXPECT_THAT(
      findings.warnings(),
      ElementsAre(HasSubstr("nl:3: nsegspc is left out"), HasSubstr("(3): z, grid%name, big"),
                  HasSubstr("pio_stride is left out"), HasSubstr("'B' is left out")));
}

TEST(Namelist, ASlipInAKeyIsAnError) {
  Findings findings;
  convert_namelist("findat = 'a.nc'\nhist_nhtfreq = 1", "nl", findings);
  EXPECT_THAT(findings.errors(), ElementsAre(AllOf(HasSubstr("nl:1"), HasSubstr("mean finidat?")),
                                             HasSubstr("mean hist_nhtfrq?")));
}

TEST(Namelist, MistakesAreNamedWithTheirLines) {
  for (const auto& [text, message] : Refusals{
           {"\ncaseid = 'a\nfinidat = 'b'", "nl:2: a quote is never closed"},
           {"finidat = /data/a.nc\nnsegspc = 3", "put paths in quotes"},
           {"&a finidat = data/a.nc /", "put paths in quotes"},
           {"&a nsegspc = 3", "no closing '/'"},
           {"&a nsegspc = 3\n&b /", "inside another"},
           {"nsegspc: 3", "expected 'name = value'"},
           {"other = 1\nnsegspc 3", "put '=' after it"},
           {"nsegspc = 3, 4", "one value too many"},
           {"hist_mfilt(1:2) = 3*1", "one value too many"},
           {"hist_mfilt(0) = 1", "no valid subscript"},
           {"hist_mfilt(1,2) = 1", "no valid subscript"},
           {"hist_mfilt(2) += 1", "remove the subscript"},
           {"hist_mfilt = 0*1", "repeat count"},
           {"hist_mfilt = 2000000000*1", "one value too many"},
           {"hist_fincl1 = 60000*'A'\nhist_fincl2 = 60000*'A'", "limit of 100000 values"},
           {"\n\nhist_mfilt = 1.5", "nl:3: hist_mfilt: expected a whole"},
           {"caseid = \u2018a\u2019", "typographic quote"},
           {"nsegspc\u00A0= 3", "no-break space"},
           {std::string("n\0s\0", 4), "save it as UTF-8"},
           {"use_init_interp = .true.", "use_init_interp: it needs finidat"},
       }) {
    Findings findings;
    const std::string& namelist = text;
    EXPECT_THAT(refusal_of([&] { converted(namelist, findings); }), HasSubstr(message)) << text;
  }
}

}  // namespace
}  // namespace landio
