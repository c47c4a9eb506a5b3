#include "restart/seal/sealed_file.hpp"

#include "core/errors.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/stopwatch.hpp"
#include "restart/read/restart_input.hpp"
#include "restart/seal/seal.hpp"
#include "restart/sets/restart_set.hpp"

namespace landio {
namespace {

// Only rank 0's values are saved, so a difference would change the restarted run.
void check_global_state(const Communicator& comm, std::span<const Binding> bindings) {
  std::vector<const Binding*> globals;
  std::vector<std::int64_t> extremes;
  for (const Binding& binding : bindings) {
    if (binding.where) continue;
    globals.push_back(&binding);
    const auto hash = static_cast<std::int64_t>(hash_of(binding.whole));
    extremes.insert(extremes.end(), {hash, ~hash});
  }
  comm.minimum(extremes);
  for (std::size_t g = 0; g < globals.size(); ++g) {
    if (extremes[2 * g] == ~extremes[2 * g + 1]) continue;
    fail(ErrorKind::usage,
         "global state '{}' differs among ranks; make it the same on all, or put it on a level",
         globals[g]->variable);
  }
}

}  // namespace

SealedFile::SealedFile(Bridge& bridge, std::string path, Dataset dataset, bool durable)
    : bridge_(bridge),
      path_(std::move(path)),
      durable_(durable),
      sums_(2 * dataset.schema.variables().size()) {
  seal(dataset.schema, checksums());
  file_.emplace(bridge, std::vector{path_}, std::move(dataset.schema));
  if (durable) file_->expect_sync();
  write(dataset.bindings);
}

void SealedFile::write(std::span<const Binding> bindings) {
  if (bindings.empty()) return;
  check_global_state(bridge_.comm(), bindings);
  file_->write(bindings, {checksums(), counts()});
}

std::string SealedFile::finish(bool verify) {
  bridge_.comm().sum(sums_);
  Schema schema = file_->layout().schema;
  for (std::size_t v = 0; v < counts().size(); ++v) {
    if (counts()[v] > 0) not_finite_.insert(schema.variables()[v].name);
  }
  seal(schema, checksums());
  std::string checksum = schema.attributes().text(header_checksum_attribute);
  file_->rewrite_header(std::move(schema));
  if (durable_) file_->sync();
  file_->close();
  file_.reset();

  const Stopwatch watch(bridge_.meters.verify);
  const auto error = attempt([&] {
    RestartInput written(bridge_, temporary_name(path_), true);
    check_member({{}, written.path(), checksum}, written.schema());
    if (verify) written.verify_the_rest();
  });
  if (error && error->kind() != ErrorKind::bad_file) {
    fail(error->kind(), "{} was not committed: {}", path_, error->what());
  }
  if (error) {
    const std::string_view text = error->what();
    fail(ErrorKind::io,
         "{} was not committed, because it does not read back as written ({}); check "
         "free space, quota and file size limit",
         path_, text.substr(0, text.rfind(';')));
  }
  return checksum;
}

}  // namespace landio
