#include "world.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace demo {
namespace {

constexpr int map_rows = 45;
constexpr int map_columns = 90;
constexpr double map_spacing = 4;
constexpr double earth_radius_km = 6371.22;

// Land height in steps of 500 m, from the north and from 180 degrees west. Coarsened from the
// `topo` operator of CDO, the Climate Data Operators of the Max Planck Institute for Meteorology.
constexpr std::array<std::string_view, map_rows> relief{
    "                                                                                          ",
    "                                                                                          ",
    "                     11112211223344433211                                                 ",
    "                      011     3455655531                            00001                 ",
    "              00000 00 0111    23566642                   0   0 0000000000000   00        ",
    "1   111111100111100000000 011   24554            111000  000000000012111110012111100001111",
    "    0011222222111110000    11   253     1      1110000000000000000011111110011122211111100",
    "    0011 322221111110     00                  110  000000001000000001111111111122111 1    ",
    "            22221111000   1111                  0 00000000010000000111112222221     11    ",
    "             233211111100011111             0 00000000000001101101232422222111210         ",
    "              223221111111110               0012111100000 0001111124343332111101          ",
    "              23443211100111                11211111   22 000012343233332221111           ",
    "              2344521100110                12     1122343  001464223453332101             ",
    "               23442110110                 11211      113322235787998863210    1          ",
    "                133210000                  221011 0   210332242179999972200               ",
    "                 1320   0                 111111110001221 22220113564652101               ",
    "                  341                    1111122111111121001  011100123211                ",
    "                   33 0                  0111111121111 2110    111  1221                  ",
    "                     111                 00111111112112 22     11    101                  ",
    "                       1                 011111111111141        1      0                  ",
    "                          1110            110001111112421                                 ",
    "                          201100               1111122210             0  11               ",
    "                         20000000              111112320              0 01                ",
    "                         2000000000             1111332                        22         ",
    "                         41000011111            1222221                         02        ",
    "                          4200111111            2323221                       0           ",
    "                           72111111             2222211 1                   100 0         ",
    "                           67101121             232221  2                  0111001        ",
    "                           5600111               32220  1                0111110010       ",
    "                           530011                2233                     111110001       ",
    "                           41000                 122                      110 00001       ",
    "                           3100                                                 011       ",
    "                           21                                                             ",
    "                           21                                                          1  ",
    "                          11                                                              ",
    "                           0                                                              ",
    "                                                                                          ",
    "                                                                                          ",
    "                                                                                          ",
    "                            2                           333432   33444443333334432        ",
    "                           132            233444444444555665422356666666666666655444433   ",
    "         2334333222222322122          22334556667777777777665555667777776666666555544     ",
    "       1111223333444444321       1  1122334455556666777777777788888877777666665555443     ",
    "      01111122333444444332222223323334444455555555566667777777777777777666666665555544434 ",
    "666556555555555555555555555555555555555555555555556666666666666666666666666666666666666666",
};

char relief_at(int row_from_south, int column) {
  return relief.at(map_rows - 1 - row_from_south).at(column);
}

// Each neighbour that is ocean takes a bite.
double land_fraction_at(int row, int column) {
  const std::array neighbours{relief_at(std::max(row - 1, 0), column),
                              relief_at(std::min(row + 1, map_rows - 1), column),
                              relief_at(row, (column + 1) % map_columns),
                              relief_at(row, (column + map_columns - 1) % map_columns)};
  return 1 - 0.0625 * static_cast<double>(std::ranges::count(neighbours, ' '));
}

}  // namespace

landio::Domain built_in_domain(const landio::Recorder& io) {
  landio::Domain domain;
  for (int row = 0; row < map_rows; ++row) domain.lat.push_back(-90 + (row + 0.5) * map_spacing);
  for (int column = 0; column < map_columns; ++column) {
    domain.lon.push_back(-180 + (column + 0.5) * map_spacing);
  }
  std::vector<int> land;
  for (int id = 0; id < map_rows * map_columns; ++id) {
    if (relief_at(id / map_columns, id % map_columns) != ' ') land.push_back(id);
  }
  for (const std::int64_t cell : io.deal_cells(std::ssize(land))) {
    const int id = land[cell];
    const double lat = domain.lat[id / map_columns];
    const double band = 2 * std::cos(radians(lat)) * std::sin(radians(map_spacing / 2));
    domain.ids.push_back(id);
    domain.cell_lat.push_back(lat);
    domain.cell_lon.push_back(domain.lon[id % map_columns]);
    domain.area.push_back(earth_radius_km * earth_radius_km * radians(map_spacing) * band);
    domain.frac.push_back(land_fraction_at(id / map_columns, id % map_columns));
  }
  domain.has_area = true;
  domain.has_frac = true;
  return domain;
}

double elevation_at(double lat, double lon) {
  const auto box = [](double degrees, int boxes) {
    return std::clamp(static_cast<int>(degrees / map_spacing), 0, boxes - 1);
  };
  const char height =
      relief_at(box(lat + 90, map_rows), box(std::remainder(lon, 360) + 180, map_columns));
  return height == ' ' ? 0 : 500.0 * (height - '0');
}

}  // namespace demo
