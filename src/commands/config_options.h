#pragma once

#include <string>
#include <vector>

#include "commands/command.h"
#include "commands/config.h"

namespace gfxcheck {

/// `--config` and `--no-config`.
class ConfigOptions {
 public:
  void declare(Options& options);
  /// The file to use; empty for none.
  std::string path() const;
  /// Throws UsageError.
  Config load() const;

 private:
  std::vector<std::string> named_;
  bool disabled_ = false;
};

}  // namespace gfxcheck
