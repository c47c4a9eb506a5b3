// Lets the Python tests call the serial file code and read_domain, and judge them with their own
// reader.
#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "decomp/layout.hpp"
#include "pio_bridge/compress/compress_files.hpp"
#include "pio_bridge/serial/domain_file.hpp"
#include "pio_bridge/serial/rewrite.hpp"
#include "recorder/read_domain.hpp"

namespace {

using Words = std::vector<std::string>;

template <class T>
std::string json_list(const std::vector<T>& values) {
  std::string text;
  for (const T value : values) text += fmt::format("{}{}", text.empty() ? "" : ",", value);
  return "[" + text + "]";
}

// domain PATH
void print_domain(const Words& words) {
  const landio::DomainFile file(words.at(1));
  std::string cells;
  std::vector<double> mesh;
  for (std::int64_t block = 0; block < file.blocks(); ++block) {
    if (file.corners() > 0) std::ranges::copy(file.mesh_in(block), std::back_inserter(mesh));
    for (const auto& cell : file.land_in(block)) {
      cells += fmt::format("{}[{},{},{},{},{}]", cells.empty() ? "" : ",", cell.id, cell.lat,
                           cell.lon, cell.area, cell.frac);
    }
  }
  fmt::print(R"({{"points":{},"land":{},"has_area":{},"lat":{},"lon":{},"cells":[{}],"mesh":{}}})",
             file.points(), file.land_cells(), file.has_area(), json_list(file.lat_axis()),
             json_list(file.lon_axis()), cells, json_list(mesh));
}

// Rank 0 stays empty if it is not alone, and the others hold their cells backwards.
std::string dealt_domain(const landio::Communicator& comm, const std::string& path) {
  std::vector<std::int64_t> owned;
  const auto domain = landio::read_domain(comm, path, [&](std::int64_t cells) {
    const int idle = comm.size() > 1 ? 1 : 0;
    if (comm.rank() < idle) return owned;
    const auto dealt =
        landio::round_robin_cells(cells, {comm.size() - idle}, 3, comm.rank() - idle);
    owned.assign(dealt.rbegin(), dealt.rend());
    return owned;
  });
  return fmt::format(
      R"({{"owned":{},"unstructured_size":{},"lat":{},"lon":{},"ids":{},"area":{},"frac":{},)"
      R"("cell_lat":{},"cell_lon":{},"grid_has_area":{}}})",
      json_list(owned), domain.grid().unstructured_size, json_list(domain.lat),
      json_list(domain.lon), json_list(domain.ids), json_list(domain.area), json_list(domain.frac),
      json_list(domain.cell_lat), json_list(domain.cell_lon), domain.grid().area.given());
}

// deal PATH...: each rank writes its share, or its error, to PATH.<rank>.
void deal_domains(const Words& words) {
  MPI_Init(nullptr, nullptr);
  const landio::Communicator comm(MPI_COMM_WORLD);
  for (std::size_t w = 1; w < words.size(); ++w) {
    std::ofstream out(fmt::format("{}.{}", words[w], comm.rank()));
    if (const auto error = landio::attempt([&] { out << dealt_domain(comm, words[w]); })) {
      out << error->what();
    }
  }
  MPI_Finalize();
}

// compress LEVEL PATH...: prints the warnings, and its use of memory.
void compress(const Words& words) {
  MPI_Init(nullptr, nullptr);
  const landio::Communicator comm(MPI_COMM_WORLD);
  const Words paths(words.begin() + 2, words.end());
  const Words warnings = landio::compress_files(comm, paths, std::stoi(words.at(1)));
  if (comm.is_root()) {
    for (const auto& warning : warnings) fmt::print("{}\n", warning);
    std::cerr << std::ifstream("/proc/self/status").rdbuf();
  }
  MPI_Finalize();
}

// rewrite PATH VERSION RECORDS [TITLE]
void rewrite(const Words& words) {
  const landio::SerialFile file(words.at(1));
  landio::Schema header = file.schema();
  header.set_records(std::stoll(words.at(3)));
  if (words.size() > 4) header.attributes().set_text("title", words[4]);
  landio::rewrite_as_classic(file, header, landio::FileFormat{std::stoi(words.at(2))});
}

}  // namespace

int main(int argc, char** argv) {
  const Words words(argv + 1, argv + argc);
  const std::map<std::string, void (*)(const Words&)> actions{{"domain", print_domain},
                                                              {"deal", deal_domains},
                                                              {"compress", compress},
                                                              {"rewrite", rewrite}};
  const auto error = landio::attempt([&] { actions.at(words.at(0))(words); });
  if (error) fmt::print(stderr, "{}\n", error->what());
  return error ? 1 : 0;
}
