// What a host says of its types and its land, as the catalogue file shows it.
#include <cmath>
#include <numeric>

#include "config/catalogue/catalogue_file.hpp"
#include "tests/recorder/job.hpp"

namespace landio::test {
namespace {

using TypeNames = std::map<std::int32_t, std::string>;

// Rank 0 is empty, and gives no optional array. Each other rank has a cell with inactive pfts.
struct TypedHost {
  TypedHost(MPI_Comm comm, const Scratch& scratch, std::vector<int> own_codes)
      : rank(rank_in(comm)),
        ids(rank > 0 ? 1 : 0, rank),
        codes(rank > 0 ? std::move(own_codes) : std::vector<int>()),
        parent(codes.size()),
        weight(codes.size()),
        landfrac(ids.size(), 0.5),
        io(quiet_recorder(comm, scratch.path(), "hist_fields_list_file: true\noverwrite: true\n")) {
  }

  void describe(bool type_changes = false) {
    const Values lat{0};
    const Values lon{0, 1, 2, 3};
    io.set_grid({.lat = lat,
                 .lon = lon,
                 .ids = ids,
                 .landfrac = landfrac.empty() ? Array() : Array(landfrac)});
    Subgrid pfts{.parent = parent, .weight = weight, .active = parent};
    if (type_changes) pfts.changing_type = codes;
    if (!type_changes && rank > 0) pfts.type = codes;
    io.add_level(Level::pft, pfts);
  }

  int rank;
  std::vector<int> ids, codes, parent;
  Values weight, landfrac;
  Recorder io;
};

Catalogue catalogue_in(const Scratch& scratch) {
  return read_catalogue(scratch / "case.elm.fields.yaml");
}

TEST(Types, AreThoseOfAllRanksAndNamedOnesIfTheyMayChange) {
  for (const bool changes : {false, true}) {
    const Scratch scratch;
    on_ranks(4, [&](MPI_Comm comm) {
      TypedHost host(comm, scratch, {10 * rank_in(comm), missing_int, 10, 7});
      host.describe(changes);
      if (host.rank > 0) host.codes.back() = 8;
      for (int twice = 0; twice < 2; ++twice) host.io.name_type(Level::pft, 20, "épicéa: \"old\"");
      host.io.name_type(Level::pft, 99, "to come");
      host.io.start();
    });
    on_root([&] {
      TypeNames expected{{missing_int, ""}, {10, ""}, {20, "épicéa: \"old\""}, {30, ""}};
      expected.merge(changes ? TypeNames{{8, ""}, {99, "to come"}} : TypeNames{{7, ""}});
      EXPECT_EQ(catalogue_in(scratch).types[Level::pft], expected);
      EXPECT_TRUE(catalogue_in(scratch).has_landfrac);
    });
  }
}

TEST(Types, AreNotListedIfTheyAreIds) {
  for (const auto& [per_rank, listed] : {std::pair{500, 1000}, {501, 0}, {50'000, 0}}) {
    const Scratch scratch;
    std::vector<int> codes(per_rank);
    on_ranks(3, [&](MPI_Comm comm) {
      std::iota(codes.rbegin(), codes.rend(), 500 * rank_in(comm));
      TypedHost host(comm, scratch, codes);
      host.landfrac.clear();
      host.describe();
      host.io.start();
    });
    const int expected = listed;
    on_root([&] {
      EXPECT_EQ(std::ssize(catalogue_in(scratch).types[Level::pft]), expected);
      EXPECT_FALSE(catalogue_in(scratch).has_landfrac);
    });
  }
}

TEST(Types, MistakesInNamesAndLandFractionsAreRefusedOnAllRanks) {
  const Scratch scratch;
  on_ranks(3, [&](MPI_Comm comm) {
    const auto expect_refusal = [&](const char* word, const std::function<void(TypedHost&)>& spoil,
                                    int first_rank = 2) {
      TypedHost host(comm, scratch, {1});
      host.io.name_type(Level::pft, 1, "oak");
      if (host.rank >= first_rank) spoil(host);
      host.describe();
      EXPECT_TRUE(throws([&] { host.io.start(); }, ErrorKind::usage, {word}));
    };
    expect_refusal("landfrac holds 50", [](TypedHost& h) { h.landfrac = {50}; });
    expect_refusal("landfrac holds -0.5", [](TypedHost& h) { h.landfrac = {-0.5}; });
    expect_refusal("landfrac holds nan", [](TypedHost& h) { h.landfrac = {std::nan("")}; });
    expect_refusal("landfrac has 2 points", [](TypedHost& h) { h.landfrac = {1, 1}; });
    expect_refusal("level's landfrac; give it on all", [](TypedHost& h) { h.landfrac = {}; });
    const auto naming = [](Level level, int code, const std::string& name) {
      return [=](TypedHost& host) { host.io.name_type(level, code, name); };
    };
    expect_refusal("both 'oak' and 'ash'", naming(Level::pft, 1, "ash"));
    expect_refusal("pft type 2 named 'ash'", naming(Level::pft, 2, "ash"));
    expect_refusal("256 bytes", naming(Level::pft, 2, std::string(257, 'a')));
    expect_refusal("name_type takes", naming(Level::global, 2, "ash"));
    expect_refusal("no column has one", naming(Level::column, 2, "lake"), 0);
  });
}

}  // namespace
}  // namespace landio::test
