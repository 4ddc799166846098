#include "commands/config_options.h"

#include "support/usage_error.h"

namespace gfxcheck {

void ConfigOptions::declare(Options& options) {
  options.texts("--config", "PATH", named_, "The project's settings (default: the nearest gfxcheck.toml from here up)");
  options.flag("--no-config", disabled_, "Use no gfxcheck.toml");
}

std::string ConfigOptions::path() const {
  if (!named_.empty()) return named_.front();
  return disabled_ ? "" : find_config();
}

Config ConfigOptions::load() const {
  if (disabled_ && !named_.empty()) throw UsageError("--config and --no-config contradict each other");
  if (named_.size() > 1) throw UsageError("--config takes one file");
  const std::string file = path();
  return file.empty() ? Config{} : read_config(file);
}

}  // namespace gfxcheck
