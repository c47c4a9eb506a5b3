#pragma once

#include <string>

#include "config/namelist/namelist.hpp"
#include "config/settings.hpp"

namespace landio {

/// Lines that say where the tapes of `settings` will differ from those that ELM or CTSM writes for
/// `namelist`. Empty if there is no such tape.
std::string differences_from_model(const Settings& settings, const std::string& path,
                                   const Namelist& namelist);

}  // namespace landio
