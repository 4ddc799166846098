// gfxcheck.toml: what a project promises, and what it excuses.
#pragma once

#include <string>
#include <vector>

#include "commands/check/check.h"

namespace gfxcheck {

inline constexpr const char* kConfigName = "gfxcheck.toml";

struct Config {
  /// Empty if no file is used.
  std::string path;
  /// Lists as `--gpu` and `--rocm` take them, known to be valid.
  std::vector<std::string> gpus;
  std::vector<std::string> releases;
  std::vector<std::string> skip;
  Policy policy;
};

/// The nearest gfxcheck.toml from the working folder upward, as a relative path; empty if there is none.
std::string find_config();

/// Throws UsageError, which names the file and the line.
Config read_config(const std::string& path);

/// Adds to the request what the file skips, exempts and demands of a package.
void apply_reading_and_policy(const Config& config, CheckRequest& request);

/// Runs the check with the file's settings wherever the request has none of its own.
CheckReport run_configured_check(CheckRequest request, const Config& config);

}  // namespace gfxcheck
