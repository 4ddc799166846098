#include "findings/fixes.h"

#include <fmt/core.h>

#include "machine/variables.h"
#include "rocm/known_libraries.h"
#include "rocm/rocm_library.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::string build_setting(Producer producer, std::string_view file_name, const std::string& processor) {
  switch (producer) {
    case Producer::Tvm: return fmt::format(R"(TVM target {{"kind": "rocm", "mcpu": "{}"}})", processor);
    case Producer::Iree:
      return fmt::format("iree-compile --iree-rocm-target={} (--iree-hip-target before IREE 3.11)", processor);
    case Producer::Triton: return fmt::format("clear Triton's cache (~/.triton/cache) and compile for {}", processor);
    case Producer::PyTorch: return fmt::format("PYTORCH_ROCM_ARCH={}", processor);
    case Producer::OpenMp: return fmt::format("clang -fopenmp --offload-arch={}", processor);
    case Producer::OpenMpGcc: return fmt::format("gcc -fopenmp -foffload-options=-march={}", processor);
    case Producer::Sycl: return fmt::format("icpx -fsycl -fsycl-targets=amd_gpu_{}", processor);
    case Producer::Unknown: return fmt::format("hipcc --genco --offload-arch={0}, or clang -mcpu={0}", processor);
    case Producer::Hipcc: break;
  }
  if (const KnownLibrary* known = known_library(file_name); known != nullptr && !known->build_setting.empty()) {
    return fmt::format(fmt::runtime(known->build_setting), processor);
  }
  if (is_rocm_library(file_name)) {
    return fmt::format("CMake -DGPU_TARGETS={} (AMDGPU_TARGETS in older versions)", processor);
  }
  return fmt::format("hipcc --offload-arch={0}, or CMake -DCMAKE_HIP_ARCHITECTURES={0}", processor);
}

bool is_libm_function(std::string_view name) {
  constexpr std::string_view kFunctions[] = {
      "acos",  "acosh", "asin",   "asinh", "atan",   "atan2",     "atanh",     "cbrt", "ceil",      "copysign", "cos",
      "cosh",  "erf",   "erfc",   "exp",   "exp10",  "exp2",      "expm1",     "fabs", "fdim",      "floor",    "fma",
      "fmax",  "fmin",  "fmod",   "frexp", "hypot",  "ilogb",     "j0",        "j1",   "ldexp",     "lgamma",   "log",
      "log10", "log1p", "log2",   "logb",  "modf",   "nearbyint", "nextafter", "pow",  "remainder", "remquo",   "rint",
      "round", "rsqrt", "scalbn", "sin",   "sincos", "sinh",      "sqrt",      "tan",  "tanh",      "tgamma",   "trunc",
      "y0",    "y1",    "cospi",  "sinpi", "tanpi",  "erfinv",    "erfcx"};
  return has(kFunctions, name);
}

std::string control_library(std::string_view symbol, int object_version) {
  if (symbol == "__oclc_ABI_version") {
    return fmt::format("oclc_abi_version_{}00.bc (the oclc_abi_version_*.bc for its code object version)",
                       std::max(object_version, 4));
  }
  if (symbol == "__oclc_ISA_version") return "oclc_isa_version_*.bc (the one for its processor)";
  std::string name = lowercase(symbol.substr(2));
  if (name == "oclc_correctly_rounded_sqrt32") name = "oclc_correctly_rounded_sqrt";
  if (name == "oclc_finite_only_opt" || name == "oclc_unsafe_math_opt") name.resize(name.size() - 4);
  if (name.starts_with("oclc_wavefrontsize")) name = "oclc_wavefrontsize64";
  return fmt::format("{0}_on.bc or {0}_off.bc", name);
}

}  // namespace

Fix other_build_fix(const std::string& processor) {
  return {Action::Install, "install a build of it that includes " + processor};
}

