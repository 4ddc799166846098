#include "commands/command.h"
#include "commands/doctor/doctor.h"
#include "commands/doctor/doctor_report.h"

namespace gfxcheck {
namespace {

class DoctorCommand final : public Command {
 public:
  std::string name() const override { return "doctor"; }
  std::string summary() const override {
    return "What is wrong with this machine; its JSON is a snapshot for --machine";
  }

  void declare(Options& options) override {
    options.texts("--machine", "PATH", request_.machines,
                  "Diagnose another machine: a snapshot, rocminfo output, a KFD topology, or a folder of them");
    options.text("--rocm", "RELEASE", request_.rocm, "Judge by this release, not the installed one");
  }

  Outcome run(const Invocation& invocation) override {
    const bool json = invocation.format == Format::Json;
    request_.anonymous = json;
    const std::vector<Checkup> checkups = run_doctor(request_, invocation.environment);
    return {exit_code(verdict_of(checkups)), json ? doctor_json(checkups) : doctor_text(checkups, invocation.style)};
  }

 private:
  DoctorRequest request_;
};

}  // namespace

std::unique_ptr<Command> make_doctor_command() { return std::make_unique<DoctorCommand>(); }

}  // namespace gfxcheck
