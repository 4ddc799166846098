// clang's offload bundler, which comgr contains, and which unpacks compressed bundles from 6.2. It goes by the id
// alone, and prefers the GPU's own processor to its generic target.
#include <llvm/ADT/StringMap.h>

#include <algorithm>

#include "rules/code/selectors/selector.h"

namespace gfxcheck {
namespace {

std::optional<TargetId> target_for_bundler(const CodeObject& entry, const Release& release) {
  if (!entry.id) return entry.target;
  const std::string& kind = entry.id->kind;
  auto rest = after_triple(*entry.id);
  if (!rest || (kind != "hipv4" && kind != "hip" && kind != "openmp")) return std::nullopt;

  const std::string_view environment = rest->substr(0, rest->find("gfx"));
  const bool is_whole = environment == "-" || environment == "unknown-";
  const bool is_tolerated = !release.bundler_wants_whole_triples && (environment.empty() || environment == "--");
  if (!is_whole && !is_tolerated) return std::nullopt;
  rest->remove_prefix(environment.size());
  if (rest->ends_with(':')) rest->remove_suffix(1);
  return parse_target_id(*rest);
}

/// The bundler keeps all entries in a hash table, where a repeated id replaces the earlier, and goes through them in
/// the table's order. LLVM's table, filled alike, gives that order.
std::vector<FittingEntry> in_order_of_search(std::vector<FittingEntry> entries, const LoadUnit& bundle) {
  if (entries.size() < 2) return entries;
  llvm::StringMap<const CodeObject*> table;
  table["host-x86_64-unknown-linux-gnu-"] = nullptr;
  for (const CodeObject& entry : bundle.objects) table[entry.id ? entry.id->text : to_string(entry.target)] = &entry;
  std::vector<FittingEntry> ordered;
  for (const auto& slot : table) {
    const auto found = std::ranges::find(entries, slot.getValue(), &FittingEntry::entry);
    if (found != entries.end()) ordered.push_back(*found);
  }
  return ordered;
}

Selection select_as_bundler(const LoadUnit& bundle, const TargetId& gpu, const Release& release) {
  const Failures& failures = failures_of(bundle, release);
  if (!bundle.malformed_id.empty() && release.bundler_wants_whole_triples) {
    return {.outcome = Selection::Outcome::MalformedId, .failure = failures.unreadable_compression};
  }
  std::vector<FittingEntry> entries = fitting_entries(kBundlerSelector, bundle, gpu, release);
  std::erase_if(entries, [&](const FittingEntry& each) {
    return each.relation == Relation::Generic && !seeks_generic_code(gpu, release);
  });
  Selection selection{.outcome = Selection::Outcome::Taken,
                      .entry = exact_or_first(in_order_of_search(std::move(entries), bundle)),
                      .failure = failures.no_entry_compressed,
                      .stops_at_unmatched_gpu = release.mixed_gpus_in_every_bundle};
  if (selection.entry == nullptr && release.ranks_entries) {
    selection.outcome = Selection::Outcome::TakenAsSpirv;
    selection.entry = spirv_entry(bundle);
  }
  if (selection.entry == nullptr) {
    selection.outcome = Selection::Outcome::NothingFits;
  } else if (selection.entry->size == 0) {
    selection.outcome = Selection::Outcome::Empty;
  }
  return selection;
}

}  // namespace

const Selector kBundlerSelector{target_for_bundler, select_as_bundler};

Support compression_support(const LoadUnit& bundle, const Release& release) {
  if (bundle.compression == 0) return Support::Yes;
  if (bundle.compression > 1) return bundle.compression == 2 ? release.compressed_v2 : release.compressed_v3;
  // HIP takes the inflated size for the bundle's own and reads past the end. If there is memory there, zlib ignores
  // the excess; zstd refuses it.
  const bool zlib = std::ranges::any_of(
      bundle.objects, [](const CodeObject& entry) { return entry.packing && entry.packing->codec == Codec::Zlib; });
  return zlib && release.compressed_v2 == Support::Yes ? Support::Unconfirmed : Support::No;
}

int compression_outcome(const LoadUnit& bundle, const Release& release) {
  if (release.compressed_v2 == Support::No) {
    // A release that knows no compression takes the version for an ELF class, and walks headers that aren't there.
    if (bundle.compression <= 2) return kSegfault;
    if (!bundle.registered) return release.not_an_image;
  }
  return failures_of(bundle, release).unreadable_compression;
}

}  // namespace gfxcheck
