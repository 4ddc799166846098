// The reverse of `check`: for every GPU, whether the files work there, under which releases, and what the limit is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/check/check.h"
#include "output/terminal.h"

namespace gfxcheck {

/// Ordered from worst to best.
enum class SupportStatus { No, Unknown, Override, Partly, Works };

/// One thing that keeps a GPU from simply working.
struct SupportLimit {
  /// Empty if no file is at fault, as when the release doesn't know the GPU.
  ShownPath path;
  /// Empty if none is known to own it.
  std::string package;
  /// For people: the optional part that is lost, the package, the file's name, or else a whole sentence.
  std::string name;
  Code code = Code::NotChecked;
  /// The best that this limit allows.
  SupportStatus status = SupportStatus::No;
};

struct SupportRow {
  TargetId gpu;
  /// The best under any release; but if the files bring their own runtime, that one's.
  SupportStatus status = SupportStatus::No;
  /// All under which it has that status, oldest first. Empty for No.
  std::vector<std::string> releases;
  /// For HSA_OVERRIDE_GFX_VERSION.
  std::string override_value;
  std::vector<SupportLimit> limits;
};

struct SupportTable {
  std::vector<SupportRow> rows;
  /// Those that have GPU code, by name. An empty name stands for the files that no package owns.
  std::vector<std::string> packages;
  /// The release of the runtime that the files bring, unless releases were named.
  std::string own_release;
  /// Those that concern no particular GPU, and whatever could not be read.
  std::vector<Finding> findings;
  std::vector<std::string> unchecked_libraries;
  std::vector<std::string> inputs;
  /// The path of the configuration that was used, or empty.
  std::string config;
};

/// The request's GPUs, machines and releases narrow the table. Throws UsageError.
SupportTable run_supports(CheckRequest request);

/// What the package's own files allow on the row's GPU.
SupportStatus status_of_package(const SupportRow& row, const std::string& package);

/// "works", "partly", "override", "unknown" or "no".
std::string_view to_string(SupportStatus status);

std::string supports_text(const SupportTable& table, bool by_package, const Style& style);
std::string supports_markdown(const SupportTable& table, bool by_package);
std::string supports_json(const SupportTable& table, bool by_package);

}  // namespace gfxcheck
