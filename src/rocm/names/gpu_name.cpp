#include "rocm/names/gpu_name.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "rocm/names/product_match.h"
#include "rocm/override.h"
#include "rocm/product_table.h"
#include "support/ranges.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

using Gpus = std::vector<NamedGpu>;

constexpr size_t kLongestName = 200;

bool is_number(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

// Words that drivers and shops put after a name, and that don't change the processor.
bool is_filler(std::string_view word) {
  static constexpr std::string_view kFillers[] = {
      "graphics", "gfx",   "series", "gpu",  "igpu", "apu", "processor", "mobile", "oem",  "oam",         "vf",
      "hf",       "mxgpu", "dual",   "slot", "core", "oc",  "lp",        "gb",     "50th", "anniversary", "edition"};
  return has(kFillers, word) || (word.ends_with("gb") && is_number(word.substr(0, word.size() - 2)));
}

// Drops one filler at a time, since "6750 GRE 10GB" needs its last word.
std::vector<ProductMatch> match_without_fillers(std::string_view name) {
  std::vector<std::string> words = split_list(name, " \t-_");
  while (!words.empty()) {
    std::vector<ProductMatch> matches = match_products(name_key(join(words, " ")));
    const std::string last = name_key(words.back());
    if (!matches.empty() || !is_filler(last)) return matches;
    words.pop_back();
    if ((last == "core" || last == "gb") && !words.empty() && is_number(words.back())) words.pop_back();
  }
  return {};
}

// Several names for one device, as tools print them: "Ryzen 7 7840U w/ Radeon 780M Graphics", "Navi 21 [Radeon RX
// 6800/6800 XT / 6900 XT]", "Radeon Vega 8 (gfx90c)". Every word must belong, and the names must agree.
std::vector<ProductMatch> match_agreeing_names(const std::string& name) {
  const std::vector<ProductMention> mentions = find_product_mentions(name);
  if (mentions.empty()) return {};
  std::vector<const Product*> products = mentions.back().products;
  std::string rest = name;
  for (const ProductMention& mention : mentions) {
    rest.replace(mention.offset, mention.length, mention.length, ' ');
    std::erase_if(products, [&](const Product* product) {
      return std::ranges::none_of(mention.products,
                                  [&](auto* other) { return other->processor == product->processor; });
    });
  }
  for (const std::string& word : split_list(replace_all(rest, "(tm)", ""), " /[]()")) {
    if (find_processor(word) != nullptr) {
      std::erase_if(products, [&](const Product* product) { return product->processor != word; });
    } else if (!is_filler(word) && word != "w" && word != "with" && word != "radeon" && word != "vega") {
      return {};
    }
  }
  // A list of alternatives names no one product.
  const bool partial = contains(std::string_view(name).substr(mentions.back().offset), "/");
  std::vector<ProductMatch> matches;
  matches.reserve(products.size());
  for (const Product* product : products) matches.push_back({.product = product, .partial = partial});
  return matches;
}

std::optional<NamedGpu> find_product(const std::string& name, std::string_view typed) {
  std::vector<ProductMatch> matches = match_without_fillers(name);
  if (matches.empty()) matches = match_agreeing_names(name);
  const std::vector<const Product*> products = one_per_processor(matches);
  if (products.empty()) return std::nullopt;
  if (products.size() > 1) {
    std::vector<std::string> candidates;
    candidates.reserve(products.size());
    for (const Product* product : products)
      candidates.push_back(fmt::format("{} ({})", product->name, product->processor));
    throw UsageError(fmt::format("\"{}\" is ambiguous: it could be {}. Give the full name or the gfx number", typed,
                                 join(candidates)));
  }
  const bool whole = std::ranges::any_of(matches, [](const ProductMatch& match) { return !match.partial; });
  return NamedGpu{{std::string(products[0]->processor)}, whole ? std::string(products[0]->name) : ""};
}

// "1002:73bf" or "0x73bf"
const Processor* find_by_pci_id(std::string_view name, std::string_view typed) {
  const bool has_vendor = name.starts_with("1002:") || name.starts_with("0x1002:");
  if (has_vendor) name.remove_prefix(name.find(':') + 1);
  if (!has_vendor && !name.starts_with("0x")) return nullptr;
  if (name.starts_with("0x")) name.remove_prefix(2);
  const auto id = name.size() == 4 ? parse_unsigned(name, 16) : std::nullopt;
  if (const Processor* processor = id ? processor_for_pci_id(static_cast<uint16_t>(*id)) : nullptr) return processor;
  throw UsageError(
      fmt::format("\"{}\" is not the PCI id of a GPU that gfxcheck knows. Give the id of the VGA or display "
                  "controller, or the gfx number that rocminfo prints",
                  typed));
}

std::string_view other_maker(std::string_view name) {
  static constexpr std::string_view kNvidia[] = {"nvidia", "geforce", "rtx",  "gtx",  "quadro", "tesla", "titan",
                                                 "cuda",   "compute", "10de", "a100", "a800",   "h100",  "h200",
                                                 "h800",   "b200",    "v100", "p100", "gh200",  "gb200", "l40"};
  const std::string key = name_key(name);
  const auto opens = [&](std::string_view word) { return key.starts_with(word); };
  const bool compute_capability = opens("sm") && key.size() > 2 && is_digit(key[2]);
  if (std::ranges::any_of(kNvidia, opens) || compute_capability || key == "t4" || key == "l4") return "NVIDIA";
  return opens("intel") || name.starts_with("arc ") || name.starts_with("8086:") ? "Intel" : "";
}

// "gfx11", "gfx110X"
std::vector<std::string> processors_starting(std::string_view key) {
  key = key.substr(0, key.find('x', 3));
  std::vector<std::string> names;
  for (const Processor& processor : all_processors()) {
    const bool same_major = key.starts_with(fmt::format("gfx{}", gfx_version(processor).major));
    if (!processor.has(kGeneric) && same_major && processor.name.starts_with(key)) names.emplace_back(processor.name);
  }
  return names;
}

std::string suggestion_for(const std::string& name) {
  const std::string key = name_key(name);
  if (find_processor("gfx" + key) != nullptr) return "gfx" + key;
  if (const auto version = parse_override(name); version && find_processor(processor_name(*version)) != nullptr) {
    return processor_name(*version);
  }
  std::vector<std::string> names = all_families();
  for (const Processor& processor : all_processors()) names.emplace_back(processor.name);
  // Swapped letters count as two edits, which is more than a short name is allowed.
  const auto* shuffled =
      find_where(names, [&](const std::string& other) { return std::ranges::is_permutation(key, other); });
  if (shuffled != nullptr) return *shuffled;
  if (const auto closest = closest_match(key, names)) return *closest;
  if (const std::string_view product = closest_product(key); !product.empty()) return std::string(product);
  std::vector<std::string> mentioned;
  for (const ProductMention& mention : find_product_mentions(name)) add_unique(mentioned, mention.products[0]->name);
  return join(mentioned);
}

[[noreturn]] void refuse_unknown(const std::string& name, std::string_view typed) {
  if (const std::string_view maker = other_maker(name); !maker.empty()) {
    throw UsageError(fmt::format("\"{}\" names an {} GPU; gfxcheck checks AMD GPUs only", typed, maker));
  }
  if (const std::string base = name.substr(0, name.find('-'));
      name == base + "-strict" && find_processor(base) != nullptr) {
    throw UsageError(fmt::format(
        "\"{}\" is an early revision of {} with a target of its own, which gfxcheck's tables lack", typed, base));
  }
  const std::string key = name_key(name);
  std::vector<std::string> candidates = processors_starting(key);
  for (const std::string& family : all_families()) {
    if (key.size() >= 3 && key != "gfx" && family.starts_with(key)) candidates.push_back(family);
  }
  if (candidates.size() > 1)
    throw UsageError(fmt::format("\"{}\" is ambiguous: it could be {}", typed, join(candidates)));
  if (key.size() == 6 && key.starts_with("gfx60")) {
    throw UsageError(fmt::format("\"{}\" is older than gfx700, the first processor that ROCm has run on", typed));
  }
  if (key.size() == 7 && key.starts_with("gfx1") && is_number(key.substr(3))) {
    const std::string closest = suggestion_for(name);
    throw UsageError(fmt::format("unknown GPU \"{}\"{} If rocminfo prints this name, use a newer gfxcheck", typed,
                                 closest.empty() ? "." : fmt::format("; did you mean {}?", closest)));
  }
  if (contains(key, "ryzen") || contains(key, "epyc") || contains(key, "threadripper")) {
    const std::string_view closest = closest_product(key);
    throw UsageError(fmt::format("\"{}\" is not a CPU that is known to have integrated graphics{}", typed,
                                 closest.empty() ? "" : fmt::format("; did you mean {}?", closest)));
  }
  if (key.ends_with("radeongraphics") || key.ends_with("radeon")) {
    throw UsageError(
        fmt::format("\"{}\" is what many GPUs call themselves. Give the model, the CPU's name for "
                    "integrated graphics, or the gfx number that rocminfo prints",
                    typed));
  }
  throw UnknownGpu(typed, suggestion_for(name));
}

Gpus find_gpus(const std::string& name, std::string_view typed) {
  const Processor* processor = find_processor(name);
  if (processor == nullptr) processor = find_processor(name_key(name));
  if (processor == nullptr) processor = find_by_pci_id(name, typed);
  if (processor != nullptr && processor->has(kGeneric)) {
    throw UsageError(fmt::format("{} is a compiler target, not a GPU. Name the processors that it covers: {}",
                                 processor->name, join(processors_covered_by(*processor), ",")));
  }
  if (processor != nullptr) return {{.target = {std::string(processor->name)}}};

  Gpus gpus;
  for (const Processor* member : family_members(find_family(name)))
    gpus.push_back({.target = {std::string(member->name)}});
  if (!gpus.empty()) return gpus;
  if (auto gpu = find_product(name, typed)) return {std::move(*gpu)};
  refuse_unknown(name, typed);
}

// Takes the features off the end of `name`. File names join them with "-" or "_" rather than ":".
TargetId take_features(std::string& name, std::string_view typed) {
  size_t start = std::min(name.find("xnack"), name.find("sramecc"));
  if (start == std::string::npos && name.starts_with("gfx") && contains(name, ":")) start = name.find(':') + 1;
  if (start == std::string::npos) return {};
  std::string features = replace_all(name.substr(start), " ", "");
  for (const std::string feature : {"xnack", "sramecc"}) {
    for (const char* joint : {"+-", "--", "+_", "-_"}) {
      features = replace_all(features, joint + feature, fmt::format("{}:{}", joint[0], feature));
    }
  }
  const auto target = parse_target_id("gpu:" + features);
  name.resize(start);
  name.resize(name.find_last_not_of(":-_ ") + 1);
  if (!target || name.empty()) {
    throw UsageError(
        fmt::format("can't read the features of \"{}\". They are xnack and sramecc, each at most once "
                    "and followed by + or -, as in gfx90a:sramecc+:xnack-",
                    typed));
  }
  return *target;
}

// Without the quotes and brackets that come along from a script, and without a target triple.
std::string bare_name(std::string_view typed) {
  std::string name = replace_all(replace_all(lowercase(typed), "\u00a0", " "), "\ufeff", "");
  name.erase(0, name.find_first_not_of("\"'[ "));
  name.resize(name.find_last_not_of("\"'] ") + 1);
  const size_t triple = name.find("amdgcn-amd-amdhsa-");
  if (triple != std::string::npos && name.find("gfx", triple) != std::string::npos)
    name.erase(0, name.find("gfx", triple));
  return name;
}

Gpus parse_name(std::string_view typed) {
  if (typed.size() > kLongestName) {
    throw UsageError(fmt::format("\"{}...\" is too long for a GPU's name", typed.substr(0, 40)));
  }
  std::string name = bare_name(typed);
  const TargetId features = take_features(name, typed);
  Gpus gpus = find_gpus(name, typed);
  for (NamedGpu& gpu : gpus) {
    const auto require = [&](Feature feature, ProcessorTrait trait, const char* feature_name) {
      if (feature == Feature::Any || gpu.target.info()->has(trait)) return;
      throw UsageError(
          fmt::format("{} has no {} setting; leave it out of \"{}\"", gpu.target.processor, feature_name, typed));
    };
    require(features.xnack, kXnack, "xnack");
    require(features.sramecc, kSramecc, "sramecc");
    gpu.target = with_usual_features({gpu.target.processor, features.sramecc, features.xnack});
  }
  return gpus;
}

// Blanks separate names only where each word is a name by itself, as in "gfx90a gfx942".
std::vector<std::string> split_at_blanks(const std::string& item) {
  std::vector<std::string> words = split_list(item, " \t");
  const auto stands_alone = [](const std::string& word) {
    const std::string name = bare_name(word);
    return (name.starts_with("gfx") && name.size() > 3) || !find_family(name).empty();
  };
  if (words.size() > 1 && std::ranges::all_of(words, stands_alone)) return words;
  return {item};
}

}  // namespace

