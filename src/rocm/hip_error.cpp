#include "rocm/hip_error.h"

#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr HipError kErrors[] = {
    {1, "hipErrorInvalidValue", "invalid argument",
     "From a module load on ROCm 6.0, 6.4 and 7.0: no entry of the bundle fits the GPU (target-missing, "
     "feature-mismatch). On 6.2 and 6.3: a compressed bundle too new to read (code-object-version). Any other call "
     "gives it for a bad argument."},
    {2, "hipErrorOutOfMemory", "out of memory",
     "Usually what it says. At a kernel launch up to ROCm 6.1 also: the kernel needs more LDS, or shared memory, than "
     "the GPU has."},
    {98, "hipErrorInvalidDeviceFunction", "invalid device function",
     "At a kernel launch: the program's bundle has no entry for this GPU (target-missing, feature-mismatch), or none "
     "for another visible GPU (mixed-gpus), or is compressed in a way that the runtime can't read "
     "(code-object-version)."},
    {100, "hipErrorNoDevice", "no ROCm-capable device is detected",
     "HIP sees no GPU: no driver, no permission or all GPUs hidden (no-device-access), a GPU that this release "
     "doesn't know (runtime-too-old), from ROCm 7.0 any gfx7 or gfx8 card in the machine (runtime-too-new), or an "
     "HSA_OVERRIDE_GFX_VERSION that is malformed or, from 7.14, of another generation than some GPU (bad-override)."},
    {200, "hipErrorInvalidImage", "device kernel image is invalid",
     "From ROCm 6.3: the data is neither a code object nor a bundle (invalid-code-object). From 7.1 also: no entry "
     "fits the GPU (target-missing, mixed-gpus), an object is stripped, or a kpack archive is missing "
     "(kernel-library-missing)."},
    {209, "hipErrorNoBinaryForGpu", "no kernel image is available for execution on the device",
     "No entry of a bundle fits the GPU (target-missing, feature-mismatch). From ROCm 6.1 it is also the one answer "
     "for every code object that is refused: undefined-symbol, code-object-version, invalid-code-object."},
    {218, "hipErrorInvalidKernelFile", "invalid kernel file",
     "The data, or the selected bundle entry, is not an ELF file: bitcode that was never linked "
     "(invalid-code-object), or a compressed bundle before ROCm 6.2 (code-object-version). From 7.11, at a launch: "
     "there is no entry for the GPU (target-missing), and the first launch gave 200 or another GPU has an entry."},
    {301, "hipErrorFileNotFound", "file not found",
     "hipModuleLoad was given a path that doesn't exist: often a library's side file for this GPU "
     "(kernel-library-missing)."},
    {303, "hipErrorSharedObjectInitFailed", "shared object initialization failed",
     "Up to ROCm 6.0, the one answer for every code object that is refused: target-missing, feature-mismatch, "
     "undefined-symbol, code-object-version, invalid-code-object. From 6.1 these give 209."},
    {401, "hipErrorIllegalState", "the operation cannot be performed in the present state",
     "At a kernel launch: the kernel uses hostcall (device printf, malloc or assert) and the link to the GPU lacks "
     "atomics (pcie-atomics). From ROCm 6.3 also: it needs more LDS, or shared memory, than the GPU has."},
    {500, "hipErrorNotFound", "named symbol not found",
     "hipModuleGetFunction was given a name that the module lacks. It often follows a module load whose error was "
     "ignored."},
    {801, "hipErrorNotSupported", "operation not supported",
     "From a load: a compressed bundle with a comgr library older than 2.8, or a kpack reference with a HIP built "
     "without kpack (code-object-version)."},
};

}  // namespace

std::span<const HipError> hip_errors() { return kErrors; }

const HipError* find_hip_error(int number) {
  return find_where(kErrors, [&](const HipError& error) { return error.number == number; });
}

const HipError* find_hip_error(std::string_view words) {
  const std::string wanted = lowercase(trim(words));
  return find_where(kErrors, [&](const HipError& error) {
    return wanted == std::to_string(error.number) || wanted == lowercase(error.name) || wanted == lowercase(error.text);
  });
}

}  // namespace gfxcheck
