// Which of the GPUs that a text names are in the failing machine.
//
// A text without headings may hold several people's posts, and one person may have several machines. So two GPUs count
// as one machine only if one block of output has both, or one sentence puts them together, or the log shows integrated
// graphics where the reporter speaks of a card. Among several candidates, the one beside the failing log is taken.
#include <algorithm>
#include <functional>
#include <limits>

#include "support/ranges.h"
#include "support/text.h"
#include "triage/facts.h"
#include "triage/gpu_mentions.h"
#include "triage/prose.h"

namespace gfxcheck::triage {
namespace {

using Mentions = std::vector<GpuMention>;

constinit const Pattern kTogether{
    R"(\b(?:both|beside|next to|alongside|plus|as well as|holds|i?gpus?:|(?:has|have|with) .* and)\b)"
    R"(| \+ |^\W*gpus?\W*:)"};

bool is_integrated(const GpuMention& mention) { return ReportedGpu{mention.target}.integrated(); }

Mentions those_that(const Mentions& mentions, const std::function<bool(const GpuMention&)>& wanted) {
  Mentions found;
  std::ranges::copy_if(mentions, std::back_inserter(found), wanted);
  return found;
}

Mentions with_role(const Mentions& mentions, Role role) {
  return those_that(mentions, [&](const GpuMention& one) { return one.role == role; });
}

// The last at or before the failure, or else the first after it.
const GpuMention& nearest(const Mentions& mentions, const Message* failure) {
  if (failure == nullptr || !failure->printed) return mentions.front();
  const auto after = std::ranges::find_if(
      mentions, [&](const GpuMention& one) { return one.place.line->number > failure->place.line->number; });
  return after == mentions.begin() ? *after : *(after - 1);
}

Mentions nearest_block(const Mentions& mentions, const Message* failure) {
  if (mentions.empty()) return {};
  const int block = nearest(mentions, failure).place.line->block;
  return those_that(mentions, [&](const GpuMention& one) { return one.place.line->block == block; });
}

// The first GPU of the nearest line, and those that the line puts beside it.
Mentions nearest_statement(const Mentions& mentions, const Message* failure) {
  if (mentions.empty()) return {};
  const Line* line = nearest(mentions, failure).place.line;
  const GpuMention& first = *find_where(mentions, [&](const GpuMention& one) { return one.place.line == line; });
  return those_that(mentions, [&](const GpuMention& one) {
    if (one.place.line != line) return false;
    if (one.target.processor == first.target.processor || is_integrated(one) != is_integrated(first)) return true;
    return !one.ambiguous && (one.role == Role::Field || kTogether.in(clause_at(one.place)));
  });
}

// rocminfo has the product two lines below the target, clinfo above it, and most programs on the same line.
bool describes_same_device(const GpuMention& product, const GpuMention& target) {
  if (!product.physical || product.ambiguous || target.physical || target.role >= Role::BuildFlag) return false;
  const Line& line = *product.place.line;
  if (&line == target.place.line) {
    return product.place.offset < target.place.offset &&
           (product.role == Role::Listed || text_before(target.place, 1) == "(") &&
           target.place.offset - product.place.offset < 32;
  }
  if (!target.place.line->folded.starts_with("name:")) return false;
  const auto distance = &line - target.place.line;
  if (line.folded.starts_with("board name")) return distance == -1;
  return line.folded.starts_with("marketing name") && distance > 0 && distance <= 2;
}

// Finds a product that a tool gave another processor's name, and takes that name out of the mentions.
void unmask(Mentions& mentions, Facts& facts) {
  for (size_t index = 0; index + 1 < mentions.size(); ++index) {
    const bool product_first = mentions[index].physical;
    const GpuMention& product = mentions[product_first ? index : index + 1];
    GpuMention& target = mentions[product_first ? index + 1 : index];
    if (target.target.processor == product.target.processor || !describes_same_device(product, target)) continue;
    // People mistake their card's target; only a tool's word shows an override.
    if (target.role != Role::Listed) {
      facts.machine.doubtful = true;
    } else if (!facts.machine.disguise) {
      facts.machine.disguise = {target.target, target.place};
    }
    target.target = product.target;
  }
  const Processor* posed_as = facts.posed_as();
  if (posed_as == nullptr) return;
  const GpuMention* real = find_where(mentions, [&](const GpuMention& one) {
    return one.role >= Role::Field && one.role <= Role::Listed && one.target.processor != posed_as->name;
  });
  if (real == nullptr) return;
  for (GpuMention& mention : mentions) {
    if (mention.physical || mention.target.processor != posed_as->name) continue;
    if (mention.role == Role::Listed || mention.role == Role::Blamed) mention.target = real->target;
    if (mention.role == Role::Words) mention.role = Role::Elsewhere;
  }
}

void add_gpus(const Mentions& mentions, ReportedMachine& machine) {
  for (const GpuMention& mention : mentions) {
    ReportedGpu* gpu = find_where(
        machine.gpus, [&](const ReportedGpu& one) { return one.target.processor == mention.target.processor; });
    if (gpu == nullptr && mention.ambiguous && !machine.gpus.empty()) continue;
    if (gpu == nullptr) {
      gpu = &machine.gpus.emplace_back(mention.target, mention.place);
      machine.doubtful = machine.doubtful || mention.ambiguous;
    }
    if (gpu->target == TargetId{gpu->target.processor}) gpu->target = mention.target;
    gpu->blamed = gpu->blamed || mention.role == Role::Blamed;
    gpu->listed = gpu->listed || mention.role == Role::Listed;
  }
}

bool has_card(const ReportedMachine& machine) { return !std::ranges::all_of(machine.gpus, &ReportedGpu::integrated); }

// What is said elsewhere adds to the machine if it agrees with the log, or if the log shows only integrated graphics.
void add_if_same_machine(const Mentions& mentions, ReportedMachine& machine) {
  const bool agrees = std::ranges::any_of(mentions, [&](const GpuMention& mention) {
    return std::ranges::any_of(
        machine.gpus, [&](const ReportedGpu& gpu) { return gpu.target.processor == mention.target.processor; });
  });
  if (agrees || machine.gpus.empty()) return add_gpus(mentions, machine);
  if (has_card(machine)) return;
  add_gpus(those_that(mentions, [](const GpuMention& one) { return !is_integrated(one); }), machine);
}

// Somebody who names a card and a CPU, with the target of its graphics, means to use the card.
Mentions named_in_words(const Mentions& mentions) {
  Mentions words = with_role(mentions, Role::Words);
  if (std::ranges::all_of(words, is_integrated)) return words;
  const Mentions cpus = with_role(mentions, Role::Cpu);
  return those_that(words, [&](const GpuMention& one) {
    return std::ranges::none_of(
        cpus, [&](const GpuMention& cpu) { return cpu.place.line == one.place.line && cpu.target == one.target; });
  });
}

void choose_gpus(const Mentions& mentions, const Message* failure, ReportedMachine& machine) {
  add_gpus(nearest_block(with_role(mentions, Role::Blamed), failure), machine);
  add_if_same_machine(nearest_block(with_role(mentions, Role::Listed), failure), machine);
  add_if_same_machine(nearest_statement(named_in_words(mentions), failure), machine);
  // A template's list often lacks integrated graphics, so its choice is never put beside them.
  const Mentions field = nearest_statement(with_role(mentions, Role::Field), nullptr);
  if (has_card(machine)) add_if_same_machine(field, machine);
  for (const Mentions& fallback : {field, nearest_statement(with_role(mentions, Role::Cpu), nullptr),
                                   nearest_statement(with_role(mentions, Role::Elsewhere), nullptr)}) {
    if (!machine.gpus.empty() || fallback.empty()) continue;
    const GpuMention& first = fallback.front();
    if (first.role == Role::Elsewhere && !first.physical) continue;
    add_gpus(fallback, machine);
    machine.doubtful = true;
  }
  std::ranges::stable_partition(machine.gpus, [](const ReportedGpu& gpu) { return !gpu.integrated(); });
}

// Below the failing log, a setting that follows another machine's GPU is that machine's.
void set_aside_others_variables(const Mentions& mentions, Facts& facts) {
  if (facts.deciding == nullptr) return;
  for (ReportedVariable& variable : facts.variables) {
    const Mentions between = those_that(mentions, [&](const GpuMention& one) {
      const bool is_named = one.physical && (one.role == Role::Words || one.role == Role::Elsewhere);
      return is_named && one.place.line > facts.deciding->place.line && one.place.line <= variable.place.line;
    });
    const auto is_last = [&](const ReportedGpu& gpu) {
      return gpu.target.processor == between.back().target.processor;
    };
    if (between.empty() || std::ranges::any_of(facts.machine.gpus, is_last)) continue;
    variable.tried = true;
    variable.helped = false;
  }
}

ReportedBuild build_among(const Mentions& mentions, const Message* failure) {
  Mentions targets = nearest_block(with_role(mentions, Role::BuildContent), failure);
  ReportedBuild build{.printed = !targets.empty()};
  if (targets.empty()) targets = with_role(mentions, Role::BuildFlag);
  for (const GpuMention& mention : targets) add_unique(build.targets, mention.target);
  if (!targets.empty()) build.place = targets.front().place;
  return build;
}

}  // namespace

void read_machine(Facts& facts) {
  Mentions mentions = find_gpu_mentions(facts.lines);
  facts.build = build_among(mentions, facts.deciding);
  unmask(mentions, facts);
  ReportedMachine& machine = facts.machine;
  choose_gpus(mentions, facts.deciding, machine);
  set_aside_others_variables(mentions, facts);
  const Processor* posed_as = facts.override_works() ? facts.posed_as() : nullptr;
  const auto tells_hardware = [](const GpuMention& one) { return one.physical || one.role == Role::Words; };
  machine.only_disguised = posed_as != nullptr && facts.gpu() != nullptr && facts.gpu()->info() == posed_as &&
                           std::ranges::none_of(mentions, tells_hardware);
  for (const GpuMention& mention : mentions) {
    const auto is_it = [&](const ReportedGpu& gpu) { return gpu.target.processor == mention.target.processor; };
    if (ReportedGpu* gpu = find_where(machine.gpus, is_it)) {
      const bool is_only_gpu = mention.role == Role::Cpu && !has_card(machine);
      gpu->named = gpu->named || mention.role == Role::Field || mention.role == Role::Words || is_only_gpu;
      continue;
    }
    if (mention.role == Role::Field) machine.other_in_field = {mention.target, mention.place};
    if (mention.role == Role::Cpu && has_card(machine)) machine.cpu_graphics = {mention.target, mention.place};
    if (mention.role == Role::Cpu && !has_card(machine)) machine.doubtful = true;
    if (mention.role >= Role::Words && mention.role <= Role::Blamed) machine.others_named = true;
  }
}

}  // namespace gfxcheck::triage
