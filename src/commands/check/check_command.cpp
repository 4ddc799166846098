#include "commands/check/check_options.h"
#include "commands/check/check_report.h"

namespace gfxcheck {
namespace {

class CheckCommand final : public Command {
 public:
  std::string name() const override { return "check"; }
  std::string summary() const override {
    return "Tell whether the files load on a GPU, and if not, why and what to do";
  }
  std::vector<Format> formats() const override {
    return {Format::Text, Format::Json, Format::Markdown, Format::Junit, Format::Github};
  }

  void declare(Options& options) override {
    CheckRequest& request = options_.request;
    options.texts("--gpu", "LIST", request.gpus, "Judge for these GPUs: gfx90a:xnack+, \"RX 7900 XTX\", rdna3");
    options.texts("--machine", "PATH", request.machine_paths,
                  "Judge for a snapshot, rocminfo output or topology folder");
    options.texts("--rocm", "LIST", request.releases, "Judge under these ROCm releases: 6.2, 6.4-debian");
    options.flag("--probe", request.probe.enabled, "Also load the code with the real HIP runtime");
    options.flag("--virtual", request.probe.is_virtual, "Probe on a stand-in for each GPU, so that none is needed");
    options.text("--hip-library", "PATH", request.hip_library,
                 "The libamdhip64 to probe with and take the release from, or \"bundled\"");
    options.number("--probe-timeout", "SECONDS", request.probe.timeout_seconds,
                   "How long the probe waits for one load");
    options.flag("--fail-on-warnings", request.policy.warnings_fail, "Count warnings as failures");
    options_.declare_shared(options);
  }

  Outcome run(const Invocation& invocation) override {
    const Config config = options_.complete(formats(), invocation);
    // A run that is killed must not leave the last one's pass behind.
    options_.reports.write_draft(no_answer({.code = Code::NotChecked, .message = "the check did not finish"}));

    const CheckReport report = run_configured_check(options_.request, config);
    const Style plain{.verbose = invocation.style.verbose};
    options_.reports.write(
        [&](Format format, const Sink& sink) { write_check(report, format, plain, config.path, sink); }, invocation);
    write_check(report, invocation.format, invocation.style, config.path, invocation.out);
    return {exit_code(report.verdict)};
  }

  void refuse(const Finding& reason, const Invocation& invocation) override {
    options_.prepare_reports(formats());
    options_.reports.write_refusal(no_answer(reason), invocation);
    if (invocation.format != Format::Text && invocation.format != Format::Json)
      no_answer(reason)(invocation.format, invocation.out);
  }

 private:
  CheckOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace gfxcheck
