#include <fmt/core.h>

#include <utility>

#include "commands/command.h"
#include "commands/explain/explanation.h"
#include "commands/explain/reference.h"
#include "output/markdown.h"
#include "rocm/names/product_match.h"
#include "support/ranges.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

constexpr size_t kLongestQuestion = 1000;

// Also as a report prints it: "error[target-missing]:".
const CatalogueEntry* find_finding(std::string_view words) {
  if (const size_t open = words.find('['); open != std::string_view::npos) {
    words = words.substr(open + 1, words.find(']', open) - open - 1);
  }
  const auto entries = catalogue();
  return find_where(entries, [&](const CatalogueEntry& entry) { return name_key(entry.name) == name_key(words); });
}

// The number of "303" or "HIP error 303". A longer bare number is a product's.
std::optional<uint64_t> error_number(std::string_view key) {
  const size_t length = key.size();
  for (const std::string_view word : {"hip", "error", "code"}) {
    if (key.starts_with(word)) key.remove_prefix(word.size());
  }
  return key.size() < length || length <= 3 ? parse_unsigned(key) : std::nullopt;
}

// Its name or text may be part of a pasted line.
const HipError* find_error(const std::string& key) {
  const auto errors = hip_errors();
  if (const auto number = error_number(key)) {
    const HipError* error = find_where(errors, [&](const HipError& e) { return std::cmp_equal(e.number, *number); });
    if (error != nullptr) return error;
    std::vector<std::string> numbers;
    for (const HipError& known : errors) numbers.push_back(std::to_string(known.number));
    throw UsageError(fmt::format("HIP error {} is not one that gfxcheck explains. Loading GPU code gives {}", *number,
                                 join(numbers)));
  }
  return find_where(errors, [&](const HipError& error) { return contains(key, name_key(error.text)); });
}

// Whole words only: hipErrorInvalidValue must not stand in for a longer name.
const HipError* find_error_by_name(std::string_view words) {
  for (const std::string_view word : split(words, " :,()[]'\"")) {
    const HipError* error = word.size() > 3 ? find_hip_error(word) : nullptr;
    if (error != nullptr) return error;
  }
  return nullptr;
}

std::vector<Topic> find_override(const std::string& words) {
  const size_t equals = words.find('=');
  if (name_key(words.substr(0, equals)) == name_key(kOverrideVariable)) {
    if (equals == std::string::npos) return {OverrideTopic{}};
    return {OverrideTopic{replace_all(replace_all(words.substr(equals + 1), "\"", ""), "'", "")}};
  }
  const auto version = parse_override(words);
  if (!version || find_processor(processor_name(*version)) == nullptr) return {};
  // "10.3.0" is an override's value, and "10.1.0" is both that and a release.
  const auto release = parse_rocm_version(words);
  if (release && is_listed_release(*release)) return {parse_release(words), OverrideTopic{words}};
  return {OverrideTopic{words}};
}

bool looks_like_release(const std::string& words) {
  return name_key(words).starts_with("rocm") || parse_rocm_version(words) ||
         (is_digit(words[0]) && lowercase(words).ends_with(".x"));
}

std::optional<std::string> closest_topic(const std::string& words) {
  std::vector<std::string> names{std::string(kOverrideVariable)};
  for (const CatalogueEntry& entry : catalogue()) names.emplace_back(entry.name);
  for (const Reference& reference : all_references()) names.emplace_back(reference.name);
  for (const HipError& error : hip_errors()) append(names, {std::string(error.name), std::string(error.text)});
  if (auto closest = closest_match(words, names)) return closest;
  std::erase_if(names, [&](const std::string& name) { return !contains(name_key(name), name_key(words)); });
  if (names.empty() || name_key(words).size() < 4) return std::nullopt;
  return join(names, " or ");
}

std::vector<Topic> find_gpus(const std::string& words) {
  try {
    const std::vector<NamedGpu> gpus = parse_gpu_list(words);
    return {gpus.begin(), gpus.end()};
  } catch (const UnknownGpu& unknown) {
    const std::string suggestion = closest_topic(words).value_or(unknown.suggestion());
    if (!suggestion.empty())
      throw UsageError(fmt::format("nothing is called \"{}\"; did you mean {}?", words, suggestion));
    throw UsageError(
        fmt::format("nothing is called \"{}\". explain takes a finding code, a HIP error, a GPU or a ROCm "
                    "release; the words findings, gpus and releases list them",
                    words));
  }
}

std::vector<Topic> find_topics(const std::string& words) {
  if (words.empty()) throw UsageError("say what to explain: a finding code, a HIP error, a GPU or a ROCm release");
  if (const CatalogueEntry* entry = find_finding(words)) return {*entry};
  if (auto topics = find_override(words); !topics.empty()) return topics;
  if (const HipError* error = find_error_by_name(words)) return {*error};
  if (const HipError* error = find_error(name_key(words))) return {*error};
  if (looks_like_release(words)) return {parse_release(words)};
  if (const std::string_view family = find_family(words); !family.empty()) return {FamilyTopic{family}};
  const Processor* processor = find_processor(lowercase(words));
  if (processor != nullptr && processor->has(kGeneric)) return {NamedGpu{.target = {std::string(processor->name)}}};
  return find_gpus(words);
}

class ExplainCommand final : public Command {
 public:
  std::string name() const override { return "explain"; }
  std::string summary() const override { return "Explain a finding code, a HIP error, a GPU or a ROCm release"; }
  std::vector<Format> formats() const override { return {Format::Text, Format::Json, Format::Markdown}; }

  void declare(Options& options) override {
    options.arguments("WHAT", words_,
                      "Such as target-missing, 303, RX 6700 XT, rdna3, 6.2 or HSA_OVERRIDE_GFX_VERSION. The words "
                      "findings, gpus and releases give whole tables");
  }

  Outcome run(const Invocation& invocation) override {
    const std::string words(trim(join(words_, " ")));
    if (words.size() > kLongestQuestion) throw UsageError("that is too long to explain; gfxcheck triage reads logs");
    const auto references = all_references();
    const Reference* reference = find_where(references, [&](const Reference& r) { return r.name == lowercase(words); });
    if (reference != nullptr && invocation.format == Format::Text) return {0, reference->overview()};
    if (reference != nullptr && invocation.format == Format::Markdown) return {0, reference_markdown(*reference)};

    const std::vector<Topic> topics = reference != nullptr ? reference->topics() : find_topics(words);
    if (invocation.format == Format::Json) return {0, explanations_json(topics)};
    if (invocation.format == Format::Markdown) return {0, markdown_block(explanations_text(topics, Style{}))};
    return {0, explanations_text(topics, invocation.style)};
  }

 private:
  std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Command> make_explain_command() { return std::make_unique<ExplainCommand>(); }

}  // namespace gfxcheck
