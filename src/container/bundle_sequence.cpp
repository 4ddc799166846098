#include "container/bundle.h"
#include "io/search.h"

namespace gfxcheck {
namespace {

constexpr size_t kMostProblems = 16;

/// Only after damage: a sound sequence is stepped through by size, since a payload may hold the magic by chance.
uint64_t next_bundle(const Bytes& range, uint64_t from) {
  MagicSearch search(range, {kBundleMagic, kCompressedBundleMagic, kBundleMagic, kBundleMagic});
  while (const auto hit = search.find(from)) {
    if (is_plausible_bundle(hit->head)) return hit->offset;
    from = hit->offset + 1;
  }
  return range.size();
}

std::vector<LocatedBundle> locate_all(const Bytes& range, const Limits& limits, std::vector<Problem>& problems) {
  std::vector<LocatedBundle> bundles;
  uint64_t entries = 0;
  for (uint64_t at = skip_zeros(range, 0); at < range.size() && problems.size() < kMostProblems;) {
    try {
      if (!is_bundle(range.peek(at, 32))) throw range.corrupt(at, "there is data that is neither a bundle nor padding");
      bundles.push_back(locate_bundle(range.from(at), limits));
      entries += std::max<size_t>(bundles.back().unit.objects.size(), 1);
      enforce(limits, &Limits::entries, entries, "the number of code objects");
      at = skip_zeros(range, at + bundles.back().bytes.size());
    } catch (const InputError& error) {
      if (error.kind() != Problem::Kind::Corrupt && error.kind() != Problem::Kind::TooNew) throw;
      problems.push_back(error.problem());
      at = next_bundle(range, at + 1);
    }
  }
  return bundles;
}

}  // namespace

void read_bundle_sequence(const Bytes& range, bool registered, const ReadPlan& plan, FileContents& file) {
  std::vector<LocatedBundle> bundles = locate_all(range, plan.limits, file.problems);
  uint64_t inflated = 0;
  for (const LocatedBundle& bundle : bundles) {
    if (!bundle.packing) continue;
    inflated += bundle.packing->inflated_size;
    enforce_inflation(plan.limits, inflated, range.size(), "the compressed data");
  }

  std::vector<std::optional<LoadUnit>> units(bundles.size());
  std::vector<std::optional<Problem>> problems(bundles.size());
  plan.for_each(bundles.size(), [&](size_t index) {
    try {
      bundles[index].unit.registered = registered;
      units[index] = read_bundle(std::move(bundles[index]), plan);
    } catch (const InputError& error) {
      problems[index] = error.problem();
    }
  });

  for (size_t index = 0; index < units.size(); ++index) {
    if (problems[index] && file.problems.size() < kMostProblems) file.problems.push_back(*problems[index]);
    // A bundle of another vendor's code is not ours, but one that a HIP program registers must have an entry.
    if (!units[index] || (units[index]->objects.empty() && !registered)) continue;
    file.units.push_back(std::move(*units[index]));
  }
}

}  // namespace gfxcheck
