// Libraries that keep their kernels in files of their own, and programs that have a list of the GPUs they take.
#include "triage/signature.h"

namespace gfxcheck::triage {
namespace {

// clang-format off
constexpr Meaning kNoTensileFiles{"rocBLAS has no kernel files for this GPU where it looks", Level::Reason,
    kNoKernelFiles, {KernelLibraryMissing}};
constexpr Meaning kTensileUnreadable{"rocBLAS could not read its kernel files", Level::Error, kNoKernelFiles,
    {KernelLibraryMissing, MixedRuntime}};
constexpr Meaning kNoBlasLtFiles{"hipBLASLt has no kernel files for this GPU where it looks", Level::Reason,
    kNoKernelFiles, {KernelLibraryMissing}, kMayGoOn};
constexpr Meaning kBlasLtRefused{"PyTorch chose hipBLASLt, which has no kernels for this GPU", Level::Reason, kSettled,
    {KernelLibraryMissing}, 0,
    {Action::Environment, "set TORCH_BLAS_PREFER_HIPBLASLT=0, so that PyTorch uses rocBLAS instead"}};
constexpr Meaning kNoKpack{"the library keeps its kernels in kpack archives, and none for this GPU could be read",
    Level::Reason, kNoKernelFiles, {KernelLibraryMissing}, 0,
    {Action::Install, "install the device package for {gpu}, from the same build as the library"}};
constexpr Meaning kNoKernelForIt{"a library has no kernel for this GPU or this operation", Level::Error,
    kNoKernelFiles, {KernelLibraryMissing, TargetMissing, NotALoadFailure}};
constexpr Meaning kOllamaLacksFiles{"ollama found no rocBLAS files for this GPU among its libraries", Level::Reason,
    kNoKernelFiles, {KernelLibraryMissing}, kMayGoOn};
constexpr Meaning kOllamaTooOld{"ollama's ROCm no longer takes a GPU this old", Level::Reason, kSettled,
    {RuntimeTooNew}, kMayGoOn, {Action::Workaround, "use ollama's Vulkan back end: set OLLAMA_VULKAN=1"}};
constexpr Meaning kOllamaLeavesOut{"ollama leaves out integrated GPUs by a rule of its own", Level::Notice, kSettled,
    {NotALoadFailure}};
constexpr Meaning kTrialFailed{"ollama's trial run on the GPU failed", Level::Ending, kCrash,
    {KernelLibraryMissing, TargetMissing}, kAnyProgram};
constexpr Meaning kNotOnItsList{"the program takes only the GPUs on a list of its own", Level::Error, kNoCode,
    {TargetMissing, RuntimeTooOld, NotALoadFailure}};

constinit const Signature kLibraries[] = {
    {"tensile-index-missing", kNoTensileFiles, R"((rocblas) (?:error: cannot read|warning: no paths matched))",
     "rocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat: Illegal seek for GPU arch : gfx1103",
     "ROCm/rocBLAS:library/src/tensile_host.cpp"},
    {"tensile-index-named", kNoTensileFiles,
     R"(tensilelibrary\S*:? (?:no such file|illegal seek)|available tensilelib)",
     "List of available TensileLibrary Files :", "ROCm/rocBLAS:library/src/tensile_host.cpp"},
    {"tensile-index-unread", kTensileUnreadable, R"((rocblas) error: could not (?:load|initialize tensile library))",
     "rocBLAS error: Could not initialize Tensile library", "ROCm/rocBLAS:library/src/tensile_host.cpp"},
    {"tensile-file-unread", kTensileUnreadable, R"(error loading \S*tensilelibrary\S* \(msgpack\))",
     "Error loading /opt/rocm/lib/rocblas/library/TensileLibrary_Type_HH_gfx1030.dat (msgpack):",
     "ROCm/Tensile:Tensile/Source/lib/source/msgpack/MessagePack.cpp"},
    {"hipblaslt-files", kNoBlasLtFiles, R"((rocblaslt) (?:error: c\w+ (?:read|not load)|warning: no paths matched))",
     "rocblaslt error: Could not load /opt/rocm/lib/hipblaslt/library/TensileLibrary_lazy_gfx1030.dat",
     "ROCm/hipBLASLt:library/src/amd_detail/rocblaslt/src/tensile_host.cpp"},
    {"hipblaslt-unsupported", kBlasLtRefused, R"(attempting to use hipblaslt on an? unsupported architecture)",
     "RuntimeError: Attempting to use hipBLASLt on a unsupported architecture!",
     "ROCm/pytorch:aten/src/ATen/Context.cpp"},
    {"kpack-load-failed", kNoKpack, R"(kpack_load_code_object failed)",
     "kpack_load_code_object failed with error: 13", "ROCm/rocm-systems:projects/clr/hipamd/src/hip_fatbin.cpp"},
    {"no-tensile-kernel", kNoKernelForIt, R"(no tensile solution found|kernel not found in any|hipmoduleload failed: )",
     R"(rocBLAS error: No Tensile solution found for { a_type: "f16_r" })",
     "ROCm/rocBLAS:library/src/tensile_host.cpp"},
    {"blas-status", kNoKernelForIt, R"(blas_status_(?:internal_error|arch_mismatch|not_supported|excluded_from_build))",
     "CUDA error: HIPBLAS_STATUS_INTERNAL_ERROR when calling `hipblasSgemm`",
     "ROCm/hipBLAS:library/src/hipblas_auxiliary.cpp"},
    {"aotriton-unsupported", kNoKernelForIt, R"(\[(aotriton)\] accelerated sdpa only supports)",
     "RuntimeError: [AOTriton] Accelerated SDPA only supports MI200/MI300X/Navi31 GPUs",
     "ROCm/pytorch:aten/src/ATen/native/transformers/hip/flash_attn/aot/mha_all_aot.hip"},

    {"ollama-skips-unsupported", kOllamaLacksFiles, R"(amdgpu (?:\S+ gfx\w+ )?is not supported|no rocblas support for)",
     R"(level=WARN source=amd_linux.go:378 msg="amdgpu is not supported" gpu_type=gfx1103)",
     "ollama/ollama:discover/amd_linux.go"},
    {"ollama-skips-old", kOllamaTooOld, R"(amdgpu too old)",
     R"(level=WARN source=amd_linux.go:309 msg="amdgpu too old gfx803" gpu=0)", "ollama/ollama:discover/amd_linux.go"},
    {"ollama-skips-integrated", kOllamaLeavesOut, R"(unsupported radeon igpu detected|dropping integrated gpu)",
     R"(level=INFO msg="unsupported Radeon iGPU detected skipping" id=1)", "ollama/ollama:discover/amd_linux.go"},
    {"ollama-skips-after-trial", kTrialFailed, R"(didn't fully initialize|failure during (?:\S+ )?gpu discovery)",
     R"(level=DEBUG msg="filtering device which didn't fully initialize" id=0)", "ollama/ollama:discover/runner.go"},
    {"tensorflow-list", kNotOnItsList, R"(ignoring visible gpu device.*amdgpu|supported amdgpu versions are)",
     "Ignoring visible gpu device (device: 0, name: Hawaii XT) with AMDGPU ISA gfx701.",
     "ROCm/tensorflow-upstream:tensorflow/core/common_runtime/gpu/gpu_device.cc"},
    {"program-list", kNotOnItsList,
     R"(unsupported (?:target|arch\w*)\W+gfx|hip backend requires|detected rocm architect)",
     "error: unsupported target: 'gfx906'",
     "ROCm/triton:third_party/amd/lib/TritonAMDGPUToLLVM/TritonGPUToLLVM.cpp"},
};
// clang-format on

}  // namespace

std::span<const Signature> library_signatures() { return kLibraries; }

}  // namespace gfxcheck::triage
