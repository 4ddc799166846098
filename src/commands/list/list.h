#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/inputs.h"
#include "commands/listing.h"
#include "output/terminal.h"

namespace gfxcheck {

struct ListRequest {
  InputOptions inputs;
  bool kernels = false;
  bool summary = false;
  /// Lists as `--gpu` takes them. Targets that none of these GPUs runs are marked as not needed.
  std::vector<std::string> gpus;
};

struct FileSummary {
  ShownPath path;
  std::vector<TargetTotal> totals;
  /// The first file of its package that has the very same bytes.
  std::optional<ShownPath> copy_of;
};

struct PackageSummary {
  /// Empty for the files that are in no package.
  std::string name;
  std::vector<TargetTotal> totals;
  std::vector<FileSummary> files;
};

struct ListReport {
  Listing listing;
  /// If it was asked for. The objects are then not shown.
  std::optional<std::vector<PackageSummary>> summary;
  /// The whole size of the files that are copies.
  CodeSize copies;
  std::vector<std::string> inputs;
  /// The path of the configuration that was used, or empty.
  std::string config;
};

ListReport run_list(const ListRequest& request);

CodeSize sum_of(const std::vector<TargetTotal>& totals);

std::string list_text(const ListReport& report, const Style& style);
std::string list_json(const ListReport& report);

}  // namespace gfxcheck
