// What rules return and reports print.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "findings/reason.h"
#include "rocm/override.h"
#include "support/shown_path.h"

namespace gfxcheck {

enum class Severity { Note, Warning, Error };

/// Ordered so that the greater of two is their combined verdict.
enum class Verdict { Pass, Unknown, Fail };

enum class Stage { Init, Load, Launch };

/// What the user will see.
struct Symptom {
  Stage stage = Stage::Load;
  /// 0 for a crash, or for a failure that no HIP call reports.
  int hip_error = 0;
  bool crash = false;
  std::string text;
  /// It really happened, in a program that was watched.
  bool seen = false;
};

/// What kind of step a fix is. JSON gives its name.
enum class Action {
  Rebuild,
  Link,
  Replace,
  Install,
  Upgrade,
  Downgrade,
  Override,
  Environment,
  HideGpu,
  Workaround,
  Driver,
  Permission,
  Container,
  Hardware,
  Describe,
  Diagnose,
  Probe,
  Recheck,
  Configure,
  UpgradeGfxcheck,
};

struct Fix {
  Action action = Action::Workaround;
  std::string text;
  /// The value to set, for an override or another variable.
  std::string value;
  /// Overrides only; never Harmful.
  std::optional<OverrideRisk> risk;

  friend bool operator==(const Fix&, const Fix&) = default;
};

/// One labelled line under a finding: "built for", "not a fix".
struct Detail {
  std::string label;
  std::string text;
  /// Text shows it only with `--verbose`.
  bool verbose = false;

  friend bool operator==(const Detail&, const Detail&) = default;
};

/// The label of a detail that warns against a tempting remedy; it is shown after the fixes.
inline constexpr const char* kNotAFix = "not a fix";

/// Text here is raw, as the inputs had it. Reports make it safe to print.
struct Finding {
  Code code = Code::NotChecked;
  Severity severity = Severity::Error;
  /// Every file that shares this cause; empty if it concerns none.
  std::vector<ShownPath> paths;
  std::string message;
  std::vector<Detail> details;
  std::optional<Symptom> symptom;
  std::vector<Fix> fixes;
  /// Some of the kernels affected, demangled.
  std::vector<std::string> kernels;
  /// Where in the first file the damage is.
  std::optional<uint64_t> offset;
  /// The reason, if the configuration exempts this finding. It is then shown but doesn't count.
  std::optional<std::string> exemption;
  /// What `message` was made from, for a finding about files.
  Cause cause;
  JudgedFor judged_for;
  /// For a warning that something optional doesn't work, its short name: "hipBLASLt's matrix transform".
  std::string lost_part;
};

/// An error with the reason's code. Merging puts the files' paths in front of its message.
Finding finding_for(const Reason& reason, JudgedFor judged_for, std::vector<std::string> facts = {},
                    std::vector<Fix> fixes = {});

std::string_view to_string(Severity severity);
std::string_view to_string(Verdict verdict);
std::string_view to_string(Stage stage);
std::string_view to_string(Action action);

/// The symptom of everything that leaves HIP without a GPU.
inline constexpr int kHipErrorNoDevice = 100;

/// A failing call's symptom in words. `outcome` is a HIP error number, kAbort or kSegfault.
Symptom symptom_of(Stage stage, int outcome);

/// The fix that sets HSA_OVERRIDE_GFX_VERSION, or its form for one node. The caller has seen to it that `posed_as` is
/// one of `override_candidates(physical)`.
Fix override_fix(const Processor& physical, const Processor& posed_as, std::string_view variable = kOverrideVariable);

/// An error fails, unless its code only says that the check is incomplete.
Verdict verdict_of(const Finding& finding);
Verdict verdict_of(std::span<const Finding> findings);

int exit_code(Verdict verdict);

}  // namespace gfxcheck