std::vector<Fix> rebuild_fixes(Producer producer, std::string_view file_name, const std::string& processor) {
  std::vector<Fix> fixes{{Action::Rebuild, "rebuild for your GPU: " + build_setting(producer, file_name, processor)}};
  const KnownLibrary* known = known_library(file_name);
  if (producer == Producer::PyTorch || known != nullptr) {
    fixes.push_back(other_build_fix(processor));
  }
  if (known != nullptr && !known->way_round.empty())
    fixes.push_back({Action::Workaround, std::string(known->way_round)});
  if (producer == Producer::Tvm) {
    fixes.push_back({Action::Workaround, "with MLC, run the model's Vulkan library instead: --device vulkan"});
  }
  return fixes;
}

Fix object_version_fix(Producer producer, int version) {
  if (producer == Producer::Tvm || producer == Producer::Iree || producer == Producer::Triton) {
    const char* tool = producer == Producer::Tvm ? "TVM" : "Triton";
    return {Action::Rebuild, fmt::format("rebuild with a version of {} whose LLVM writes code object version {}",
                                         producer == Producer::Iree ? "IREE" : tool, version)};
  }
  const char* where = producer == Producer::PyTorch ? " (in HIPCC_COMPILE_FLAGS_APPEND)" : "";
  return {Action::Rebuild, fmt::format("rebuild with -mcode-object-version={}{}", version, where)};
}

std::vector<Fix> undefined_symbol_fixes(const std::vector<std::string>& symbols, int object_version) {
  std::vector<std::string> libraries;
  std::vector<std::string> renames;
  bool has_own_symbols = false;
  for (const std::string& symbol : symbols) {
    const std::string_view stem = std::string_view(symbol).substr(0, symbol.size() - 1);
    if (symbol.starts_with("__ocml_")) {
      add_unique(libraries, "ocml.bc");
    } else if (symbol.starts_with("__ockl_")) {
      add_unique(libraries, "ockl.bc");
    } else if (symbol.starts_with("__asan_")) {
      add_unique(libraries, "asanrtl.bc");
    } else if (symbol.starts_with("__oclc_")) {
      add_unique(libraries, control_library(symbol, object_version));
    } else if (is_libm_function(symbol)) {
      renames.push_back(fmt::format("__ocml_{}_f64 for {}", symbol, symbol));
    } else if (symbol.ends_with('f') && is_libm_function(stem)) {
      renames.push_back(fmt::format("__ocml_{}_f32 for {}", stem, symbol));
    } else {
      has_own_symbols = true;
    }
  }
  // All of the steps are needed, so they are one fix rather than alternatives.
  std::vector<std::string> steps;
  if (!renames.empty()) {
    steps.push_back("a GPU has no libm: call " + join_some(renames, 4));
    add_unique(libraries, "ocml.bc");
  }
  if (!libraries.empty()) {
    steps.push_back(fmt::format("link ROCm's device {} {}, from amdgcn/bitcode (clang does so unless given -nogpulib)",
                                libraries.size() == 1 ? "library" : "libraries", join(libraries)));
  }
  if (has_own_symbols) {
    steps.emplace_back(
        "link the definition into this code object, since each is loaded alone (hipcc -fgpu-rdc joins source files)");
  }
  return {{Action::Link, join(steps, "; ")}};
}

Fix set_variable_fix(std::string_view name, const std::string& value) {
  return {Action::Environment, fmt::format("set {}={}", name, value), value};
}

Fix hide_gpus_fix(std::string_view what, const std::string& list) {
  return {Action::HideGpu, fmt::format("hide {}: set {}={}", what, kHipListVariable, list), list};
}

Fix other_back_end_fix() { return {Action::Workaround, "use a Vulkan or OpenCL back end, if the program has one"}; }

std::vector<Fix> pcie_atomics_fixes() {
  return {
      {Action::Hardware, "move the card to a slot wired to the CPU; in a virtual machine, enable PCIe atomics for it"},
      {Action::Rebuild, "rebuild without device printf, malloc and assert (-DNDEBUG)"}};
}

Fix pass_devices_fix() {
  return {Action::Container, "start the container with the devices: docker run --device /dev/kfd --device /dev/dri"};
}

Fix join_groups_fix() {
  return {Action::Permission,
          "join the groups that own the devices: sudo usermod -aG render,video $USER, then log in again"};
}

}  // namespace gfxcheck
