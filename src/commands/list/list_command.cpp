#include "commands/config_options.h"
#include "commands/input_options.h"
#include "commands/list/list.h"

namespace gfxcheck {
namespace {

class ListCommand final : public Command {
 public:
  std::string name() const override { return "list"; }
  std::string summary() const override { return "List every code object: place, target, version and size"; }

  void declare(Options& options) override {
    options.flag("--kernels", request_.kernels, "Also list each kernel: registers, LDS, scratch and wavefront size");
    options.flag("--summary", request_.summary, "Give targets and sizes for each file and package instead");
    options.texts("--gpu", "LIST", request_.gpus, "Mark the targets that these GPUs do not need");
    config_.declare(options);
    declare_input_options(options, request_.inputs);
  }

  Outcome run(const Invocation& invocation) override {
    const Config config = config_.load();
    if (request_.gpus.empty()) request_.gpus = config.gpus;
    request_.inputs.skip = config.skip;
    request_.inputs.progress = invocation.progress;
    ListReport report = run_list(request_);
    report.config = config.path;
    return {exit_code(verdict_of(report.listing.findings)),
            invocation.format == Format::Json ? list_json(report) : list_text(report, invocation.style)};
  }

 private:
  ListRequest request_;
  ConfigOptions config_;
};

}  // namespace

std::unique_ptr<Command> make_list_command() { return std::make_unique<ListCommand>(); }

}  // namespace gfxcheck
