#include "bench/shell.hpp"

#include <cstdlib>
#include <thread>

#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio::bench {

void run_in_shell(const Bench& bench, const Folder& folder, const std::string& command) {
  const auto error = attempt([&] {
    if (!bench.comm().is_root()) return;
    const std::string script = path_in(folder.path(), "command.sh");
    const std::string log = path_in(folder.path(), "command.log");
    replace_text(script, fmt::format("({}) </dev/null >command.log 2>&1\n", command));
    setenv("LANDIO_BENCH_FOLDER", folder.path().c_str(), 1);
    if (std::system("cd \"$LANDIO_BENCH_FOLDER\" && sh command.sh") == 0) return;
    fail(ErrorKind::io, "this row needs '{}', which failed: {}", command, read_text(log, 1 << 20));
  });
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(bench.comm().handle(), &request);
  for (int done = 0; done == 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  bench.comm().agree(error);
}

}  // namespace landio::bench
