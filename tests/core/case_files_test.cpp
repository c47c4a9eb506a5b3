#include "model/case_files.hpp"

#include <gtest/gtest.h>

#include "tests/support/scratch.hpp"

namespace landio::test {
namespace {

Settings case_named(const std::string& name, const std::string& folder) {
  Settings settings;
  settings.caseid = name;
  settings.output_dir = folder;
  return settings;
}

TEST(CaseFiles, HaveElmsNames) {
  Settings settings = case_named("spinup", "out");
  settings.inst_suffix = "_0002";
  const CaseFiles files(settings);
  const Date date{1850, 3, 4, 1800};
  EXPECT_EQ(files.restart(date), "out/spinup.elm_0002.r.1850-03-04-01800.nc");
  EXPECT_EQ(files.history_restart({1}, date), "out/spinup.elm_0002.rh0.1850-03-04-01800.nc");
  EXPECT_EQ(files.pointer(), "out/rpointer.lnd_0002");
}

TEST(CaseFiles, OnlyOneMonthPerFileIsNamedForTheMonthJustFinished) {
  const CaseFiles files(case_named("c", "."));
  TapeSettings tape;
  EXPECT_EQ(files.history({1}, tape, {2001, 1, 1}), "c.elm.h0.2000-12.nc");
  tape.records_per_file = 12;
  EXPECT_EQ(files.history({1}, tape, {2001, 1, 1}), "c.elm.h0.2001-01-01-00000.nc");
  tape.records_per_file = 1;
  tape.period = {Period::Unit::seconds, 86400};
  EXPECT_EQ(files.history({12}, tape, {1, 1, 2}), "c.elm.h11.0001-01-02-00000.nc");
}

TEST(CaseFiles, ASplitTapesNamesGiveTheirFieldBack) {
  const Scratch scratch;
  const CaseFiles files(case_named("c", scratch.path()));
  for (const char* field : {"TSA", "2000-01", "a.nc.b"}) {
    write_file(files.history({2}, {}, {2001, 1, 1}, field), "");
  }
  std::vector<std::string> fields;
  for (const CaseFile& file : files.list()) {
    EXPECT_EQ(file.date, (Date{2001, 1, 1}));
    fields.push_back(file.field);
  }
  EXPECT_EQ(fields, (std::vector<std::string>{"2000-01", "TSA", "a.nc.b"}));
}

TEST(CaseFiles, ListOnlyThisCaseOldestFirst) {
  const Scratch scratch;
  for (const char* name :
       {"a+b.elm.r.10000-01-01-00000.nc", "a+b.elm.h0.2000-01.nc",
        "a+b.elm.rh1.2000-01-15-00000.nc.tmp", "aab.elm.r.2000-01-01-00000.nc",
        "a+b.elm_0001.r.2000-01-01-00000.nc", "xa+b.elm.h0.2000-01.nc", "a+b.elm.h0.2000-01.nc.bak",
        "a+b.elm.h0.mean.nc", "a+b.cam.r.2000-01-01-00000.nc"}) {
    write_file(scratch / name, "");
  }
  const auto files = CaseFiles(case_named("a+b", scratch.path())).list();
  ASSERT_EQ(files.size(), 3U);
  EXPECT_EQ(files[0].kind, CaseFile::Kind::history_restart);
  EXPECT_EQ(files[0].tape.number, 2);
  EXPECT_TRUE(files[0].temporary);
  EXPECT_EQ(files[1].kind, CaseFile::Kind::history);
  EXPECT_EQ(files[1].date, (Date{2000, 2, 1}));
  EXPECT_EQ(files[2].kind, CaseFile::Kind::restart);
  EXPECT_EQ(files[2].date, (Date{10000, 1, 1}));
}

}  // namespace
}  // namespace landio::test
