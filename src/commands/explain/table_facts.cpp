#include "commands/explain/table_facts.h"

#include <fmt/core.h>

#include "rocm/product.h"
#include "rules/machine/release_support.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::string words_for(Support support) {
  if (support == Support::Unconfirmed) return "unconfirmed";
  return support == Support::Yes ? "yes" : "no";
}

std::string yes_or_no(bool value) { return value ? "yes" : "no"; }

std::string outcome_words(int outcome) {
  if (outcome == kAbort) return "abort";
  if (outcome == kSegfault) return "segfault";
  return outcome == kOutcomeUnknown ? "unconfirmed" : std::to_string(outcome);
}

std::string no_entry_words(const Failures& failures, const Release& release) {
  const bool differs = release.compressed_v2 == Support::Yes && failures.no_entry_compressed != failures.no_entry;
  return outcome_words(failures.no_entry) +
         (differs ? fmt::format(" ({} if compressed)", outcome_words(failures.no_entry_compressed)) : "");
}

}  // namespace

std::vector<std::string> feature_names(const Processor& processor) {
  std::vector<std::string> names;
  if (processor.has(kSramecc)) names.emplace_back("sramecc");
  if (processor.has(kXnack)) names.emplace_back("xnack");
  return names;
}

std::vector<std::string> pci_id_names(const Processor& processor) {
  std::vector<std::string> names;
  for (const uint16_t id : pci_ids_of(processor.name)) names.push_back(fmt::format("1002:{:04x}", id));
  return names;
}

std::vector<std::string> product_lines(const Processor& processor) {
  std::vector<std::string> lines;
  const Product* previous = nullptr;
  for (const Product* product : products_of(processor.name)) {
    if (previous != nullptr && previous->line == product->line) {
      lines.back().append(", ").append(product->model);
    } else {
      lines.emplace_back(product->name);
    }
    previous = product;
  }
  return lines;
}

const Release* last_release(const Processor& processor) {
  return all_releases().back().knows(processor) ? nullptr : last_release_knowing(processor);
}

std::string release_range(const Processor& processor) {
  const Release* first = first_release_knowing(processor);
  if (first == nullptr) return "none";
  if (processor.has(kSinceUnconfirmed)) return fmt::format("not before {} (unconfirmed)", first->name);
  return releases_knowing(processor);
}

std::optional<Fix> best_override(const Processor& processor) {
  const std::vector<const Processor*> candidates = override_candidates(processor);
  if (candidates.empty()) return std::nullopt;
  return override_fix(processor, *candidates.front());
}

std::vector<Detail> release_formats(const Release& release) {
  return {{"objects v2, v3", words_for(release.objects_before_v4)},
          {"objects v4", "yes"},
          {"objects v5", words_for(release.object_v5)},
          {"objects v6", words_for(release.object_v6)},
          {"compressed 2", words_for(release.compressed_v2)},
          {"compressed 3", words_for(release.compressed_v3)},
          {"generic targets", yes_or_no(release.generic_targets)},
          {"SPIR-V", yes_or_no(release.spirv)},
          {"kpack", words_for(release.kpack)}};
}

std::vector<Detail> release_failures(const Release& release) {
  return {{"load: no entry", no_entry_words(release.module, release)},
          {"load: refused", outcome_words(release.module.refused)},
          {"launch: no entry", no_entry_words(release.launch, release)},
          {"the same, opened late", outcome_words(release.late_no_entry)},
          {"launch: refused", outcome_words(release.launch.refused)},
          {"no entry breaks other bundles", yes_or_no(release.gaps_spread)},
          {"a GPU without code breaks", release.mixed_gpus == MixedGpus::BreakAll ? "all GPUs" : "later GPUs"}};
}

std::vector<std::string> wrap(std::string_view text, size_t width) {
  std::vector<std::string> lines;
  for (const std::string_view word : split(text, " ")) {
    if (lines.empty() || lines.back().size() + 1 + word.size() > width) {
      lines.emplace_back(word);
    } else {
      lines.back().append(" ").append(word);
    }
  }
  return lines;
}

}  // namespace gfxcheck
