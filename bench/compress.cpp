// Compressed tapes, against nccopy.

#include <cmath>

#include "bench/checks.hpp"
#include "bench/commands.hpp"
#include "bench/host.hpp"
#include "bench/shell.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio::bench {
namespace {

class CopiedRecord : public Tape {
 public:
  CopiedRecord(const Bench& bench, Model& model)
      : Tape(bench, model, Span::to_close, {}, {}), job_(bench), fields_(model), copies_(bench) {}

  double run() override {
    Tape::run();
    const std::string plain = path();
    job_.comm().on_root([&] { rename_file(plain, path_in(copies_.path(), "plain.nc")); });
    return job_.seconds_in([&] { run_in_shell(job_, copies_, "nccopy -d1 -s plain.nc small.nc"); });
  }

  void check(Report& details) override {
    const std::string copy = copies_.file_named("small.nc");
    check_record(job_, fields_, copy);
    job_.comm().on_root(
        [&] { details.set_number("file_bytes", static_cast<double>(file_size(copy))); });
  }

  void clean() override { copies_.clear(); }

 private:
  const Bench& job_;
  const Model& fields_;
  Folder copies_;
};

}  // namespace

void measure_compress(const Bench& bench, Report& report) {
  constexpr int keepbits = 10;
  constexpr Tape::Span span = Tape::Span::to_close;
  const Choice deflate{{"hist_deflate", "1"}};
  Model model = gridcell_model(bench);
  compete(bench,
          {tape_entry("landio", bench, model, span),
           tape_entry("lossless", bench, model, span, deflate),
           tape_entry("rounded", bench, model, span,
                      with(deflate, {{"hist_keepbits", std::to_string(keepbits)}}),
                      {.tolerance = std::ldexp(1.0, -keepbits - 1)}),
           {"nccopy",
            [&](const Choice&, Size) { return std::make_unique<CopiedRecord>(bench, model); }}},
          report, model.record_bytes());
  report.set_text("method",
                  fmt::format("Seconds to write one record and close, less sampling. lossless: "
                              "hist_deflate 1. rounded: also hist_keepbits {}. nccopy: only -d1 -s "
                              "on the plain file. Values are smooth, with noise of 1%.",
                              keepbits));
  model.describe(report.section("workload"));
}

}  // namespace landio::bench
