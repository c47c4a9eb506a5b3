#include "recorder/config_reader.hpp"

#include "config/named_files.hpp"
#include "config/read_settings.hpp"
#include "core/files.hpp"

namespace landio {

Config Config::from_file(std::string path, std::string group) {
  Config config;
  config.path_ = std::move(path);
  config.group_ = std::move(group);
  return config;
}

Config Config::from_text(std::string yaml, std::string group) {
  Config config;
  config.text_ = std::move(yaml);
  config.group_ = std::move(group);
  return config;
}

Config Config::with_defaults(std::string yaml) const {
  Config config = *this;
  config.defaults_ = std::move(yaml);
  return config;
}

Settings ConfigReader::read(const Communicator& comm, const Config& config, Findings& findings) {
  const auto names = comm.list_from_root([&] {
    return std::vector{config.path_.value_or("config"), config.group_, config.defaults_};
  });
  const std::string text = comm.from_root(
      [&] { return config.path_ ? read_text(*config.path_, max_config_bytes) : config.text_; });
  Settings settings = read_settings(text, names[0], names[1], findings, names[2]);
  const auto shared_text = [&](const std::string& path) {
    return comm.from_root([&] { return read_text(path, max_config_bytes); });
  };
  read_named_files(shared_text, settings, findings);
  return settings;
}

std::optional<Moment> find_resumed_moment(MPI_Comm comm, const Config& config) {
  const Communicator own(comm);
  Findings findings;
  const Settings settings = ConfigReader::read(own, config, findings);
  StartPoint start;
  if (const auto error = attempt([&] { start = find_start_point(own, settings); })) {
    findings.raise(ErrorKind::config);  // A mistyped key is the likelier cause.
    throw Error(*error);
  }
  return start.moment;
}

}  // namespace landio
