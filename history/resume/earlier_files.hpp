#pragma once

#include <string>
#include <vector>

#include "history/tape.hpp"
#include "model/case_files.hpp"

namespace landio {

/// Of a case's files, the tape's finished ones that earlier jobs left uncompressed. Serial.
std::vector<std::string> left_uncompressed(const Tape& tape, const std::vector<CaseFile>& files);

}  // namespace landio
