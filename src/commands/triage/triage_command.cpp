#include "commands/command.h"
#include "commands/triage/triage.h"
#include "commands/triage/triage_report.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

class TriageCommand final : public Command {
 public:
  std::string name() const override { return "triage"; }
  std::string summary() const override { return "Rank the likely causes of a bug report or log"; }
  std::vector<Format> formats() const override { return {Format::Text, Format::Json, Format::Markdown}; }

  void declare(Options& options) override {
    options.argument("FILE", request_.report, "The report, thread or log; - for standard input");
    options.text("--artifact", "PATH", request_.artifact,
                 "Your own build, to check against the reporter's GPU and release");
    options.flag("--why", request_.with_steps, "Show each step from the text to the ranking");
  }

  Outcome run(const Invocation& invocation) override {
    if (request_.report.empty()) throw UsageError("name the report's file, or - for standard input");
    const triage::Ranking ranking = run_triage(request_);
    if (invocation.format == Format::Json) return {0, triage_json(ranking)};
    if (invocation.format == Format::Markdown) return {0, triage_markdown(ranking)};
    return {0, triage_text(ranking, invocation.style)};
  }

 private:
  TriageRequest request_;
};

}  // namespace

std::unique_ptr<Command> make_triage_command() { return std::make_unique<TriageCommand>(); }

}  // namespace gfxcheck
