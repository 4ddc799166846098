#include "commands/explain/explanation.h"

#include <fmt/core.h>

#include "commands/explain/table_facts.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr size_t kPageWidth = 116;
constexpr size_t kLabelWidth = 14;

// The first of these that a page mentions is the one that its reader will have to set.
constexpr std::string_view kAssignments[] = {"HSA_OVERRIDE_GFX_VERSION=X.Y.Z", "HSA_XNACK=1",
                                             "HIP_VISIBLE_DEVICES=0",          "ROCBLAS_TENSILE_LIBPATH=FOLDER",
                                             "LOADER_ENABLE_LOGGING=1",        "LD_LIBRARY_PATH=FOLDER"};

void add_detail(Explanation& explanation, const std::string& label, const std::string& text) {
  if (!text.empty()) explanation.details.push_back({label, text});
}

template <class Predicate>
std::string processors_where(Predicate predicate) {
  std::vector<std::string> names;
  for (const Processor& processor : all_processors()) {
    if (!processor.has(kGeneric) && predicate(processor)) names.emplace_back(processor.name);
  }
  return join(names);
}

Explanation explanation_of(const CatalogueEntry& entry) {
  std::string text(entry.page);
  const auto* assignment =
      find_where(kAssignments, [&](std::string_view a) { return contains(entry.page, a.substr(0, a.find('='))); });
  if (assignment != nullptr) text += "\n\n" + how_to_set(*assignment);
  return {"finding", std::string(entry.name), std::string(entry.summary), {}, text};
}

Explanation explanation_of(const HipError& error) {
  return {"hip-error",
          std::string(error.name),
          fmt::format("HIP error {}, \"{}\"", error.number, error.text),
          {},
          join(wrap(error.meaning, kPageWidth), "\n") + "\n\nTo find the cause, run gfxcheck on the file that failed."};
}

Explanation explanation_of_generic(const Processor& generic) {
  Explanation explanation{"generic-target", std::string(generic.name), "a compiler target for several processors"};
  add_detail(explanation, "covers", join(processors_covered_by(generic)));
  add_detail(explanation, "features", join(feature_names(generic)));
  add_detail(explanation, "ROCm", release_range(generic) + ", with code object version 6");
  add_detail(explanation, "build with", fmt::format("--offload-arch={} -mcode-object-version=6", generic.name));
  return explanation;
}

std::string feature_words(const TargetId& gpu) {
  std::vector<std::string> words;
  for (const auto& [name, feature] : {std::pair{"sramecc", gpu.sramecc}, std::pair{"xnack", gpu.xnack}}) {
    if (feature != Feature::Any)
      words.push_back(fmt::format("{} (taken as {})", name, feature == Feature::On ? "on" : "off"));
  }
  return words.empty() ? "none" : join(words);
}

Explanation explanation_of(const NamedGpu& gpu) {
  const Processor& processor = *gpu.target.info();
  if (processor.has(kGeneric)) return explanation_of_generic(processor);
  Explanation explanation{"gpu", std::string(processor.name), gpu.product};
  if (gpu.product.empty()) explanation.summary = product_series(processor.name);
  if (explanation.summary.empty()) explanation.summary = "no known product reports this processor";

  add_detail(explanation, "family",
             fmt::format("{}{}", processor.family, processor.has(kIntegrated) ? ", integrated" : ""));
  add_detail(explanation, "products", join(product_lines(processor), "; "));
  add_detail(explanation, "code names", join(code_names_of(processor.name)));
  add_detail(explanation, "PCI ids", join(pci_id_names(processor)));
  add_detail(explanation, "features", feature_words(gpu.target));
  add_detail(explanation, "LDS", human_size(processor.lds_bytes) + " of shared memory for a workgroup");
  add_detail(explanation, "generic", std::string(processor.generic));
  add_detail(explanation, "ROCm",
             release_range(processor) +
                 (first_release_knowing(processor) == nullptr ? "" : "; its libraries may still lack code for it"));
  add_detail(explanation, "build with", fmt::format("--offload-arch={}", processor.name));
  const std::optional<Fix> fix = best_override(processor);
  if (!fix) {
    add_detail(explanation, "override", "none is advised: use code built for this processor");
    return explanation;
  }
  add_detail(explanation, "override",
             fmt::format("on Linux, where a file has code for {} and none for {}: {}",
                         override_candidates(processor).front()->name, processor.name, fix->text));
  explanation.text = how_to_set(fmt::format("{}={}", kOverrideVariable, fix->value));
  return explanation;
}

Explanation explanation_of(const FamilyTopic& family) {
  Explanation explanation{"family", std::string(family.name), "a family of processors"};
  const std::vector<const Processor*> members = family_members(family.name);
  for (const Processor* member : members) {
    add_detail(explanation, std::string(member->name),
               fmt::format("{}; ROCm: {}", product_series(member->name), release_range(*member)));
  }
  const std::string unsold =
      processors_where([&](const Processor& other) { return other.family == family.name && !has(members, &other); });
  if (!unsold.empty()) add_detail(explanation, "left out", unsold + ": no known product reports these");
  return explanation;
}

