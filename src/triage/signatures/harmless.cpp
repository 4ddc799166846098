// Messages that look like trouble, and that healthy runs print.
#include "triage/signature.h"

namespace gfxcheck::triage {
namespace {

// clang-format off
constexpr Meaning kRoutine{"healthy runs print it", Level::Harmless};

constinit const Signature kHarmless[] = {
    {"hipblaslt-replaced", kRoutine,
     R"(overriding blas backend|warning: attempting to use hipblaslt|fall(?:ing)? back to (?:fp32|tensile))",
     "Attempting to use hipBLASLt on an unsupported architecture! Overriding blas backend to hipblas",
     "ROCm/pytorch:aten/src/ATen/Context.cpp"},
    {"hip-log-routine", kRoutine,
     R"(returned hiperror(?:notfound|notready|peeraccessalready)|getattributes?: returned)",
     "hipModuleGetFunction: Returned hipErrorNotFound :", "ROCm/clr:hipamd/src/hip_module.cpp"},
    {"optional-function", kRoutine, R"(amdgpu_device_get_fd is not available)",
     "amdgpu_device_get_fd is not available: libhsa-runtime64.so.1: undefined symbol: amdgpu_device_get_fd",
     "ROCm/ROCR-Runtime:libhsakmt/src/openclose.c"},
    {"other-makers-library", kRoutine,
     R"(unable to load cudart|dynamic library 'lib(?:cu|nv)|backend '(?:tpu|cuda)'|libnvinfer|memory monitor disabled)",
     "Unable to initialize backend 'tpu': Failed to open libtpu.so: libtpu.so: cannot open shared object file",
     "jax-ml/jax:jax/_src/xla_bridge.py"},
    {"optional-plug-in", kRoutine, R"(nccl info |libibverbs:|mesa-loader:|ld_preload cannot be preloaded)",
     "NCCL INFO NET/Plugin : Plugin load returned 2 : librccl-net.so: cannot open shared object file",
     "NVIDIA/nccl:src/debug.cc"},
    {"rccl-hint", kRoutine, R"(nccl warn missing "(?:iommu=pt|hsa_force_fine))",
     R"(NCCL WARN Missing "iommu=pt" from kernel command line which can lead to system instablity or hang!)",
     "ROCm/rccl:src/init.cc"},
    {"retried", kRoutine, R"(retrying with tiled|one possible reason is that|clcreatecontext\w*\(null)",
     "warning: one possible reason is that llama.cpp was compiled without GPU support",
     "ggerganov/llama.cpp:common/arg.cpp"},
};
// clang-format on

}  // namespace

std::span<const Signature> harmless_signatures() { return kHarmless; }

}  // namespace gfxcheck::triage
