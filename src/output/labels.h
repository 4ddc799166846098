#pragma once

namespace gfxcheck {

/// The labels of a finding's first fix, and of the ones that may be tried instead.
inline constexpr const char* kFixLabel = "fix";
inline constexpr const char* kOtherFixLabel = "or";
inline constexpr const char* kSymptomLabel = "you'd see";

}  // namespace gfxcheck
