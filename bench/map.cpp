// A remapped tape, against the native one and NCO's ncremap.

#include "bench/checks.hpp"
#include "bench/commands.hpp"
#include "bench/host.hpp"
#include "bench/shell.hpp"
#include "core/errors.hpp"
#include "core/files.hpp"

namespace landio::bench {
namespace {

// Leaves each record in `folder`, where the other contender finds it.
class MappedRecord : public Tape {
 public:
  MappedRecord(const Bench& bench, Model& model, const Folder& folder, bool by_ncremap)
      : Tape(bench, model, Span::writing,
             {{"hist_map", by_ncremap ? "default" : in_quotes(path_in(folder.path(), "map.nc"))}},
             {}),
        job_(bench),
        fields_(model),
        shared_(folder),
        by_ncremap_(by_ncremap) {}

  double run() override {
    const double seconds = job_.largest(Tape::run());
    if (!by_ncremap_) return seconds;
    const std::string native = path();
    job_.comm().on_root([&] {
      rename_file(native, in_shared("native.nc"));
      remove_file(in_shared("remapped.nc"));
    });
    return seconds + job_.seconds_in([&] {
      run_in_shell(job_, shared_, "ncremap -P elm -m map.nc native.nc remapped.nc");
    });
  }

  void check(Report&) override {
    if (by_ncremap_) return check_record(job_, fields_, in_shared("native.nc"));
    check_alike(job_, fields_, path(), in_shared("remapped.nc"), 1e-6);
  }

  void clean() override {
    Tape::clean();
    job_.comm().on_root([&] { remove_file(in_shared("native.nc")); });
  }

 private:
  [[nodiscard]] std::string in_shared(const char* name) const {
    return path_in(shared_.path(), name);
  }

  const Bench& job_;
  const Model& fields_;
  const Folder& shared_;
  bool by_ncremap_;
};

// NCO takes the source grid from a history file.
void make_map(const Bench& bench, const Land& land, const Folder& folder) {
  Model model(bench, land, Depth::cells_only, {{.name = "FIELD"}});
  Recorder recorder = start_recorder(bench, model, Role::history, folder, record_every(1));
  recorder.step(1);
  recorder.close();
  run_in_shell(
      bench, folder,
      fmt::format("ncks -v FIELD *.h0.*.nc one.nc && "
                  "ncks -O --rgr infer --rgr scrip=source.nc one.nc unused.nc && "
                  "ncks -O --rgr scrip=target.nc --rgr latlon={},{} --rgr lat_typ=uni "
                  "--rgr lon_typ=grn_wst one.nc unused.nc && "
                  "ncks -O --grd_src=source.nc --grd_dst=target.nc --map=map.nc one.nc unused.nc",
                  land.lat.size() / 2, land.lon.size() / 2));
}

}  // namespace

void measure_map(const Bench& bench, Report& report) {
  const Folder folder(bench);
  Model model = gridcell_model(bench);
  model.landfrac.emplace();
  for (const std::int64_t id : model.levels[Level::gridcell].key) {
    model.landfrac->push_back(value_at(0, id) / 2.01);
  }
  make_map(bench, model.land, folder);
  const auto entry = [&](const char* name, bool by_ncremap) {
    return Entry{name, [&, by_ncremap](const Choice&, Size) {
                   return std::make_unique<MappedRecord>(bench, model, folder, by_ncremap);
                 }};
  };
  compete(bench, {entry("ncremap", true), entry("landio", false)}, report, model.record_bytes());
  report.set_text("method",
                  "Seconds for one record on a grid of half the rows and columns, less sampling. "
                  "ncremap: the native record, and then ncremap -P elm with the same map.");
  model.describe(report.section("workload"));
}

}  // namespace landio::bench
