#include "restart/read/restart_input.hpp"

#include <map>

#include "restart/seal/seal.hpp"

namespace landio {

RestartInput::RestartInput(Bridge& bridge, const std::string& path, bool resuming)
    : file_(bridge, path), resuming_(resuming), checked_(schema().variables().size()) {
  if (resuming || is_sealed(schema())) check_sealed_header(schema(), path);
}

void RestartInput::check_read(int id, std::uint64_t checksum) {
  if (is_sealed(schema())) check_checksum(schema().variables()[id], checksum, path());
  checked_[id] = true;
}

// Each pass sums one checksum of a variable.
void RestartInput::read(std::span<const Binding> bindings) {
  std::vector<std::vector<Binding>> passes;
  std::map<std::string, std::size_t> uses;
  for (const Binding& binding : bindings) {
    const std::size_t pass = uses[binding.variable]++;
    if (pass == passes.size()) passes.emplace_back();
    passes[pass].push_back(binding);
  }
  for (const auto& pass : passes) {
    const auto checksums = file_.read(pass);
    for (const Binding& binding : pass) {
      const int id = schema().variable_id(binding.variable);
      check_read(id, checksums[id]);
    }
  }
}

void RestartInput::verify_the_rest() {
  std::vector<int> rest;
  for (int id = 0; id < std::ssize(checked_); ++id) {
    if (!checked_[id]) rest.push_back(id);
  }
  if (rest.empty() || !is_sealed(schema())) return;
  const auto checksums = file_.checksums(rest);
  for (const int id : rest) check_read(id, checksums[id]);
}

}  // namespace landio
