// What one person's posts say: the messages, the machine, and how the program was built and started.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rocm/release.h"
#include "rocm/target_id.h"
#include "triage/messages.h"

namespace gfxcheck::triage {

/// Something that the text mentions.
enum class Mark {
  Amd,
  Windows,
  Wsl,
  Docker,
  /// Any kind, Docker included.
  Container,
  /// The command that started the container is there, with its options.
  ContainerCommand,
  DevicesPassedIn,
  /// /dev/kfd is shown as open to all, or the user as a member of its group.
  MayOpenDevices,
  Torch,
  /// A framework or application that people install ready built.
  PublishedBuild,
  BuiltFromSource,
  /// A command that compiles with the machine's own ROCm.
  BuiltByItsRocm,
  CudaOrCpuTorch,
  MultiArchWheels,
  /// A requirement or a list of packages has it, with its version.
  DevicePackageInstalled,
  Tvm,
  Iree,
  Ggml,
  OpenMp,
  IntegratedGpu,
  /// A program chose a GPU, so those that it passed over don't matter.
  GpuAccepted,
  /// rocBLAS did without hipBLASLt.
  FellBack,
  OverrideSpokenOf,
  HipLog,
  RunReport,
  DoctorReport,
  /// `run` saw all the code load that the program used.
  AllCodeLoaded,
  DoctorPassed,
};

struct ReportedGpu {
  TargetId target;
  Place place;
  /// An error names it.
  bool blamed = false;
  /// A tool's output has it.
  bool listed = false;
  /// The reporter names it.
  bool named = false;

  const Processor* info() const { return target.info(); }
  bool integrated() const { return info() != nullptr && info()->has(kIntegrated); }
};

struct ReportedMachine {
  /// The hardware's own processors, the one that the reporter means to use first.
  std::vector<ReportedGpu> gpus;
  /// Nothing but a reply, a template's field or words that contradict each other names the first.
  bool doubtful = false;
  /// The graphics in a named CPU, beside a card. They may be switched off.
  std::optional<ReportedGpu> cpu_graphics;
  /// The reporter names further GPUs, which may or may not be in the machine.
  bool others_named = false;
  /// A template's field names a GPU that is not among `gpus`.
  std::optional<ReportedGpu> other_in_field;
  /// A listing gives the first GPU this processor's name, as only an override makes it.
  std::optional<ReportedGpu> disguise;
  /// The text has the first GPU only under the name that the override gives it.
  bool only_disguised = false;
};

/// The targets that the failing code was built for, as far as the text tells.
struct ReportedBuild {
  std::vector<TargetId> targets;
  Place place;
  /// The failing program listed them itself. Otherwise they come from flags and names, and a part may have others.
  bool printed = false;
};

struct ReportedVariable {
  /// In lower case.
  std::string name;
  std::string value;
  Place place;
  /// It was only tried or suggested, so the failure doesn't depend on it.
  bool tried = false;
  bool helped = false;
};

struct ReportedRelease {
  /// As the text gives it: "5.4.0".
  std::string name;
  RocmVersion version;
  Place place;
  /// It is a wheel's, which brings its own runtime.
  bool bundled = false;
  /// The release of the system, where a wheel brings another.
  std::optional<Place> second;
};

/// Its places point into `lines`, so it can be moved but not copied.
struct Facts {
  Facts() = default;
  Facts(Facts&&) = default;
  Facts& operator=(Facts&&) = default;

  std::vector<Line> lines;
  size_t posts_left_out = 0;
  /// The first post shows no failure, so these are the facts of a reply, whose trouble may be another.
  bool is_from_reply = false;
  std::vector<Message> messages;
  /// One of `messages`, or null.
  const Message* deciding = nullptr;
  std::map<Mark, Place> marks;
  std::vector<ReportedVariable> variables;
  ReportedMachine machine;
  ReportedBuild build;
  std::optional<ReportedRelease> release;
  /// Those of `release`, unless it is older than the table.
  std::optional<Release> rules;

  bool has(Mark mark) const { return marks.contains(mark); }
  bool shows(unsigned failures) const {
    return (failures & (deciding == nullptr ? kUntold : deciding->meaning().failure)) != 0;
  }
  const ReportedGpu* gpu() const { return machine.gpus.empty() ? nullptr : &machine.gpus.front(); }
  /// The first assignment that was in force, or null.
  const ReportedVariable* variable(std::string_view name) const;
  /// Whether a variable leaves one GPU at most.
  bool filters_gpus() const;
  /// What the override in force, or one that a listing gives away, makes the GPUs pose as. May be null.
  const Processor* posed_as() const;
  bool override_works() const { return !has(Mark::Windows) && !has(Mark::Wsl); }
};

inline constexpr std::string_view kFoldedOverride = "hsa_override_gfx_version";

/// The facts of the first person in the text who reports a failure.
Facts read_facts(std::vector<Line> lines);

// The parts of that, each in a file of its own.
std::vector<ReportedVariable> read_variables(const std::vector<Line>& lines);
std::optional<ReportedRelease> read_release(const std::vector<Line>& lines);
/// Sets `machine` and `build`. Needs the messages and the variables.
void read_machine(Facts& facts);

/// Null if the value names none.
const Processor* processor_of_override(std::string_view value);

}  // namespace gfxcheck::triage