std::string_view basis_words(Basis basis) {
  switch (basis) {
    case Basis::Measured: return "rules measured on a real runtime of this release, without a GPU";
    case Basis::MeasuredInPart: return "rules measured on a build of this release's HIP, with parts of 7.2 under it";
    case Basis::NearBuild: return "rules taken from a near build: a development commit, or Debian's";
    case Basis::Source: return "rules read from source, not measured";
    case Basis::Assumed: break;
  }
  return "rules assumed from a neighbouring release";
}

Explanation explanation_of(const Release& release) {
  Explanation explanation{"release", release.name, fmt::format("a ROCm release; {}", basis_words(release.basis))};
  add_detail(explanation, "runtime",
             fmt::format("libamdhip64.so.{}, HIP {}", release.hip_soname(), to_string(release.hip_version)));
  const auto formats = [&](std::string_view answer) {
    std::vector<std::string> labels;
    for (const Detail& format : release_formats(release)) {
      if (format.text == answer) labels.push_back(format.label);
    }
    return join(labels, "; ");
  };
  add_detail(explanation, "loads", formats("yes"));
  add_detail(explanation, "unconfirmed", formats("unconfirmed"));
  add_detail(explanation, "refuses", formats("no"));
  add_detail(explanation, "knows", processors_where([&](const Processor& processor) {
               return release.knows(processor) && !processor.has(kSinceUnconfirmed);
             }));
  if (release.processor_fallback) add_detail(explanation, "patched", "code for some related processors loads too");
  if (release.oldest_doorbell_type > 0) add_detail(explanation, "mind", "one gfx7 or gfx8 card stops HIP for all GPUs");
  if (release.override_keeps_major) {
    add_detail(explanation, "mind", "an override to another generation than any GPU's own leaves no GPU at all");
  }
  std::vector<std::vector<std::string>> rows;
  for (const Detail& failure : release_failures(release)) rows.push_back({failure.label, failure.text});
  explanation.text =
      "How a module load or a kernel launch fails (numbers are HIP errors):\n\n" + table_text(rows, "    ");
  explanation.text.pop_back();
  return explanation;
}

void add_value_details(Explanation& explanation, const std::string& value) {
  const std::optional<GfxVersion> version = parse_override(value);
  const Processor* posed_as = version ? find_processor(processor_name(*version)) : nullptr;
  if (posed_as == nullptr) {
    add_detail(explanation, "value",
               fmt::format("\"{}\" {}", value, version ? "names no known processor" : "is malformed"));
    return;
  }
  const auto with_risk = [&](OverrideRisk risk) {
    return processors_where([&](const Processor& physical) { return override_risk(physical, *posed_as) == risk; });
  };
  add_detail(explanation, "value", fmt::format("{} stands for {}", to_string(*version), posed_as->name));
  add_detail(explanation, "safe on", with_risk(OverrideRisk::Safe));
  add_detail(explanation, "risky on", with_risk(OverrideRisk::Risky));
  add_detail(explanation, "harmful on", "every other processor");
}

Explanation explanation_of(const OverrideTopic& topic) {
  Explanation explanation{"variable",
                          std::string(kOverrideVariable),
                          "makes the runtime take a GPU for another processor",
                          {},
                          explanation_of(entry_for(Code::BadOverride)).text};
  if (topic.value) {
    add_value_details(explanation, *topic.value);
  } else {
    for (const Processor& posed_as : all_processors()) {
      const std::string users = processors_where([&](const Processor& p) { return p.safe_stand_in == posed_as.name; });
      if (!users.empty())
        add_detail(explanation, "safe", fmt::format("{} on {}", to_string(gfx_version(posed_as)), users));
    }
    add_detail(explanation, "risky", std::string(kRiskyOverrideReason));
  }
  add_detail(explanation, "one GPU",
             fmt::format("from ROCm {}, {}_N is for the GPU that rocminfo shows as Node N. From {} it is the only way "
                         "where the machine has GPUs of two generations",
                         first_release_with(&Release::per_node_override)->name, kOverrideVariable,
                         first_release_with(&Release::override_keeps_major)->name));
  add_detail(explanation, "no effect", "on Windows and WSL");
  return explanation;
}

}  // namespace

Explanation explain(const Topic& topic) {
  return std::visit([](const auto& subject) { return explanation_of(subject); }, topic);
}

std::string explanations_text(const std::vector<Topic>& topics, const Style& style) {
  std::vector<std::string> pages;
  for (const Topic& topic : topics) {
    const Explanation explanation = explain(topic);
    std::string page = fmt::format("{}: {}\n", style.bold(explanation.name), explanation.summary);
    for (const Detail& detail : explanation.details) {
      std::string_view label = detail.label;
      for (const std::string& line : wrap(detail.text, kPageWidth - kLabelWidth)) {
        page += labelled_line(label, line, style);
        label = {};
      }
    }
    if (!explanation.text.empty()) page += "\n" + explanation.text + "\n";
    pages.push_back(std::move(page));
  }
  return join(pages, "\n");
}

}  // namespace gfxcheck
