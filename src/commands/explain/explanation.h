// What `explain` says about one thing from the tables.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "findings/catalogue.h"
#include "output/terminal.h"
#include "rocm/hip_error.h"
#include "rocm/names/gpu_name.h"
#include "rocm/release.h"

namespace gfxcheck {

struct FamilyTopic {
  std::string_view name;
};

struct OverrideTopic {
  std::optional<std::string> value;
};

/// A NamedGpu here may be a generic target too.
using Topic = std::variant<CatalogueEntry, HipError, NamedGpu, FamilyTopic, Release, OverrideTopic>;

/// The parts that every format shows.
struct Explanation {
  /// "finding", "hip-error", "gpu", "generic-target", "family", "release" or "variable".
  std::string_view kind;
  std::string name;
  std::string summary;
  std::vector<Detail> details;
  /// Paragraphs from the tables, never from the command line.
  std::string text;
};

Explanation explain(const Topic& topic);

std::string explanations_text(const std::vector<Topic>& topics, const Style& style);
std::string explanations_json(const std::vector<Topic>& topics);

}  // namespace gfxcheck
