// The kernel driver, access to it, and finding GPUs.
#include "triage/signature.h"

namespace gfxcheck::triage {
namespace {

// clang-format off
constexpr Meaning kDriverAbsent{"the amdgpu kernel driver is not loaded", Level::Reason, kSettled, {NoDeviceAccess}, 0,
    {Action::Driver, "run `sudo modprobe amdgpu` and read `sudo dmesg`; Secure Boot blocks an unsigned DKMS module, "
                     "and a blacklist or a failed DKMS build leaves none"}};
constexpr Meaning kNoAddressSpace{"the driver found no address space for the GPU's memory", Level::Reason, kSettled,
    {NoDeviceAccess}, 0,
    {Action::Hardware, "in the BIOS, turn on Above 4G Decoding and Resizable BAR, and turn CSM off"}};
constexpr Meaning kDriverGaveUp{"the amdgpu kernel driver loaded, but could not start the GPU", Level::Error, kSettled,
    {NoDeviceAccess}, 0,
    {Action::Driver, "use a kernel and firmware that support the GPU; the lines before this one in `sudo dmesg` say "
                     "which part failed"}};
constexpr Meaning kModuleUnsigned{"the kernel refused the driver's signature", Level::Reason, kSettled,
    {NoDeviceAccess}, kAnyProgram, {Action::Driver, "sign the DKMS module, or turn Secure Boot off"}};
constexpr Meaning kDriverOlder{"the driver is older than the runtime or the GPU needs", Level::Error, kSettled,
    {NoDeviceAccess, RuntimeTooOld, MixedRuntime}, 0,
    {Action::Driver, "install the GPU driver that goes with this ROCm release"}};
constexpr Meaning kDriverUnfit{"the runtime has switched the GPU off, since the kernel driver is too old for it",
    Level::Reason, kSettled, {NoDeviceAccess}, 0, kDriverOlder.fix};
constexpr Meaning kDenied{"the process may not open the GPU's device files", Level::Reason, kSettled,
    {NoDeviceAccess}};
constexpr Meaning kDeviceFileAbsent{"the GPU's device files are not there", Level::Reason, kSettled, {NoDeviceAccess}};
constexpr Meaning kDriverRefuses{"/dev/kfd is there, but the driver refuses this process", Level::Reason, kNoGpu,
    {NoDeviceAccess}, 0,
    {Action::Driver, "read `sudo dmesg | grep -i -e kfd -e amdgpu`, which tells whether the driver took the GPU; "
                     "if it did and this is a container, pass in the GPU's /dev/dri/renderD* too"}};
constexpr Meaning kNoAtomics{"the link to the GPU has no PCIe atomics", Level::Reason, kSettled, {PcieAtomics}};
constexpr Meaning kError401{"HIP error 401: at a launch, the kernel needs PCIe atomics and the link has none",
    Level::Error, kSettled, {PcieAtomics}};
constexpr Meaning kGpuUnknown{"the runtime doesn't know this GPU, or the name that an override gives it",
    Level::Reason, kNoGpu, {RuntimeTooOld, MixedRuntime, RuntimeTooNew}, kMayGoOn};
constexpr Meaning kUnknownToDriver{"the kernel driver doesn't know this GPU", Level::Reason, kSettled,
    {RuntimeTooOld, NoDeviceAccess}, 0,
    {Action::Driver, "use a newer kernel, or the DKMS driver of a ROCm release that lists this GPU"}};
constexpr Meaning kOldDoorbell{"this runtime no longer drives GPUs of this generation", Level::Reason, kNoGpu,
    {RuntimeTooNew}};
constexpr Meaning kOverrideRejected{"the runtime rejected the value of HSA_OVERRIDE_GFX_VERSION", Level::Reason,
    kSettled, {BadOverride}};
constexpr Meaning kHipSeesNone{"HIP sees no GPU", Level::Error, kNoGpu, {NoDeviceAccess, RuntimeTooOld, MixedRuntime}};
constexpr Meaning kRuntimeFailed{"the runtime could not start", Level::Error, kNoGpu,
    {NoDeviceAccess, RuntimeTooOld, MixedRuntime}};
constexpr Meaning kNoSuchGpu{"the program asked for a GPU that HIP doesn't show", Level::Error, kNoGpu,
    {NoDeviceAccess, MixedRuntime, NotALoadFailure}, kAnyProgram};
constexpr Meaning kProgramSeesNone{"the program sees no GPU, and doesn't say why", Level::Ending, kNoGpu,
    {NoDeviceAccess, HostLibraryMissing, RuntimeTooOld, NoGpuCode}, kAnyProgram};

constinit const Signature kDevices[] = {
    {"driver-not-loaded", kDriverAbsent, R"(rock module is not (?:loaded|live)|amdgpu not found in modules)",
     "ROCk module is NOT loaded, possibly no GPU devices", "ROCm/rocminfo:rocminfo.cc"},
    {"probe-error-12", kNoAddressSpace, R"(amdgpu.*probe .*failed with error -12\b)",
     "amdgpu: probe of 0000:c3:00.0 failed with error -12", "torvalds/linux:drivers/base/dd.c"},
    {"gpu-init-failed", kDriverGaveUp,
     R"(fatal error during gpu init|amdgpu.*probe .*failed with|not added due to err)",
     "amdgpu 0000:03:00.0: amdgpu: Fatal error during GPU init",
     "torvalds/linux:drivers/gpu/drm/amd/amdgpu/amdgpu_kms.c"},
    {"module-unsigned", kModuleUnsigned, R"(key was rejected by service|required key not available)",
     "modprobe: ERROR: could not insert 'amdgpu': Key was rejected by service", "kmod-project/kmod:tools/modprobe.c"},
    {"driver-too-old", kDriverOlder, R"(hip error: driver version is insuff|amd driver is too old|version too old)",
     "HIP error: driver version is insufficient for runtime version", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"driver-unfit", kDriverUnfit, R"(incompatible kernel and userspace)",
     "HSA Error:  Incompatible kernel and userspace, AMD Radeon VII disabled. Upgrade amdgpu.",
     "ROCm/rocm-systems:projects/rocr-runtime/runtime/hsa-runtime/core/runtime/amd_topology.cpp"},
    {"unknown-to-driver", kUnknownToDriver, R"(not supported in kfd|missing in supported_devices)",
     "kfd kfd: amdgpu: GC IP 0b0500  not supported in kfd", "torvalds/linux:drivers/gpu/drm/amd/amdkfd/kfd_device.c"},

    {"device-denied", kDenied, R"(/dev/(?:kfd|dri)\S*(?: read-write)?: (?:permission denied|operation not permitted))",
     "Unable to open /dev/kfd read-write: Permission denied", "ROCm/rocminfo:rocminfo.cc"},
    {"not-in-group", kDenied, R"(is not member of \W?(?:render|video)|check user is in .video|^crw------- .*kfd)",
     R"(user is not member of "render" group, the default DRM access group.)", "ROCm/rocminfo:rocminfo.cc"},
    {"device-absent", kDeviceFileAbsent, R"(/dev/(?:kfd|dri)\S*(?: read-write)?: no such|kfd driver not loaded)",
     "Unable to open /dev/kfd read-write: No such file or directory", "ROCm/rocminfo:rocminfo.cc"},
    {"device-refuses", kDriverRefuses, R"(/dev/kfd read-write: (?:invalid arg|bad address|resource|cannot alloc))",
     "Unable to open /dev/kfd read-write: Invalid argument", "ROCm/rocminfo:rocminfo.cc"},

    {"pci-rejects-atomics", kNoAtomics, R"(pci rejects atomics)",
     "kfd kfd: amdgpu: skipped device 1002:67df, PCI rejects atomics 730<0",
     "torvalds/linux:drivers/gpu/drm/amd/amdkfd/kfd_device.c"},
    {"hostcall-unsupported", kNoAtomics, R"(pcie atomics not enabled)",
     "Pcie atomics not enabled, hostcall not supported", "ROCm/clr:rocclr/device/rocm/rocvirtual.cpp"},
    {"hip-error-401", kError401, R"(operation cannot be performed in the present state|hiperrorillegalstate)",
     "HIP error: the operation cannot be performed in the present state", "ROCm/clr:hipamd/src/hip_error.cpp"},

    {"gpu-unrecognized", kGpuUnknown, R"(gpu node has an unrecognized id|(?:rocr:|skipping) unsupported gpu)",
     "The GPU node has an unrecognized id.", "ROCm/ROCR-Runtime:runtime/hsa-runtime/core/runtime/amd_gpu_agent.cpp"},
    {"unknown-to-hip", kGpuUnknown,
     R"(unsupported hsa device|not supported in libhsakmt|unsupported or deprecated dev)",
     "Unsupported HSA device gfx1201 (PCI ID 7550) for ISA amdgcn-amd-amdhsa--gfx1201",
     "ROCm/clr:rocclr/device/rocm/rocdevice.cpp"},
    {"old-doorbell", kOldDoorbell, R"(deprecated doorbell type)",
     "The GPU node uses a deprecated doorbell type",
     "ROCm/rocm-systems:projects/rocr-runtime/runtime/hsa-runtime/core/runtime/amd_gpu_agent.cpp"},
    {"override-invalid", kOverrideRejected, R"(hsa_override_gfx_version\w* \S* ?is invalid|invalid hsa_override_gfx)",
     "HSA_OVERRIDE_GFX_VERSION gfx1030 is invalid", "ROCm/ROCR-Runtime:libhsakmt/src/topology.c"},

    {"hip-error-100", kHipSeesNone,
     R"(no (?:rocm|hip)-capable device|hip_?error_?no_?device|enumerated gpu agents = 0)",
     "ggml_cuda_init: failed to initialize ROCm: no ROCm-capable device is detected",
     "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"framework-sees-none", kHipSeesNone, R"(no hip (?:gpus are available|devices)|tensile host: no devices found)",
     "RuntimeError: No HIP GPUs are available", "pytorch/pytorch:c10/cuda/CUDAFunctions.cpp"},
    {"hsa-init-failed", kRuntimeFailed, R"(hsa api call failure|hsa_init\W* fail|(?:hsa|driver) initialization failed)",
     "hsa api call failure at: /src/rocminfo/rocminfo.cc:1306", "ROCm/rocminfo:rocminfo.cc"},
    {"hip-init-failed", kRuntimeFailed, R"(hipinit: |agent creation failed|acquire_vm failed|get device handle failed)",
     "failed call to hipInit: HIP_ERROR_InvalidDevice", "ROCm/xla:xla/stream_executor/rocm/rocm_platform.cc"},
    {"hip-error-101", kNoSuchGpu, R"(invalid device (?:ordinal|id\b)|hiperrorinvaliddevice\b)",
     "HIP error: invalid device ordinal", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"no-gpu-found", kProgramSeesNone,
     R"(\bno (?:(?:compatible|usable|visible|cuda|amd|amdgpu|hip) )*(?:gpus?|devices) )"
     R"((?:\w+ )?(?:found|detected|discov|avail))",
     "warning: no usable GPU found, --gpu-layers option will be ignored", "ggerganov/llama.cpp:common/arg.cpp"},
    {"torch-sees-none", kProgramSeesNone,
     R"(is_available\W+(?:\w+ )?false|(?:cuda|rocm)\)? available\W+false|^false$|torch is not able to use gpu)",
     "Is CUDA available: False", "pytorch/pytorch:torch/utils/collect_env.py"},
    {"triton-sees-none", kProgramSeesNone, R"(\b0 active drivers)",
     "RuntimeError: 0 active drivers ([]). There should only be one.", "ROCm/triton:python/triton/runtime/driver.py"},
    {"xla-sees-none", kProgramSeesNone, R"(no visible gpu devices|no platforms that are instances of gpu)",
     "FAILED_PRECONDITION: No visible GPU devices.", "ROCm/xla:xla/pjrt/gpu/gpu_helpers.cc"},
    {"opencl-sees-none", kProgramSeesNone, R"(number of (?:devices|platforms):? +0\b|clgetplatformids\W+1001)",
     "Number of devices: 0", "Oblomov/clinfo:src/clinfo.c"},
    {"runs-on-cpu", kProgramSeesNone, R"(inference compute.*library=cpu|\[cpudevice\(id=0\)\]|failed to infer device)",
     R"(level=INFO msg="inference compute" id=0 library=cpu)", "ollama/ollama:discover/types.go"},
};
// clang-format on

}  // namespace

std::span<const Signature> device_signatures() { return kDevices; }

}  // namespace gfxcheck::triage
