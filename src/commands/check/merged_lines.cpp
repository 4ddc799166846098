#include "commands/check/merged_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "output/labels.h"
#include "rules/machine/override_rules.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::string with_word_marked(std::string_view text, std::string_view word, std::string_view mark) {
  std::string result;
  for (size_t at = 0; (at = text.find(word)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(at + word.size());
    // gfx90 is no part of gfx900, nor 7.1 of 7.10, 7.1.1 or 7.1-debian.
    const bool goes_on = (!rest.empty() && is_alphanumeric(rest[0])) || rest.starts_with("-debian") ||
                         (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]));
    result.append(text.substr(0, at)).append(goes_on ? word : mark);
    text = rest;
  }
  return result.append(text);
}

/// Adds what `merged` lacks of `items`, each before the next of them that it has, so that both orders are kept.
void merge_in_order(std::vector<std::string>& merged, const std::vector<std::string>& items) {
  auto next = merged.end();
  for (auto item = items.rbegin(); item != items.rend(); ++item) {
    const auto known = std::ranges::find(merged, *item);
    next = known != merged.end() ? known : merged.insert(next, *item);
  }
}

/// Results come in their order, so only the last can be the same.
void add_result(const Result* result, Results& results) {
  if (results.empty() || results.back() != result) results.push_back(result);
}

/// The lines of one label.
struct Section {
  std::vector<std::string> texts;
  std::map<std::string, Results> results_of;
  Results results;
  /// Each result's lines are one list, as files and kernels are, rather than statements of their own.
  bool is_list = false;
};

class LineMerger {
 public:
  LineMerger(const std::vector<ResultLines>& members, bool verbose) : verbose_(verbose) {
    for (const ResultLines& member : members) {
      add_result(member.result, all_);
      for (const Detail& line : member.lines) {
        gpus_with_[line.text].insert(member.result->gpu.reported.processor);
        releases_with_[line.text].insert(member.result->rocm.release.name);
      }
    }
    for (const ResultLines& member : members) add(member);
  }

  std::vector<Detail> lines(const Scopes& scopes) const {
    std::vector<Detail> lines;
    for (const std::string& label : labels_) append(lines, lines_of(label, scopes));
    return lines;
  }

 private:
  /// A name in a line that other GPUs or releases have too is a fact of the file, and stays.
  std::string marked(const std::string& text, const Result& result) const {
    if (verbose_) return text;
    // Readers put their GPU's real name for the mark, which is not the one that an override gives it.
    const std::string gpu_marked =
        !is_overridden(result.gpu) && gpus_with_.at(text).size() == 1 ? with_own_gpu_marked(text, result) : text;
    return releases_with_.at(text).size() == 1 ? with_own_release_marked(gpu_marked, result) : gpu_marked;
  }

  void add(const ResultLines& member) {
    std::vector<std::string> labels;
    std::map<std::string, std::vector<std::string>> texts;
    std::string label;
    for (const Detail& line : member.lines) {
      if (!line.label.empty() && line.label != kOtherFixLabel) label = line.label;
      add_unique(labels, label);
      Section& section = sections_[label];
      section.is_list = section.is_list || line.label.empty();
      Results& results = section.results_of[texts[label].emplace_back(marked(line.text, *member.result))];
      add_result(member.result, results);
      add_result(member.result, section.results);
    }
    merge_in_order(labels_, labels);
    for (const auto& [name, own] : texts) merge_in_order(sections_[name].texts, own);
  }

  static std::string filled(const std::string& text, const Results& results) {
    const std::string& first = results.front()->gpu.reported.processor;
    const bool is_one_gpu =
        std::ranges::all_of(results, [&](const Result* result) { return result->gpu.reported.processor == first; });
    return replace_all(replace_all(text, kOwnGpu, is_one_gpu ? std::string_view(first) : kAnyGpu), kOwnRelease,
                       releases_of(results));
  }

  std::vector<Detail> lines_of(const std::string& label, const Scopes& scopes) const {
    constexpr size_t kMostVariants = 4;
    const Section& section = sections_.at(label);
    const bool is_fix = label == kFixLabel;
    // A result lacks a symptom where another failure comes first, which is not worth a longer line.
    const Results& among = label == kSymptomLabel ? section.results : all_;
    std::vector<Detail> lines;
    size_t variants = 0;
    for (const std::string& text : section.texts) {
      const Results& results = section.results_of.at(text);
      const std::string scope = scopes.telling(results, among);
      if (!scope.empty() && !is_fix && !verbose_ && ++variants > kMostVariants) continue;
      std::string shown_label = label;
      if (!lines.empty() && is_fix) shown_label = kOtherFixLabel;
      if (!lines.empty() && !is_fix && (section.is_list || !scope.empty())) shown_label.clear();
      lines.push_back({shown_label, (scope.empty() ? "" : "for " + scope + ": ") + filled(text, results)});
    }
    if (variants > kMostVariants)
      lines.push_back({"", fmt::format("and {} more, which --verbose shows", variants - kMostVariants)});
    return lines;
  }

  bool verbose_;
  Results all_;
  std::map<std::string, std::set<std::string>> gpus_with_;
  std::map<std::string, std::set<std::string>> releases_with_;
  std::vector<std::string> labels_;
  std::map<std::string, Section> sections_;
};

}  // namespace

std::string with_own_gpu_marked(std::string_view text, const Result& result) {
  return with_word_marked(text, result.gpu.reported.processor, kOwnGpu);
}

std::string with_own_release_marked(std::string_view text, const Result& result) {
  return with_word_marked(text, "ROCm " + result.rocm.release.name, "ROCm " + std::string(kOwnRelease));
}

std::vector<Detail> merged_lines(const std::vector<ResultLines>& members, const Scopes& scopes, bool verbose) {
  if (members.size() == 1) return members.front().lines;
  return LineMerger(members, verbose).lines(scopes);
}

}  // namespace gfxcheck
