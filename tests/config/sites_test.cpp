#include "config/sites.hpp"

#include "tests/config/support.hpp"

namespace landio {
namespace {

TEST(Sites, SpreadsheetsFormsAllGiveTheSameSites) {
  for (const char* text : {
           "name,lat,lon\n\"Santarém, km 67\",-2.5,-54.75\nOslo,60,10.5\n",
           "\xEF\xBB\xBFName;Lat;Lon\r\nSantarém, km 67;-2,5;-54,75\r\n;;\r\nOslo;60;10,5",
           "sep=;\rFlux towers;;\r\rLongitude (°E);Site;Latitude [deg N];\r-54,75;Santarém, km "
           "67;\u22122,5;\r10.5;Oslo;6e1;",
           "SiteCode;SiteLatitude;SiteLongitude\nSantarém, km 67;-2.5;-54.75\nOslo;60;10.5",
           "id\tname\tlat\tlon\tnote\n1\tSantarém,\u00A0km 67\t-2.5\t-54.75\t\"a \"\"b\"\"\nc\"\n "
           "\n2\tOslo\t60\t10.5",
           "\"name\", \"lat\", \"lon\"\n\"Santarém, km 67\", \"-2,5\", \"-54,75\"\n Oslo , +60, "
           "10.5,",
       }) {
    const auto sites = parse_sites(text, "s.csv");
    ASSERT_EQ(sites.size(), 2U) << text;
    EXPECT_EQ(sites[0].name + "|" + sites[1].name, "Santarém, km 67|Oslo");
    EXPECT_THAT((std::vector{sites[0].lat, sites[0].lon, sites[1].lat, sites[1].lon}),
                ElementsAre(-2.5, -54.75, 60, 10.5));
  }
}

TEST(Sites, DoubtfulTablesAreRefused) {
  const std::string header = "name,lat,lon\n";
  for (const auto& [text, message] : Refusals{
           {"", "no header row"},
           {"a,1,2\n", "no header row"},
           {"name,lat,lon (W)\na,1,2", "no header row"},
           {"Towers\nTower;Y;X\na;1;2", "columns are 'Tower', 'Y', 'X'; title three of them name"},
           {"name,lat,lon,lat\na,1,2,3", "two columns are titled lat"},
           {header, "lists no site"},
           {header + "a,1,5,2,5", "s.csv:2: the row has 5 values but the header 3"},
           {header + "\"a\nb\",1,2\nc,91,2", "s.csv:4: lat is '91'"},
           {header + "a,1", "lon is ''"},
           {header + "a,NaN,2", "lat is 'NaN'"},
           {header + "a,4d1,2", "lat is '4d1'"},
           {header + ",1,2", "has no name"},
           {header + "caf\xE9,1,2", "CSV UTF-8"},
           {header + "a,1,2\na,3,4", "on line 2 too"},
           {header + "a,1,2\nTotal,1,2", "totals"},
           {header + "\"a,1,2\nb,3,4", "s.csv:2: a double quote is never closed"},
           {header + "a 5\",1,2\nb 6\",3,4", "s.csv:2: a double quote is never closed"},
       }) {
    const std::string& table = text;
    EXPECT_THAT(refusal_of([&] { parse_sites(table, "s.csv"); }), HasSubstr(message)) << text;
  }
}

}  // namespace
}  // namespace landio