UnknownGpu::UnknownGpu(std::string_view typed, const std::string& suggestion)
    : UsageError(suggestion.empty() ? fmt::format("unknown GPU \"{}\". Give a processor (gfx1030), a product (RX 6800 "
                                                  "XT) or a family (rdna3); gfxcheck explain gpus lists them",
                                                  typed)
                                    : fmt::format("unknown GPU \"{}\"; did you mean {}?", typed, suggestion)),
      suggestion_(suggestion) {}

std::vector<NamedGpu> parse_gpu_list(std::string_view list) {
  Gpus gpus;
  for (const std::string& item : split_list(list, ",;\n")) {
    for (const std::string& name : split_at_blanks(item)) {
      for (NamedGpu& gpu : parse_name(name)) {
        const auto same = [&](const NamedGpu& other) { return other.target == gpu.target; };
        if (std::ranges::none_of(gpus, same)) gpus.push_back(std::move(gpu));
      }
    }
  }
  if (gpus.empty()) throw UsageError("the list of GPUs is empty. Name one, such as gfx1030 or \"RX 6800 XT\"");
  return gpus;
}

std::vector<std::string> all_families() {
  std::vector<std::string> families;
  for (const Processor& processor : all_processors()) {
    if (!product_series(processor.name).empty()) add_unique(families, processor.family);
  }
  return families;
}

std::string_view find_family(std::string_view typed) {
  std::string key = name_key(typed);
  if (key.starts_with("amd")) key.erase(0, 3);
  if (key == "vega") return "gcn5";
  const auto processors = all_processors();
  const Processor* member = find_where(processors, [&](const Processor& processor) {
    return processor.family == key && !product_series(processor.name).empty();
  });
  return member == nullptr ? std::string_view() : member->family;
}

std::vector<const Processor*> family_members(std::string_view family) {
  std::vector<const Processor*> members;
  for (const Processor& processor : all_processors()) {
    if (processor.family == family && !processor.has(kGeneric)) members.push_back(&processor);
  }
  std::erase_if(members, [](const Processor* member) {
    return std::ranges::none_of(product_rows(), [&](const ProductRow& row) { return row.processor == member->name; });
  });
  return members;
}

std::vector<std::string> processors_covered_by(const Processor& generic) {
  std::vector<std::string> names;
  for (const Processor& processor : all_processors()) {
    if (processor.generic == generic.name) names.emplace_back(processor.name);
  }
  return names;
}

}  // namespace gfxcheck
