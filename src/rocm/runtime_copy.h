#pragma once

#include <optional>
#include <string>

#include "rocm/rocm_version.h"

namespace gfxcheck {

/// One libamdhip64, read but never loaded.
struct RuntimeCopy {
  std::string path;
  /// "libamdhip64.so.6"
  std::string soname;
  /// HIP's own number, which need not be the release's: see runtime_release.h. Nothing if the file doesn't tell.
  std::optional<RocmVersion> version;
  /// As exact as is known: "6.0.32831".
  std::string full_version;
  /// Built by Debian, whose builds have rules of their own.
  bool debian = false;
  /// Otherwise it is `version` or later.
  bool is_exact = true;
  /// The ROCm release that its prefix, its .info/version or its wheel names.
  std::optional<RocmVersion> stated_release;

  friend bool operator==(const RuntimeCopy&, const RuntimeCopy&) = default;
};

}  // namespace gfxcheck
