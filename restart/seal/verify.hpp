#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pio_bridge/serial/serial_file.hpp"

// Serial, in bounded memory. Each throws an error that names the file and, if any, the variable.
namespace landio {

/// Is told which share of a file has been read.
using OnProgress = std::function<void(const std::string& path, double share)>;

/// A file that is as it was written.
struct Verified {
  std::string path;
  std::vector<std::string> not_finite{};  ///< Such as "T_GRND (3 of 94)".
};

/// Checks the header and every variable of one `.r.` or `.rhN.` file.
Verified verify_restart_file(const std::string& path, const OnProgress& on_progress = {});

/// Checks all files of the set that the pointer names, and that each part-filled history file is
/// there with its records, none of them empty.
std::vector<Verified> verify_pointer(const std::string& pointer,
                                     const OnProgress& on_progress = {});

/// Whether the variable is free of NaN and Inf.
bool is_finite(const SerialFile& file, const Variable& variable);

/// Gives an edited restart file new checksums. Returns the variables whose checksums changed.
std::vector<std::string> reseal_restart_file(const std::string& path,
                                             const OnProgress& on_progress = {});

}  // namespace landio
