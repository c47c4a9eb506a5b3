#pragma once

#include <functional>
#include <string>

#include "config/keys.hpp"

// The keys that name a tape's finished files and give them their global attributes.
namespace landio {

void read_tape_attributes(const Yaml& value, const KeyTarget& to);
void read_file_name(const Yaml& value, const KeyTarget& to);

/// Sets the tape's attributes from their sources, of which a later one wins. Throws a config error.
void gather_attributes(TapeSettings& tape,
                       const std::function<Yaml(const std::string& path)>& mapping_in);

}  // namespace landio
