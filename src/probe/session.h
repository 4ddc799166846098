// A conversation with one HIP runtime on one machine, real or virtual. One child serves image after image, and is
// replaced when one of them kills it or hangs it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/bytes.h"
#include "probe/answer.h"
#include "probe/launch.h"
#include "probe/scratch_folder.h"

namespace gfxcheck {

/// What `hipModuleLoadData` is given, as a range of a file.
struct ProbeImage {
  /// Not owned.
  int file = -1;
  uint64_t offset = 0;
  uint64_t size = 0;
  /// Map it, as a host library's bundles are, so that only the pages that HIP reads are touched. From 6.0 HIP
  /// opens a mapped image's file by name; if it can't, the image is copied after all.
  bool mapped = false;
};

/// What a program would ask an image for. Mangled.
struct ProbeNames {
  std::vector<std::string> kernels;
  std::vector<std::string> variables;
  /// One of the kernels, which is launched too. Only for a virtual GPU, where it doesn't run.
  std::string launched;
  /// They are what a host library registers.
  bool registered = false;
};

class ProbeSession {
 public:
  /// Starts HIP. Never throws for a runtime that won't start: start() tells. `scratch` must outlive the session.
  ProbeSession(ProbeSetup setup, const ScratchFolder& scratch);

  const HipAnswer& start() const { return start_; }
  /// Each device's target id, in HIP's order.
  const std::vector<std::string>& devices() const { return devices_; }

  /// Loads the image as a module, looks up each name and unloads it. A name that a library registers and the module
  /// lacks is then registered and resolved as in the program, and the answer is that one.
  HipAnswer load(int device, const ProbeImage& image, const ProbeNames& names);

 private:
  enum class Logging { Off, On };
  /// Each name after its ProbeNameKind.
  using Symbols = std::vector<std::string>;

  HipAnswer start_child(Logging logging);
  HipAnswer load_as_module(ProbeRequest& request, int image, const Symbols& symbols);
  HipAnswer ask(ProbeRequest request, int image, const Symbols& symbols, Logging logging);
  HipAnswer await_answer(const Symbols& symbols = {});
  void describe_ending(HipAnswer& answer);

  ProbeSetup setup_;
  const ScratchFolder& scratch_;
  std::optional<Launch> launch_;
  std::unique_ptr<ChildProcess> child_;
  bool child_is_fresh_ = true;
  std::vector<std::string> devices_;
  HipAnswer start_;
};

}  // namespace gfxcheck
