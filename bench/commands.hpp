#pragma once

#include "bench/bench.hpp"
#include "bench/report.hpp"

// One function per sub-command. Each is collective, and rank 0's report is the one to print.
namespace landio::bench {

void measure_write(const Bench& bench, Report& report);
void measure_split(const Bench& bench, Report& report);
void measure_async(const Bench& bench, Report& report);
void measure_scale(const Bench& bench, Report& report);
void measure_compress(const Bench& bench, Report& report);
void measure_sample(const Bench& bench, Report& report);
void measure_computed(const Bench& bench, Report& report);
void measure_restart(const Bench& bench, Report& report);
void measure_interpolate(const Bench& bench, Report& report);
void measure_memory(const Bench& bench, Report& report);
void measure_map(const Bench& bench, Report& report);
void measure_sites(const Bench& bench, Report& report);
void measure_tower(const Bench& bench, Report& report);
void measure_towers(const Bench& bench, Report& report);

}  // namespace landio::bench
