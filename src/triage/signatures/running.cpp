// Failures of code that loaded, and the ways in which any program ends.
#include "triage/signature.h"

namespace gfxcheck::triage {
namespace {

// clang-format off
constexpr Meaning kMemoryFault{"a running kernel touched memory that is not mapped for it", Level::Error, kGpuFault,
    {NotALoadFailure}};
constexpr Meaning kIllegalInstruction{"the GPU was given code that it can't execute", Level::Error, kGpuFault,
    {NotALoadFailure, BadOverride}};
constexpr Meaning kGpuHang{"the GPU or its firmware stopped responding while at work", Level::Error, kGpuFault,
    {NotALoadFailure}, kAnyProgram};
constexpr Meaning kKernelTrapped{"a running kernel trapped or was aborted", Level::Error, kGpuFault,
    {NotALoadFailure, PcieAtomics}, kAnyProgram};
constexpr Meaning kMemoryRanOut{"memory ran out", Level::Error, kCallFailed, {NotALoadFailure}, kAnyProgram};
constexpr Meaning kLimitPassed{"a call asked for something that the GPU or driver doesn't allow", Level::Error,
    kCallFailed, {NotALoadFailure}, kAnyProgram};
constexpr Meaning kMiopenDatabase{"MIOpen can't use its kernel cache or user database", Level::Reason, kSettled,
    {NotALoadFailure}, kAnyProgram,
    {Action::Environment, "point MIOPEN_USER_DB_PATH and MIOPEN_CUSTOM_CACHE_DIR at a writable local folder"}};
constexpr Meaning kNoResources{"the runtime could not get memory, queues or the driver", Level::Ending, kCallFailed,
    {NotALoadFailure, NoDeviceAccess}};
constexpr Meaning kSomeCallFailed{"a call into ROCm failed, with no sign that code was refused", Level::Ending,
    kCallFailed, {NotALoadFailure, MixedRuntime}};
constexpr Meaning kCpuInstruction{"the CPU, not the GPU, met an instruction that it lacks", Level::Ending, kSettled,
    {NotALoadFailure}, kAnyProgram};
constexpr Meaning kSegmentationFault{"the process crashed, as some releases of HIP do when code is missing",
    Level::Ending, kCrash, {NotALoadFailure, TargetMissing, MixedRuntime}, kAnyProgram};
constexpr Meaning kAborted{"the process was aborted", Level::Ending, kCrash, {NotALoadFailure, MixedRuntime},
    kAnyProgram};

constinit const Signature kRunning[] = {
    {"memory-fault", kMemoryFault, R"(memory access fault|page not present or supervisor|\[gfxhub\d?\].*page fault)",
     "Memory access fault by GPU node-1 (Agent handle: 0x55d0c8a3e2f0) on address 0x7f3a00000000.",
     "ROCm/ROCR-Runtime:runtime/hsa-runtime/core/runtime/runtime.cpp"},
    {"illegal-address", kMemoryFault,
     R"(hip \w+: an illegal memory access|hiperrorillegaladdress|hsa_status_error_memory_(?:fault|aperture))",
     "HIP error: an illegal memory access was encountered", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"illegal-instruction", kIllegalInstruction, R"(hsa_status_error_(?:illegal_instruction|invalid_isa\b|out_of_reg))",
     "aborting with error : HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION", "ROCm/clr:rocclr/device/rocm/rocdevice.cpp"},
    {"gpu-hang", kGpuHang, R"(hw exception by gpu|reason ?: ?gpu hang|mes failed to respond|queue preemption)",
     "HW Exception by GPU node-1 (Agent handle: 0x55d0c8a3e2f0) reason :GPU Hang",
     "ROCm/ROCR-Runtime:runtime/hsa-runtime/core/runtime/runtime.cpp"},
    {"ring-timeout", kGpuHang, R"(\bring\S* \S+ timeout|gpu reset begin|gpu recovery failed)",
     "amdgpu 0000:03:00.0: amdgpu: ring gfx_0.0.0 timeout, signaled seq=1203, emitted seq=1205",
     "torvalds/linux:drivers/gpu/drm/amd/amdgpu/amdgpu_job.c"},
    {"kernel-trapped", kKernelTrapped, R"(hsa_status_error_exception|unspecified launch failure|aborting with error)",
     "HIP error: unspecified launch failure", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"out-of-memory", kMemoryRanOut, R"(out of memory|outofmemory|malloc failed|available free mem|blas_status_alloc)",
     "torch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.25 GiB.", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"limit-passed", kLimitPassed, R"(invalid ?configuration|too many resources requested|shared memory.*exceed)",
     "HIP error: invalid configuration argument", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"miopen-database", kMiopenDatabase,
     R"(while accessing sqlite database|miopen.*(?:cannot|unable to) open database)",
     "MIOpen Error: sqlite_db.cpp:220: Internal error while accessing SQLite database: locking protocol",
     "ROCm/MIOpen:src/sqlite_db.cpp"},
    {"out-of-resources", kNoResources, R"(hsa_status_error_out_of_resources)",
     "Call returned HSA_STATUS_ERROR_OUT_OF_RESOURCES", "ROCm/rocminfo:rocminfo.cc"},
    {"call-failed", kSomeCallFailed,
     R"((?:hip|rocm|miopen|rocblas|nccl)[ _]?(?:error|failure)(?:[^.]|$)|hsa_status_error)"
     R"(|miopenstatus\w+err|blas_status_[a-r])",
     "ROCm error: invalid argument", "ggerganov/llama.cpp:ggml/src/ggml-cuda/ggml-cuda.cu"},
    {"cpu-instruction", kCpuInstruction, R"(illegal (?:hardware )?instruction|sigill|0xc000001d)",
     "Illegal instruction (core dumped)", "glibc:sysdeps/generic/siglist.h"},
    {"segmentation-fault", kSegmentationFault,
     R"(segmentation (?:fault|violation)|seg ?fault|segv|0xc0000005|access viol)",
     "Segmentation fault (core dumped)", "glibc:sysdeps/generic/siglist.h"},
    {"aborted", kAborted,
     R"(sigabrt|^aborted|(?:abort\w*|iot \w+|trap) +\(core|stack smashing|double free|terminate called|bus error)",
     "Aborted (core dumped)", "glibc:sysdeps/generic/siglist.h"},
};
// clang-format on

}  // namespace

std::span<const Signature> running_signatures() { return kRunning; }

}  // namespace gfxcheck::triage
