#include "bench/bench.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio::bench {

namespace fs = std::filesystem;

Bench::Bench(Options options) : options_(std::move(options)), comm_(MPI_COMM_WORLD) {}

bool Bench::wants(const std::string& contender) const {
  return options_.only.empty() || std::ranges::count(options_.only, contender) > 0;
}

double Bench::seconds_in(const std::function<void()>& action) const {
  MPI_Barrier(comm_.handle());
  const double start = MPI_Wtime();
  action();
  return MPI_Wtime() - start;
}

double Bench::largest(double value) const {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, comm_.handle());
  return value;
}

Folder::Folder(const Bench& bench) : comm_(bench.comm()) {
  const std::string& parent = bench.options().directory;
  path_ = comm_.from_root([&] {
    std::string name = path_in(parent, "landio-bench-XXXXXX");
    if (mkdtemp(name.data()) == nullptr) {
      fail(ErrorKind::io, "cannot make a folder in '{}': {}. Choose another with --dir.", parent,
           std::generic_category().message(errno));
    }
    return name;
  });
}

Folder::~Folder() {
  std::error_code ignored;
  if (comm_.is_root()) fs::remove_all(path_, ignored);
}

std::string Folder::file_named(const std::string& part) const {
  return comm_.from_root([&] {
    std::vector<std::string> found;
    for (const auto& entry : fs::directory_iterator(path_)) {
      const fs::path& file = entry.path();
      if (file.filename().string().find(part) != std::string::npos) found.push_back(file);
    }
    if (found.size() != 1) {
      fail(ErrorKind::internal, "expected one '{}' file in '{}', but found {}", part, path_,
           found.size());
    }
    return found.front();
  });
}

void Folder::clear() const {
  comm_.on_root([&] {
    for (const auto& entry : fs::directory_iterator(path_)) fs::remove(entry.path());
  });
}

}  // namespace landio::bench
