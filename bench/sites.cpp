#include "bench/commands.hpp"
#include "bench/host.hpp"
#include "bench/memory_meter.hpp"
#include "bench/site_list.hpp"

namespace landio::bench {
namespace {

Entry site_entry(const char* name, const Bench& bench, Model& model, Tape::Span span,
                 const SiteList& sites) {
  return tape_entry(name, bench, model, span, sites.settings, sites.expected);
}

void measure_set_up(const Bench& bench, const Land& land, const Folder& folder, Report& report) {
  Model model(bench, land, Depth::cells_only, {{.name = "FIELD"}});
  const SiteList few = write_sites(bench, land, folder, 5'000);
  const SiteList many = write_sites(bench, land, folder, 50'000);

  const MemoryMeter meter;
  start_recorder(bench, model, Role::history, folder, many.settings).close();
  const double peak = bench.largest(meter.peak());

  compete(bench,
          {site_entry("sites_5000", bench, model, Tape::Span::set_up, few),
           site_entry("sites_50000", bench, model, Tape::Span::set_up, many)},
          report);
  report.section("details").section("sites_50000").set_number("peak_bytes", peak);
}

}  // namespace

void measure_sites(const Bench& bench, Report& report) {
  const Folder folder(bench);
  Model model = gridcell_model(bench);
  Report set_up;
  measure_set_up(bench, model.land, folder, set_up);
  compete(bench,
          {site_entry("landio", bench, model, Tape::Span::hour,
                      write_sites(bench, model.land, folder, 100)),
           tape_entry("global", bench, model, Tape::Span::hour)},
          report);
  report.set_section("set_up", set_up);
  report.set_text(
      "method",
      "Seconds to sample two steps and write a file, at 100 sites and globally. set_up: "
      "from making a Recorder with one field to the end of start().");
  model.describe(report.section("workload"));
}

}  // namespace landio::bench
