#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rocm/processor.h"

namespace gfxcheck {

/// Code that says `Any` runs with either setting. A GPU says `Any` only for a feature that its processor lacks.
enum class Feature { Any, Off, On };

/// A processor and its settings, of code or of a GPU: "gfx90a:sramecc+:xnack-".
struct TargetId {
  /// Text rather than a table row, since files and machines can be newer than the table.
  std::string processor;
  Feature sramecc = Feature::Any;
  Feature xnack = Feature::Any;

  /// Null if the table doesn't have it.
  const Processor* info() const { return find_processor(processor); }

  friend auto operator<=>(const TargetId&, const TargetId&) = default;
};

std::string to_string(const TargetId& target);

/// Takes features in either order. Nothing if a feature is unknown, repeated or lacks its sign.
std::optional<TargetId> parse_target_id(std::string_view text);

/// A GPU's full id: features not named get the usual setting (xnack off, sramecc on), and those that the processor
/// lacks are dropped.
TargetId with_usual_features(TargetId gpu);

/// The id of a GPU that an override makes pose as another processor.
TargetId posing_as(TargetId gpu, const Processor& processor);

/// A GPU's id without the features that have their usual setting.
std::string short_name(const TargetId& gpu);

/// For sorting as the processor table does; unknown processors come last.
size_t table_position(const TargetId& target);

/// Whether each feature that `code` fixes equals the GPU's. Processors are not compared.
bool features_fit(const TargetId& code, const TargetId& gpu);

}  // namespace gfxcheck
