#pragma once

#include "landio/clock.hpp"
#include "pio_bridge/schema/dataset.hpp"
#include "pio_bridge/serial/serial_file.hpp"

namespace landio {

struct Moment {
  Clock clock;
  std::int64_t nstep = 0;
};

/// Adds ELM's `timemgr_rst_*` variables.
void add_clock(Dataset& dataset, const Moment& moment);

/// Whether add_clock() uses this name. ELM has further ones with the same beginning.
bool is_clock_variable(const std::string& name);

/// Checks the header and those variables, if the file is sealed. Serial.
Moment read_clock(const SerialFile& file);

}  // namespace landio
