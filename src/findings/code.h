#pragma once

namespace gfxcheck {

/// Each has a row and a page in catalogue.cpp.
enum class Code {
  TargetMissing,
  FeatureMismatch,
  CodeObjectVersion,
  UndefinedSymbol,
  InvalidCodeObject,
  KernelLibraryMissing,
  BadOverride,
  MixedGpus,
  MixedRuntime,
  HostLibraryMissing,
  NoDeviceAccess,
  RuntimeTooOld,
  RuntimeTooNew,
  PcieAtomics,
  NotALoadFailure,
  NoGpuCode,
  ProbeFailed,
  ProbeDisagrees,
  UnusedExemption,
  CorruptInput,
  UnreadableInput,
  LimitExceeded,
  NotChecked,
  BadUsage,
};

}  // namespace gfxcheck
