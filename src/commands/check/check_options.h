#pragma once

#include <span>

#include "commands/config_options.h"
#include "commands/report_files.h"

namespace gfxcheck {

/// The options that `check` and `supports` share, and the request that they fill.
class CheckOptions {
 public:
  void declare_shared(Options& options);

  /// Completes the request once the options are read, and returns the project's settings. Throws UsageError.
  Config complete(std::span<const Format> formats, const Invocation& invocation);
  /// The part of that which a refusal needs too.
  void prepare_reports(std::span<const Format> formats);

  CheckRequest request;
  ReportFiles reports;

 private:
  ConfigOptions config_;
  bool deps_ = false;
  bool no_deps_ = false;
};

}  // namespace gfxcheck
