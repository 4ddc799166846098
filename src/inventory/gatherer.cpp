#include "inventory/gatherer.h"

#include <algorithm>

#include "rocm/names/name_tag.h"
#include "rocm/rocm_library.h"
#include "support/paths.h"

namespace gfxcheck {
namespace {

bool covers(const FamilyTag& tag, const TargetId& gpu) {
  return tag.targets.empty() ||
         std::ranges::any_of(tag.targets, [&](const TargetId& named) { return name_covers(named, gpu); });
}

/// A pattern such as gfx11xx, or a name without targets, doesn't promise that the file has code for the GPU.
bool names_exactly(const FamilyTag& tag, const TargetId& gpu) {
  return std::ranges::any_of(tag.targets,
                             [&](const TargetId& named) { return !is_pattern(named) && name_covers(named, gpu); });
}

/// The outermost part of the path that is for none of the wanted GPUs.
const FamilyTag* foreign_tag(const InventoryFile& file, const ReadPlan& plan) {
  if (plan.depth != ReadPlan::Depth::Selected) return nullptr;
  for (const FamilyTag& tag : file.tags) {
    if (std::ranges::none_of(plan.gpus, [&](const TargetId& gpu) { return covers(tag, gpu); })) return &tag;
  }
  return nullptr;
}

}  // namespace

void Gatherer::add_problem(const Candidate& about, Problem problem) {
  if (!is_test_data(about.file)) inventory_.inputs[about.file.input].incomplete = true;
  admit(about, unreadable(std::move(problem)));
}

std::optional<FileId> Gatherer::admit(Candidate candidate, const std::shared_ptr<const Examined>& examined) {
  if (!examined) return std::nullopt;
  if (examined->package) {
    add_package(candidate, examined->package);
    if (examined->package->kind != Package::Kind::Appended) return std::nullopt;
  }
  if (!examined->is_of_interest() && !candidate.file.named) return std::nullopt;
  candidate.file.contents = {examined, &examined->contents};
  candidate.file.bytes = examined->bytes;
  inventory_.files.push_back(std::move(candidate.file));
  places_.push_back(std::move(candidate.place));
  return inventory_.files.size() - 1;
}

void Gatherer::read_queue(std::vector<Candidate> candidates, bool probably_unwanted) {
  struct Job {
    Candidate* candidate = nullptr;
    std::string real_path;
    Identity identity;
    std::shared_ptr<const Examined> examined;
  };
  std::vector<Job> jobs;
  for (Candidate& candidate : candidates) {
    Tree& tree = *candidate.place.tree;
    Job job{&candidate, candidate.place.path};
    Node node = tree.node(job.real_path);
    if (node.kind == NodeKind::Link) {
      job.real_path = tree.resolve(job.real_path).value_or(job.real_path);
      node = tree.node(job.real_path);
    }
    job.identity = node.identity;
    const auto [seen, is_new] = seen_files_.try_emplace(node.identity);
    if (is_new || node.kind == NodeKind::Missing) {
      jobs.push_back(std::move(job));
    } else if (seen->second && candidate.file.input != inventory_.files[*seen->second].input) {
      inventory_.inputs[candidate.file.input].shared_files.push_back(*seen->second);
    } else if (!seen->second) {
      repeats_.emplace_back(candidate.file.input, node.identity);
    }
  }
  request_.plan.for_each(jobs.size(), [&](size_t index) {
    Job& job = jobs[index];
    job.examined = job.candidate->place.tree->examine(job.real_path, examiner_, probably_unwanted);
    if (job.examined && !job.examined->is_of_interest() && !job.candidate->file.named) job.examined = nullptr;
  });
  try {
    examiner_.enforce_report_limit();
  } catch (const InputError& refusal) {
    // Which of them were read in time differs from run to run, so none is kept.
    std::set<size_t> inputs;
    for (const Job& job : jobs) {
      if (inputs.insert(job.candidate->file.input).second) add_problem(*job.candidate, refusal.problem());
    }
    return;
  }
  for (Job& job : jobs) seen_files_[job.identity] = admit(std::move(*job.candidate), job.examined);
}

void Gatherer::read_deferred_where_needed() {
  if (deferred_.empty()) return;
  const std::vector<TargetId>& gpus = request_.plan.gpus;
  std::map<std::string_view, std::set<size_t>> served;
  for (const InventoryFile& file : inventory_.files) {
    if (!file.contents->has_loadable_code()) continue;
    for (const FamilyTag& tag : file.tags) {
      for (size_t gpu = 0; gpu < gpus.size(); ++gpu) {
        if (names_exactly(tag, gpus[gpu])) served[tag.family].insert(gpu);
      }
    }
  }
  // Names can mislead, and the finding must say what the family does hold.
  std::vector<Candidate> needed;
  std::erase_if(deferred_, [&](Candidate& candidate) {
    const auto family = served.find(foreign_tag(candidate.file, request_.plan)->family);
    if (family != served.end() && family->second.size() == gpus.size()) return false;
    needed.push_back(std::move(candidate));
    return true;
  });
  read_queue(std::move(needed), true);
}

void Gatherer::finish() {
  while (!queue_.empty() || !packages_.empty()) {
    std::vector<Candidate> wanted;
    for (; !queue_.empty(); queue_.pop_front()) {
      Candidate& candidate = queue_.front();
      // A package's members have all been read, and cost nothing more. A library's needs count for every GPU.
      const bool defer = candidate.place.tree->is_disk() && foreign_tag(candidate.file, request_.plan) != nullptr &&
                         library_stem(candidate.file.path.name()).empty();
      if (defer) {
        deferred_.push_back(std::move(candidate));
      } else {
        wanted.push_back(std::move(candidate));
      }
    }
    read_queue(std::move(wanted), false);
    if (packages_.empty()) read_deferred_where_needed();
    open_packages();
  }
  for (const auto& [input, identity] : std::exchange(repeats_, {})) {
    const auto file = seen_files_[identity];
    if (file && inventory_.files[*file].input != input) inventory_.inputs[input].shared_files.push_back(*file);
  }
}

std::optional<FileId> Gatherer::known_at(const Place& place) const {
  const auto real = place.tree->resolve_as(place.path, NodeKind::File);
  const auto seen = real ? seen_files_.find(place.tree->node(*real).identity) : seen_files_.end();
  return seen == seen_files_.end() ? std::nullopt : seen->second;
}

std::optional<FileId> Gatherer::add_now(const Place& place, size_t input, bool from_system) {
  const auto real = place.tree->resolve_as(place.path, NodeKind::File);
  if (!real) return std::nullopt;
  const auto [seen, is_new] = seen_files_.try_emplace(place.tree->node(*real).identity);
  if (!is_new) return seen->second;

  const std::string folder = place.tree->resolve(std::string(parent_path(place.path))).value_or("");
  const std::string name(base_name(place.path));
  Candidate candidate{{place.tree, join_path(folder == "." ? "" : folder, name)},
                      {.relative_path = name, .input = input, .from_system = from_system}};
  candidate.file.path = place.tree->shown(candidate.place.path);
  if (was_skipped(candidate.place) || is_skipped(candidate)) return std::nullopt;
  const auto examined = place.tree->examine(*real, examiner_, false);
  if (examined && (!examined->package || examined->contents.host)) seen->second = admit(std::move(candidate), examined);
  return seen->second;
}

}  // namespace gfxcheck
