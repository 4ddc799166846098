#include "commands/check/check_options.h"

#include "commands/input_options.h"
#include "support/ranges.h"
#include "support/usage_error.h"

namespace gfxcheck {

void CheckOptions::declare_shared(Options& options) {
  options.flag("--deps", deps_, "Follow needed libraries into the system (default when judging this machine)");
  options.flag("--no-deps", no_deps_, "Follow only the needs that the inputs meet themselves");
  config_.declare(options);
  reports.declare(options);
  declare_input_options(options, request.inputs);
}

Config CheckOptions::complete(std::span<const Format> formats, const Invocation& invocation) {
  prepare_reports(formats);
  if (deps_ && no_deps_) throw UsageError("--deps and --no-deps contradict each other");
  if (deps_ || no_deps_) request.follow_into_system = deps_;
  request.environment = invocation.environment;
  request.inputs.progress = invocation.progress;
  return config_.load();
}

void CheckOptions::prepare_reports(std::span<const Format> formats) {
  if (reports.empty()) return;
  std::vector<std::string> sources{config_.path(), request.inputs.root, request.hip_library};
  append(sources, request.inputs.paths);
  append(sources, request.machine_paths);
  reports.prepare(formats, sources, request.machine_paths);
}

}  // namespace gfxcheck
