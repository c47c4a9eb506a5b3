#pragma once

#include <functional>
#include <string>
#include <vector>

// Serial, in bounded memory. Each throws an error that names the file and, if any, the variable.
namespace landio {

/// Is told which share of a file has been read.
using OnProgress = std::function<void(const std::string& path, double share)>;

/// Checks the header and every variable of one `.r.` or `.rhN.` file.
void verify_restart_file(const std::string& path, const OnProgress& on_progress = {});

/// Checks all files of the set that the pointer names, and that each part-filled history file is
/// there with its records, none of them empty. Returns the files checked.
std::vector<std::string> verify_pointer(const std::string& pointer,
                                        const OnProgress& on_progress = {});

/// Gives an edited restart file new checksums. Returns the variables whose checksums changed.
std::vector<std::string> reseal_restart_file(const std::string& path,
                                             const OnProgress& on_progress = {});

}  // namespace landio
