#include "output/shown_finding.h"

#include "output/labels.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

void add_list(const char* label, std::span<const std::string> items, size_t most, std::vector<Detail>& lines) {
  // "and 1 more" would take the line that the item itself could have.
  const size_t shown = items.size() - 1 <= most ? items.size() : std::min(items.size(), most);
  for (size_t index = 0; index < shown; ++index) lines.push_back({index == 0 ? label : "", items[index]});
  if (shown < items.size()) lines.push_back({"", "and " + counted(items.size() - shown, "more", "more")});
}

void add_files(const Finding& finding, bool verbose, std::vector<Detail>& lines) {
  if (finding.paths.size() < 2) return;
  // A headline that is made from a cause begins with the first file.
  const bool names_first = finding.cause.reason != nullptr;
  const std::vector<std::string> paths = texts_of(finding.paths);
  add_list(names_first ? "also" : "files", std::span(paths).subspan(names_first ? 1 : 0), verbose ? SIZE_MAX : 4,
           lines);
}

void add_kernels(const Finding& finding, bool verbose, std::vector<Detail>& lines) {
  constexpr size_t kMostKernels = 3;
  constexpr size_t kLongestName = 110;
  for (const std::string& name : finding.kernels) {
    const auto index = static_cast<size_t>(&name - finding.kernels.data());
    if (index == kMostKernels && !verbose) return;
    const bool is_cut = name.size() > kLongestName && !verbose;
    lines.push_back({index == 0 ? "kernels" : "", is_cut ? name.substr(0, kLongestName) + "..." : name});
  }
}

}  // namespace

std::string_view severity_label(const ShownFinding& finding) {
  return finding.is_exempt ? "exempt" : to_string(finding.severity);
}

ShownFinding shown_finding(const Finding& finding, bool verbose) {
  std::vector<Detail> lines;
  std::vector<Detail> after_fixes;
  add_files(finding, verbose, lines);
  for (const Detail& detail : finding.details) {
    if (verbose || !detail.verbose) (detail.label == kNotAFix ? after_fixes : lines).push_back(detail);
  }
  add_kernels(finding, verbose, lines);
  if (finding.symptom) lines.push_back({finding.symptom->seen ? "seen" : kSymptomLabel, finding.symptom->text});
  for (const Fix& fix : finding.fixes)
    lines.push_back({&fix == finding.fixes.data() ? kFixLabel : kOtherFixLabel, fix.text});
  lines.insert(lines.end(), after_fixes.begin(), after_fixes.end());
  if (finding.exemption) lines.push_back({"exempt", *finding.exemption});
  return {finding.code, finding.severity, finding.exemption.has_value(), finding.message, std::move(lines)};
}

}  // namespace gfxcheck
