#include "commands/diff/diff.h"

#include "commands/check/check.h"

namespace gfxcheck {
namespace {

/// Side files are looked for GPU by GPU, and which GPUs matter is known only when both sides are read.
std::vector<TargetId> every_gpu() {
  std::vector<TargetId> gpus;
  for (const Processor& processor : all_processors()) {
    if (processor.has(kGeneric)) continue;
    const std::string name(processor.name);
    gpus.push_back(with_usual_features({name}));
    if (processor.has(kXnack)) gpus.push_back(with_usual_features({.processor = name, .xnack = Feature::On}));
  }
  return gpus;
}

Listing read_side(const std::string& path, InputOptions options, const std::vector<TargetId>& gpus) {
  options.paths = {path};
  CollectRequest reading{.follow_references = true};
  reading.plan.depth = ReadPlan::Depth::Everything;
  reading.plan.gpus = gpus.empty() ? every_gpu() : gpus;
  reading.plan.all_kernels = true;
  return make_listing(read_inputs(options, std::move(reading)));
}

}  // namespace

DiffReport run_diff(const DiffRequest& request) {
  DiffScope scope{.gpus = named_targets(request.gpus)};
  for (const ReleaseChoice& choice : parse_release_lists(request.releases)) scope.releases.push_back(choice.release);
  const Listing before = read_side(request.old_path, request.reading, scope.gpus);
  const Listing after = read_side(request.new_path, request.reading, scope.gpus);
  DiffReport report = compare(before, after, scope);
  report.old_path = request.old_path;
  report.new_path = request.new_path;
  return report;
}

}  // namespace gfxcheck
