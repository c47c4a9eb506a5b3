#pragma once

#include <string>

#include "config/namelist/namelist.hpp"
#include "config/settings.hpp"

namespace landio {

/// Lines that say where the tapes of `settings` will differ from those that ELM writes for
/// `namelist`. Empty if there is no such tape.
std::string differences_from_elm(const Settings& settings, const Namelist& namelist);

}  // namespace landio
