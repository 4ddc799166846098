#include <algorithm>

#include "commands/check/check_options.h"
#include "commands/supports/supports.h"

namespace gfxcheck {
namespace {

class SupportsCommand final : public Command {
 public:
  std::string name() const override { return "supports"; }
  std::string summary() const override {
    return "For every GPU, tell whether the files work there, and what the limit is";
  }
  std::vector<Format> formats() const override { return {Format::Text, Format::Json, Format::Markdown}; }
  bool yields_to_file() const override { return true; }

  void declare(Options& options) override {
    options.texts("--gpu", "LIST", options_.request.gpus, "Show only these GPUs");
    options.texts("--machine", "PATH", options_.request.machine_paths, "Show only the GPUs of this machine");
    options.texts("--rocm", "LIST", options_.request.releases, "Count only these ROCm releases");
    options.flag("--by-package", by_package_, "Also give the whole table of packages by GPU");
    options_.declare_shared(options);
  }

  Outcome run(const Invocation& invocation) override {
    const Config config = options_.complete(formats(), invocation);
    options_.reports.write_draft(render({.findings = {{.message = "the table was not finished"}}}, Style{}));
    // The settings' own GPUs and releases are what the project promises; the table is of what it has.
    apply_reading_and_policy(config, options_.request);
    SupportTable table = run_supports(options_.request);
    table.config = config.path;
    options_.reports.write(render(table, Style{.verbose = invocation.style.verbose}), invocation);
    render(table, invocation.style)(invocation.format, invocation.out);
    const bool is_incomplete =
        std::ranges::any_of(table.findings, [](const Finding& each) { return verdict_of(each) == Verdict::Unknown; });
    return {exit_code(is_incomplete ? Verdict::Unknown : Verdict::Pass)};
  }

  void refuse(const Finding& reason, const Invocation& invocation) override {
    options_.prepare_reports(formats());
    options_.reports.write_refusal(render({.findings = {reason}}, Style{}), invocation);
  }

 private:
  ReportFiles::Render render(const SupportTable& table, const Style& style) const {
    return [table, style, by_package = by_package_](Format format, const Sink& sink) {
      if (format == Format::Json) return sink(supports_json(table, by_package));
      sink(format == Format::Markdown ? supports_markdown(table, by_package) : supports_text(table, by_package, style));
    };
  }

  CheckOptions options_;
  bool by_package_ = false;
};

}  // namespace

std::unique_ptr<Command> make_supports_command() { return std::make_unique<SupportsCommand>(); }

}  // namespace gfxcheck
