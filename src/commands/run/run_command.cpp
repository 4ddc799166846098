#include "commands/check/check_report.h"
#include "commands/report_files.h"
#include "commands/run/run_report.h"

namespace gfxcheck {
namespace {

void write_run(const RunReport& report, Format format, const Style& style, const Sink& sink) {
  if (format == Format::Text) return sink(run_text(report, style));
  if (format == Format::Json) return sink(run_json(report));
  write_check(report.check, format, style, "", sink);
}

class RunCommand final : public Command {
 public:
  std::string name() const override { return "run"; }
  std::string summary() const override { return "Run a program, watch what it loads, and give the verdict on that"; }
  std::vector<Format> formats() const override {
    return {Format::Text, Format::Json, Format::Markdown, Format::Junit, Format::Github};
  }
  bool yields_to_file() const override { return true; }

  void declare(Options& options) override {
    options.flag("--virtual", request_.is_virtual, "Run it on a stand-in for each GPU, where kernels don't execute");
    options.texts("--gpu", "LIST", request_.gpus, "With --virtual: once as each of these GPUs");
    options.texts("--machine", "PATH", request_.machine_paths, "With --virtual: once as each of these machines");
    options.text("--keep", "DIR", request_.keep_folder, "Save the code objects that failed from memory");
    options.number("--timeout", "SECONDS", request_.timeout_seconds, "End the program after this long, and report");
    reports_.declare(options);
    options.command_words("COMMAND", request_.command, "The program and its arguments, after --");
  }

  Outcome run(const Invocation& invocation) override {
    reports_.prepare(formats(), request_.machine_paths, request_.machine_paths);
    request_.environment = invocation.environment;
    request_.progress = invocation.progress;
    request_.output_to_standard_error = invocation.format != Format::Text;
    // A run that is killed must not leave the last one's pass behind.
    reports_.write_draft(no_answer({.code = Code::NotChecked, .message = "the run did not finish"}));

    const RunReport report = anonymous(run_and_watch(request_), local_identity(invocation.environment));
    // First, so that a file which can't be written doesn't cost the answer to a long run.
    if (invocation.format == Format::Text) invocation.err("\n" + run_text(report, invocation.error_style));
    const Style plain{.verbose = invocation.style.verbose};
    reports_.write([&](Format format, const Sink& sink) { write_run(report, format, plain, sink); }, invocation);
    if (invocation.format != Format::Text) write_run(report, invocation.format, invocation.style, invocation.out);
    return {exit_code(report.check.verdict)};
  }

  void refuse(const Finding& reason, const Invocation& invocation) override {
    reports_.prepare(formats(), request_.machine_paths, request_.machine_paths);
    reports_.write_refusal(no_answer(reason), invocation);
    if (invocation.format != Format::Text && invocation.format != Format::Json) {
      no_answer(reason)(invocation.format, invocation.out);
    }
  }

 private:
  RunRequest request_;
  ReportFiles reports_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace gfxcheck
