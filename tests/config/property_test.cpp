#include <fmt/format.h>

#include <random>

#include "config/namelist/convert_namelist.hpp"
#include "tests/config/reader_promises.hpp"
#include "tests/config/support.hpp"

namespace landio {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  std::size_t below(std::size_t count) { return engine_() % count; }
  std::string one_of(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
};

TEST(Property, AnySpellingInEitherLanguageGivesTheSameValues) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    std::vector<std::int64_t> counts(1 + dice.below(12));
    const std::string line_end = dice.one_of({"\n", "\r\n", "\r"});
    std::string namelist =
        dice.one_of({"hist_mfilt=", " HIST_MFILT = ", "Hist_Mfilt +=" + line_end});
    std::vector<std::string> spelt;
    for (std::int64_t& count : counts) {
      count = 1 + static_cast<std::int64_t>(dice.below(500));
      spelt.push_back(dice.one_of({"", "0", "+"}) + std::to_string(count) +
                      dice.one_of({"", ".0", "d0"}));
      namelist +=
          dice.one_of({"", "1*"}) + spelt.back() +
          dice.one_of({",", " ", " , ", ", ! it's = 3" + line_end, line_end + "hist_mfilt += "});
    }
    if (dice.below(2) == 0) namelist = fmt::format("&elm{0}{1}{0}/", line_end, namelist);
    Findings findings;
    for (const std::string& yaml :
         {convert_namelist(namelist, "nl", findings),
          fmt::format("HIST_mfilt: [{}]", joined(spelt, ", ")),
          fmt::format("hist_mfilt:{}- {}", line_end, joined(spelt, line_end + "- "))}) {
      std::vector<std::int64_t> read;
      for (const auto& [number, tape] : settings_of(yaml).tapes)
        read.push_back(tape.records_per_file);
      ASSERT_EQ(read, counts) << "seed " << seed << "\n" << namelist;
    }
  }
}

TEST(Property, DamagedTextIsRefusedOrReadSoundly) {
  const std::vector<std::string> samples{
      "caseid: a\nhist_nhtfrq: [0, 3 hours]\nhist_fincl2: &f [TSA, \"T*:X\"]\nhist_fexcl1: *f\n"
      "hist_region(2): {lat: [1, 2]}\nrestart_option: ndays\nrestart_n: 2\n",
      "&elm caseid = 'it''s', hist_mfilt(2:4) = 2*3, , hist_dov2xy = T, .false.\n"
      "hist_fincl1 += 'A', \"B:X\" ! note\n finidat(1:3) = 'abc' x%y(1,2) = (1,2) /\n",
      "where(T > 1e-3, sum(W[1:2] * 2) ^ -b[1], min(integral(W, 0, 1), daily_max('T'), V))",
      "title\nname;lat;lon\n\"a;\"\"b\";1,5;2\nc;3;4\n"};
  const std::vector<std::string> marks{"'", "\"", ",",  "\n",   ":",  "*",   "&", "/",
                                       "(", ")",  "[",  "{",    "!",  "=",   "-", "9999999999",
                                       " ", "\t", "\r", "\xC2", "\\", {'\0'}};
  for (unsigned seed = 0; seed < 5000; ++seed) {
    Dice dice(seed);
    std::string text = dice.one_of(samples);
    for (std::size_t edits = dice.below(4); edits > 0; --edits) {
      const std::size_t at = dice.below(text.size());
      const std::size_t length = dice.below(3);
      text.replace(at, length, dice.one_of(marks));
    }
    ASSERT_NO_THROW(check_reader_promises(text)) << "seed " << seed << "\n" << text;
  }
}

}  // namespace
}  // namespace landio
