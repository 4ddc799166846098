#include "commands/run/failures.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <map>
#include <set>

#include "container/read_file.h"
#include "io/file.h"
#include "probe/child/hip_api.h"
#include "rocm/hip_error.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// "Kernels.hsaco" for Kernels_gfx90a-xnack+.hsaco: what the tries of one search have in common.
std::string name_without_target(std::string_view path) {
  std::string name;
  for (const std::string_view word : split(base_name(path), "-_:+.")) {
    if (!word.starts_with("gfx") && word != "xnack" && word != "sramecc" && word != "generic") name += word;
  }
  return name;
}

/// What tells whether two images are the same code, built in different ways.
struct Build {
  std::set<std::string> kernels;
  /// Each object's target and version.
  std::set<std::pair<TargetId, int>> forms;
};

Build read_build(const std::string& path) try {
  Build build;
  const FileContents contents = read_file_contents(open_file(path), base_name(path), {ReadPlan::Depth::Everything});
  for (const LoadUnit& unit : contents.units) {
    for (const CodeObject& object : unit.objects) {
      build.forms.emplace(object.target, object.header ? object.header->version : 0);
      if (!object.contents) continue;
      for (const Kernel& kernel : object.contents->kernels) build.kernels.insert(kernel.name);
    }
  }
  return build;
} catch (const InputError&) {
  return {};
}

class FailureFinder {
 public:
  explicit FailureFinder(const WatchedProcess& process) : calls_(process.calls) {
    for (size_t at = 0; at < calls_.size(); ++at) {
      const WatchedCall& call = calls_[at];
      if (!call.succeeded()) continue;
      if (call.role == kLooksUpKernel) kernels_found_.insert(call.kernel);
      if (call.role == kLoadsPath) last_loaded_[name_without_target(call.code.path)] = at;
    }
  }

  void add_to(Calls& failures) {
    for (size_t at = 0; at < calls_.size(); ++at) {
      if (!calls_[at].succeeded() && !is_one_try(at)) failures.push_back(&calls_[at]);
    }
  }

 private:
  bool is_one_try(size_t at) {
    const WatchedCall& call = calls_[at];
    if (!call.result) return false;
    if (call.role == kLooksUpKernel) return kernels_found_.contains(call.kernel);
    if (call.role == kLoadsPath) {
      const std::string name = name_without_target(call.code.path);
      const auto loaded = last_loaded_.find(name);
      if (loaded != last_loaded_.end() && loaded->second > at && (lacks_its_file(call) || differ(at, loaded->second))) {
        return true;
      }
      // A search that finds no file at all is one failure.
      if (lacks_its_file(call)) return !names_missed_.insert(name).second;
    }
    return call.is_load() && is_followed_by_another_build(at);
  }

  bool is_followed_by_another_build(size_t failed) {
    constexpr size_t kLongestSearch = 256;
    const std::set<std::string>& kernels = build_of(failed).kernels;
    for (size_t at = failed + 1; at < std::min(calls_.size(), failed + kLongestSearch) && !kernels.empty(); ++at) {
      if (!calls_[at].is_load() || !calls_[at].succeeded() || calls_[at].caller != calls_[failed].caller) continue;
      const auto is_shared = [&](const std::string& kernel) { return kernels.contains(kernel); };
      if (std::ranges::any_of(build_of(at).kernels, is_shared) && differ(failed, at)) return true;
    }
    return false;
  }

  // Code that fails beside code for the very same target and version has not just been tried on the wrong GPU.
  bool differ(size_t one, size_t other) { return build_of(one).forms != build_of(other).forms; }

  const Build& build_of(size_t at) {
    const auto [known, is_new] = builds_.try_emplace(calls_[at].code.path);
    if (is_new) known->second = read_build(known->first);
    return known->second;
  }

  const std::vector<WatchedCall>& calls_;
  std::set<std::string> kernels_found_;
  std::map<std::string, size_t> last_loaded_;
  std::set<std::string> names_missed_;
  std::map<std::string, Build> builds_;
};

Stage stage_of(const WatchedCall& call) {
  if (call.is_start()) return Stage::Init;
  return call.is_load() || call.role == kLooksUpKernel || call.role == kRegistersBundle ? Stage::Load : Stage::Launch;
}

}  // namespace

Calls failed_calls(const Processes& processes) {
  Calls failures;
  for (const WatchedProcess* process : processes) FailureFinder(*process).add_to(failures);
  std::ranges::stable_sort(failures, {}, &WatchedCall::milliseconds);
  return failures;
}

bool has_loaded_code(const WatchedProcess& process) {
  return std::ranges::any_of(process.calls,
                             [](const WatchedCall& call) { return call.uses_code() && call.succeeded(); });
}

bool lacks_its_file(const WatchedCall& call) {
  return call.role == kLoadsPath && call.result == int{kHipFileNotFound} && access(call.code.path.c_str(), R_OK) != 0;
}

bool is_refusal(const WatchedCall& call, const Ending& ending) {
  constexpr int kHsaOutOfResources = 0x1008;
  // A launch's other errors are for wrong arguments, the state of a stream, or a fault in an earlier kernel.
  constexpr std::array kErrorsAboutCode{98, 200, 209, 218, 303};
  if (!call.result) return call.aborted || ending.crash_signal() != 0;
  if (call.is_hsa()) return *call.result != kHsaOutOfResources;
  if (call.is_load()) return *call.result != kHipOutOfMemory && find_hip_error(*call.result) != nullptr;
  // Without a path it is a kernel that nobody registered.
  return !call.code.path.empty() && has(kErrorsAboutCode, *call.result);
}

Symptom seen_symptom(const WatchedCall& call, const Ending& ending) {
  Symptom symptom{.stage = stage_of(call), .seen = true};
  if (call.result && call.is_hsa()) {
    symptom.text = fmt::format("{}: HSA status {:#x}", call.function, *call.result);
  } else if (call.result) {
    const HipError* error = find_hip_error(*call.result);
    symptom.hip_error = *call.result;
    symptom.text = fmt::format("{}: error {}", call.function, *call.result);
    if (error != nullptr) symptom.text += fmt::format(", \"{}\"", error->text);
  } else if (call.aborted || ending.crash_signal() != 0) {
    const bool aborted = call.aborted || ending.crash_signal() == SIGABRT;
    symptom.crash = true;
    symptom.text = fmt::format("{} in {}", aborted ? "an abort" : "a crash", call.function);
  } else {
    symptom.crash = ending.stop == Ending::Stop::None;
    symptom.text = fmt::format("{} never returned", call.function);
  }
  return symptom;
}

}  // namespace gfxcheck
