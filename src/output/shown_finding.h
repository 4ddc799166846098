// A finding as people read it: a headline over labelled lines. Every format for people starts from this.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "findings/finding.h"

namespace gfxcheck {

/// The text is raw.
struct ShownFinding {
  Code code = Code::NotChecked;
  Severity severity = Severity::Error;
  bool is_exempt = false;
  std::string message;
  /// A line without a label continues the one before.
  std::vector<Detail> lines;
};

/// Unless `verbose`, long lists are cut short and the details that few need are left out.
ShownFinding shown_finding(const Finding& finding, bool verbose = false);

/// The severity, or "exempt".
std::string_view severity_label(const ShownFinding& finding);

}  // namespace gfxcheck
