#include "recorder/config_reader.hpp"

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
  const std::string all = comm.from_root([&] {
    return config.path_.value_or("config") + '\0' + config.group_ + '\0' + config.defaults_ + '\0' +
           (config.path_ ? read_text(*config.path_, max_config_bytes) : config.text_);
  });
  std::string_view rest = all;
  const auto next = [&] {
    const std::string_view part = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(part.size() + 1);
    return std::string(part);
  };
  const std::string source = next();
  const std::string group = next();
  const std::string defaults = next();
  return read_settings(rest, source, group, findings, defaults);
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
