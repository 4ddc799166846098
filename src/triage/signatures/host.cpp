// The host's dynamic linker, and builds that have no ROCm part.
#include "triage/signature.h"

namespace gfxcheck::triage {
namespace {

// clang-format off
constexpr Meaning kRocmLibraryAbsent{"a ROCm library that the program needs was not found", Level::Reason, kHostLink,
    {HostLibraryMissing}};
constexpr Meaning kLibraryAbsent{"a library that the program needs was not found", Level::Error, kHostLink,
    {HostLibraryMissing}, kAnyProgram};
constexpr Meaning kDllAbsent{"Windows could not find a DLL, or one that it needs", Level::Error, kHostLink,
    {HostLibraryMissing}, kAnyProgram};
constexpr Meaning kRocmAbsent{"the program found no ROCm libraries that it can use", Level::Reason, kHostLink,
    {HostLibraryMissing, MixedRuntime}, kMayGoOn};
constexpr Meaning kRocmPartNotOpened{"a ROCm library that is opened at run time could not be loaded", Level::Reason,
    kHostLink, {HostLibraryMissing}, kMayGoOn};
constexpr Meaning kOptionalPartAbsent{"a part was not found, which the program may be able to do without",
    Level::Notice, kHostLink, {HostLibraryMissing}};
constexpr Meaning kNoBuildForRelease{"bitsandbytes has no library for the ROCm release that it detected",
    Level::Reason, kSettled, {HostLibraryMissing}, 0,
    {Action::Replace, "use a bitsandbytes that ships {subject}, or build it from source for this ROCm"}};
constexpr Meaning kNoDeviceLibraries{"ROCm's device libraries or linker were not found", Level::Error, kSettled,
    {HostLibraryMissing, NotALoadFailure}, kAnyProgram,
    {Action::Install, "install ROCm's device libraries and lld, and set ROCM_PATH to the folder with amdgcn/bitcode"}};
constexpr Meaning kOldSystemLibrary{"the C or C++ library in use is older than the one that the file needs",
    Level::Error, kSettled, {HostLibraryMissing, MixedRuntime}, kAnyProgram,
    {Action::Install, "use a newer libstdc++ or system (conda brings an older copy), or a build made for this one"}};
constexpr Meaning kExecutableStack{"glibc 2.41 and later refuse a library that asks for an executable stack",
    Level::Reason, kSettled, {NotALoadFailure}, kAnyProgram,
    {Action::Workaround, "run `patchelf --clear-execstack {subject}` on the copy that the program loads"}};
constexpr Meaning kRocmPartsDiffer{"one ROCm library expects what another lacks, so they come from two releases",
    Level::Reason, kHostLink, {MixedRuntime}, kOfRocmLibrary};
constexpr Meaning kLinkedToOther{"a library lacks a symbol that it had at link time, so it is another version",
    Level::Error, kHostLink, {MixedRuntime}, kAnyProgram};
constexpr Meaning kOtherTorch{"an extension was built against another PyTorch than the one that is installed",
    Level::Reason, kSettled, {MixedRuntime}, kAnyProgram,
    {Action::Rebuild, "build the extension against the installed PyTorch, or install the one that it was built for"}};
constexpr Meaning kSymbolAbsent{"a library lacks a symbol that the program expects, or isn't linked at all",
    Level::Error, kHostLink, {MixedRuntime, HostLibraryMissing}, kAnyProgram};
constexpr Meaning kLoadedTwice{"two copies of a ROCm library, or of LLVM, met in one process", Level::Reason, kSettled,
    {MixedRuntime}, kAnyProgram};
constexpr Meaning kComgrUnusable{"HIP could not build its own kernels with the comgr library that it found",
    Level::Error, kHostLink, {MixedRuntime, HostLibraryMissing, RuntimeTooOld}};
constexpr Meaning kOtherBuild{"this is a CPU or CUDA build of the program", Level::Reason, kSettled, {NoGpuCode},
    kAnyProgram};
constexpr Meaning kWantsCuda{"the program asks for NVIDIA's libraries, so it took its CUDA path", Level::Reason,
    kSettled, {NoGpuCode, NotALoadFailure}, kAnyProgram};
constexpr Meaning kMaybeOtherBuild{"a part of the program has no GPU support, or found no GPU", Level::Notice, kNoGpu,
    {NoGpuCode, NoDeviceAccess}, kAnyProgram};

constinit const Signature kHost[] = {
    {"rocm-library-absent", kRocmLibraryAbsent,
     R"((lib(?:amd|hip|roc|hsa|miopen|migraphx|rccl)[\w.+-]*)\W?)"
     R"((?:: cannot open shared| => not found|: failed to load))",
     "libhipblas.so.2: cannot open shared object file: No such file or directory", "glibc:elf/dl-load.c"},
    {"library-absent", kLibraryAbsent, R"(([\w.+-]*)\S*(?:: cannot open shared object|\.so[\d.]* => not found))",
     "OSError: libatomic.so.1: cannot open shared object file", "glibc:elf/dl-load.c"},
    {"loader-stopped", kLibraryAbsent,
     R"((?:loading shared libraries|importerror|oserror): (lib[\w+-]*\.so[\d.]*)(?:$|: [^u]))",
     "lld: error while loading shared libraries: libxml2.so.2", "glibc:elf/dl-catch.c"},
    {"dll-absent", kDllAbsent, R"(([\w-]+\.dll)\W*(?:was not found|is missing|or one of its dependencies))",
     "Could not find module 'hiprtc0507.dll' (or one of its dependencies).", kSeenInReports},
    {"dll-error-126", kDllAbsent,
     R"(winerror 126|dll load failed|specified module could not be f|0xc0000135|1073741515)",
     "OSError: [WinError 126] The specified module could not be found.", kSeenInReports},
    {"rocm-not-found", kRocmAbsent,
     R"(no (?:compatible|suitable) rocm (?:library )?found|rocm discovery failed)"
     R"(|(?:hip library|hsa runtime) is unavail)",
     "unable to verify rocm library: no suitable rocm found, falling back to CPU",
     "ollama/ollama:discover/amd_linux.go"},
    {"hip-not-opened", kRocmPartNotOpened,
     R"((?:cannot|couldn't|unable to) (?:open|locate|load) (?:cuda library )?(lib(?:amd)?hip\S*|amdhip\S*))"
     R"(|opening hip dyn)",
     "RuntimeError: cannot open libamdhip64.so", "triton-lang/triton:third_party/amd/backend/driver.c"},
    {"iree-lacks-hip", kRocmPartNotOpened, R"(hip runtime library \S*'(libamdhip64\.so)' not available)",
     "UNAVAILABLE; HIP runtime library 'amdhip64.dll'/'libamdhip64.so' not available",
     "iree-org/iree:runtime/src/iree/hal/drivers/hip/dynamic_symbols.c"},
    {"dependency-absent", kRocmLibraryAbsent, R"(rocm setup error: missing dependency: (lib[\w.+-]+))",
     "ROCm SETUP ERROR: Missing dependency: libhipblas.so.2",
     "bitsandbytes-foundation/bitsandbytes:bitsandbytes/cextension.py"},
    {"comgr-not-loaded", kRocmPartNotOpened, R"(failed to load (comgr) library)",
     "Failed to load COMGR library.", "ROCm/clr:rocclr/device/comgrctx.cpp"},
    {"optional-part-absent", kOptionalPartAbsent,
     R"(could not open (libnuma)|(?:miopen|roc\w+|lld|libraries) (?:is|are) unavailable|cannot dlopen some gpu)",
     "Warning: MIOpen is unavailable, functionality will be disabled.", "JuliaGPU/AMDGPU.jl:src/AMDGPU.jl"},
    {"bitsandbytes-binary", kNoBuildForRelease, R"(configured rocm binary not found at .*(libbitsandbytes\S+))",
     "RuntimeError: Configured ROCm binary not found at /venv/bitsandbytes/libbitsandbytes_rocm84.so",
     "bitsandbytes-foundation/bitsandbytes:bitsandbytes/cextension.py"},
    {"device-libraries-absent", kNoDeviceLibraries,
     R"(cannot find (?:rocm device library;|rocm bitcode|ld\.lld|hip runtime))"
     R"(|not find bitcode|bitcode module not found)",
     "clang: error: cannot find ROCm device library; provide its path via '--rocm-path'",
     "llvm/llvm-project:clang/include/clang/Basic/DiagnosticDriverKinds.td"},
    {"linker-absent", kNoDeviceLibraries, R"(rocm linker \S+ not found)",
     "Exception: ROCm linker /opt/rocm/llvm/bin/ld.lld not found.", "ROCm/triton:third_party/amd/backend/compiler.py"},
    {"old-libstdc++", kOldSystemLibrary, R"((?:glibc|glibcxx|cxxabi)_[\d.]+'? not found)",
     "libstdc++.so.6: version `GLIBCXX_3.4.30' not found", "glibc:elf/dl-version.c"},
    {"executable-stack", kExecutableStack, R"(([\w.+-]+): cannot enable executable stack)",
     "ImportError: libamdhip64.so: cannot enable executable stack as shared object requires: Invalid argument",
     "glibc:elf/dl-load.c"},

    {"rocm-lacks-symbol", kRocmPartsDiffer,
     R"((lib(?:amdhip|hip|roc|hsa|amd_|miopen|rccl)[\w.+-]*): undefined (?:sym|ref))",
     "libamdhip64.so.7: undefined symbol: hsa_amd_queue_create, version ROCR_1", "glibc:elf/dl-lookup.c"},
    {"rocm-symbol-version", kRocmPartsDiffer,
     R"(version \W?(?:hip|rocr|amd_comgr)_\d|failed to load (?:comgr fun|rocr mis))",
     "libamdhip64.so.5: version `hip_6.0' not found", "glibc:elf/dl-version.c"},
    {"two-isas", kRocmPartsDiffer, R"(isas but can only support a single isa)",
     "HSA device gfx1100 (PCI ID 744c) has 2 ISAs but can only support a single ISA",
     "ROCm/clr:rocclr/device/rocm/rocdevice.cpp"},
    {"symbol-absent", kSymbolAbsent, R"((?:\.so[\d.]*|lookup error.*): undefined symbol: (\w+))",
     "ImportError: libtorch_hip.so: undefined symbol: rsmi_init", "glibc:elf/dl-lookup.c"},
    {"torch-symbol-absent", kOtherTorch, R"(: undefined symbol: _znk?(?:3c10|2at|5torch))",
     "ImportError: _C.abi3.so: undefined symbol: _ZN3c103hip19getCurrentHIPStreamEa", "glibc:elf/dl-lookup.c"},
    {"versioned-symbol-absent", kLinkedToOther, R"(undefined symbol: (?:\w+, version |hip\w+r0600\b))",
     "hip_utils.so: undefined symbol: hipGetDevicePropertiesR0600", "glibc:elf/dl-lookup.c"},
    {"entry-point-absent", kLinkedToOther, R"(procedure entry point|winerror 127)",
     "The procedure entry point hipDeviceSetLimit could not be found", kSeenInReports},
    {"parts-differ", kSymbolAbsent, R"(torchvision::nms does not exist|incompatible api version|query hip)",
     "RuntimeError: operator torchvision::nms does not exist", kSeenInReports},
    {"llvm-twice", kLoadedTwice, R"(registered more than once|inconsistency in registered commandline options)",
     "CommandLine Error: Option 'spirv-expand-step' registered more than once!",
     "llvm/llvm-project:llvm/lib/Support/CommandLine.cpp"},
    {"profiler-twice", kLoadedTwice, R"(rocprofiler_status_error_configuration_locked|being the first instance of the)",
     "ROCPROFILER_STATUS_ERROR_CONFIGURATION_LOCKED",
     "ROCm/rocprofiler-sdk:source/lib/rocprofiler-sdk/rocprofiler.cpp"},
    {"blit-kernels", kComgrUnusable,
     R"(couldn't create blit kernels|error creating new instance of dev|object manager init)",
     "Couldn't create blit kernels!", "ROCm/clr:rocclr/device/rocm/rocdevice.cpp"},

    {"torch-without-rocm", kOtherBuild,
     R"(torch not compiled with cuda enabled|no nvidia driver (?:found )?on your sys)",
     "AssertionError: Torch not compiled with CUDA enabled", "pytorch/pytorch:torch/cuda/__init__.py"},
    {"cuda-runtime", kOtherBuild, R"(cuda driver version is insufficient|were compiled with cuda none)",
     "CUDA driver version is insufficient for CUDA runtime version", kSeenInReports},
    {"provider-absent", kOtherBuild, R"(provider .(?:rocm|migraphx)executionprovider. is (?:not in |un)available)",
     "ValueError: Specified provider 'ROCMExecutionProvider' is unavailable.",
     "microsoft/onnxruntime:onnxruntime/python/onnxruntime_inference_collection.py"},
    {"back-end-absent", kOtherBuild,
     R"(rocm(?: runtime)? is not enabled|no driver 'hip' registered|'rocm' is not in the list|provide the extra .rocm)",
     "Check failed: (allow_missing) is false: Device API rocm is not enabled.",
     "apache/tvm:src/runtime/c_runtime_api.cc"},
    {"cuda-library-absent", kWantsCuda,
     R"(lib(?:cuda|cublas|cudnn|cufft|cusparse|curand|nvrtc)\w*\.so[\d.]*: cannot open)",
     "ImportError: libcublas.so.9.0: cannot open shared object file", "glibc:elf/dl-load.c"},
    {"compiled-without-gpu", kMaybeOtherBuild,
     R"(compiled without (?:gpu support|support for gpu)|cpu-only version of)",
     "The installed version of bitsandbytes was compiled without GPU support.",
     "bitsandbytes-foundation/bitsandbytes:bitsandbytes/cextension.py"},
};
// clang-format on

}  // namespace

std::span<const Signature> host_signatures() { return kHost; }

}  // namespace gfxcheck::triage
