#include "commands/config_options.h"
#include "commands/diff/diff.h"
#include "commands/diff/diff_report.h"
#include "commands/input_options.h"

namespace gfxcheck {
namespace {

std::string render(const DiffReport& report, const Invocation& invocation) {
  if (invocation.format == Format::Json) return diff_json(report);
  return invocation.format == Format::Markdown ? diff_markdown(report) : diff_text(report, invocation.style);
}

class DiffCommand final : public Command {
 public:
  std::string name() const override { return "diff"; }
  std::string summary() const override { return "Tell which GPUs, releases and kernels a new build lost or gained"; }
  std::vector<Format> formats() const override { return {Format::Text, Format::Json, Format::Markdown}; }

  void declare(Options& options) override {
    options.argument("OLD", request_.old_path, "The earlier file, folder or package");
    options.argument("NEW", request_.new_path, "The later one");
    options.texts("--gpu", "LIST", request_.gpus, "Count only these GPUs");
    options.texts("--rocm", "LIST", request_.releases, "Count only these ROCm releases");
    config_.declare(options);
    declare_reading_options(options, request_.reading);
  }

  Outcome run(const Invocation& invocation) override {
    const Config config = config_.load();
    request_.reading.skip = config.skip;
    request_.reading.progress = invocation.progress;
    DiffReport report = run_diff(request_);
    report.config = config.path;
    return {exit_code(report.verdict), render(report, invocation)};
  }

 private:
  DiffRequest request_;
  ConfigOptions config_;
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace gfxcheck
