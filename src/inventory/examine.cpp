#include "inventory/examine.h"

#include <algorithm>

#include "container/read_file.h"
#include "inventory/packages/read_package.h"
#include "rocm/names/name_tag.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

uint64_t items_in(const FileContents& contents, bool all_kernels) {
  uint64_t items = contents.problems.size();
  for (const LoadUnit& unit : contents.units) {
    for (const CodeObject& object : unit.objects)
      items += 1 + (all_kernels && object.contents ? object.contents->kernels.size() : 0);
  }
  return items;
}

}  // namespace

std::shared_ptr<Examined> unreadable(Problem problem) {
  return std::make_shared<Examined>(Examined{{.problems = {std::move(problem)}}});
}

std::shared_ptr<Examined> Examiner::examine(const Bytes& bytes, std::string_view name, bool probably_unwanted) {
  try {
    enforce_report_limit();
    const auto archive = find_archive(bytes, name);
    return archive ? read_package(*archive, name, *this) : examine_plain(bytes, name, probably_unwanted);
  } catch (const InputError& error) {
    return unreadable(error.problem());
  }
}

std::shared_ptr<Examined> Examiner::examine_plain(const Bytes& bytes, std::string_view name, bool probably_unwanted) {
  if (request_.progress) request_.progress(name);
  ReadPlan plan = request_.plan;
  plan.probably_unwanted = probably_unwanted;
  auto examined = std::make_shared<Examined>(Examined{read_file_contents(bytes, name, std::move(plan))});
  items_ += items_in(examined->contents, request_.plan.all_kernels);
  enforce_report_limit();
  return examined;
}

void Examiner::enforce_report_limit() const {
  // Threads may step past the limit together, so a refusal names the first amount that is too much.
  const Limits& limits = request_.plan.limits;
  if (items_ > limits.report) enforce(limits, &Limits::report, limits.report + 1, "the size of the report");
}

bool Examiner::wants_bytes_of(const Examined& examined) const {
  const FileContents& contents = examined.contents;
  return request_.keep_bytes && (!contents.units.empty() || (contents.host && !contents.host->soname.empty()));
}

bool named_for_other_gpus(std::string_view path, const ReadPlan& plan) {
  if (plan.depth != ReadPlan::Depth::Selected) return false;
  const auto wanted = [&](const TargetId& named) {
    return std::ranges::any_of(plan.gpus, [&](const TargetId& gpu) { return name_covers(named, gpu); });
  };
  return std::ranges::any_of(split(path, "/"), [&](std::string_view part) {
    const std::vector<TargetId> targets = targets_in_name(part);
    return !targets.empty() && std::ranges::none_of(targets, wanted);
  });
}

}  // namespace gfxcheck
