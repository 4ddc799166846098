#pragma once

#include <functional>
#include <string>
#include <vector>

#include "container/read_plan.h"
#include "inventory/inventory.h"
#include "support/environment.h"
#include "support/progress.h"

namespace gfxcheck {

struct CollectRequest {
  std::vector<std::string> paths;
  /// An unpacked root or a saved image, inside which `paths` and everything else resolve.
  std::string root;
  ReadPlan plan;
  /// Find the libraries' side files, and the needs that the inputs meet themselves.
  bool follow_references = false;
  /// Follow needs into the system too.
  bool follow_into_system = false;
  /// For search paths. With an image as the root, the image's own variables are used instead.
  Environment environment;
  /// Given a file's path within its input and as shown; true leaves it out.
  std::function<bool(const std::string& relative_path, const ShownPath& path)> skip;
  bool keep_bytes = false;
  /// Look up which package each installed file belongs to, in dpkg's database and in wheels' RECORD files.
  bool name_packages = false;
  Progress progress;
};

/// Reads each file once. A file that can't be read comes back with its problem; only a bad root throws (UsageError).
Inventory collect(const CollectRequest& request);

}  // namespace gfxcheck
