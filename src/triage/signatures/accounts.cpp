// What people say of a failure. These suggest a cause where no message was pasted, and never make one likely.
#include "triage/signature.h"

namespace gfxcheck::triage {
namespace {

// clang-format off
constexpr Meaning kToldLibraryAbsent{"the report says that a library isn't found", Level::Account, kHostLink,
    {HostLibraryMissing}, kAnyProgram};
constexpr Meaning kToldFilesAbsent{"the report says that a library's kernel files are missing", Level::Account,
    kNoKernelFiles, {KernelLibraryMissing}};
constexpr Meaning kToldNotBuilt{"the report says that the build lacks this GPU", Level::Account, kNoCode,
    {TargetMissing}, kAnyProgram};
constexpr Meaning kToldOtherBuild{"the report speaks of a CUDA or CPU build", Level::Account, kNoGpu, {NoGpuCode},
    kAnyProgram};
constexpr Meaning kToldNoAccess{"the report says that the GPU is there for root only, or its device files aren't",
    Level::Account, kNoGpu, {NoDeviceAccess}, kAnyProgram};
constexpr Meaning kToldPartsDiffer{"the report says that parts come from different releases", Level::Account,
    kHostLink, {MixedRuntime}, kAnyProgram};
constexpr Meaning kToldTooOld{"the report says that the release doesn't support the GPU", Level::Account, kNoGpu,
    {RuntimeTooOld}};
constexpr Meaning kToldNoGpu{"the report says that the GPU isn't found or used", Level::Account, kNoGpu,
    {NoDeviceAccess, HostLibraryMissing, RuntimeTooOld, NoGpuCode}, kAnyProgram};
constexpr Meaning kToldRefused{"the report says that GPU code doesn't load", Level::Account, kNoCode,
    {TargetMissing, CodeObjectVersion, InvalidCodeObject}, kAnyProgram};
constexpr Meaning kToldWrongWork{"the report describes a hang or wrong results", Level::Account, kGpuFault,
    {NotALoadFailure, TargetMissing}, kAnyProgram};
constexpr Meaning kToldCrash{"the report describes a crash", Level::Account, kCrash, {NotALoadFailure, TargetMissing},
    kAnyProgram};
constexpr Meaning kToldFailure{"the report says that work on the GPU fails", Level::Complaint, kUntold, {},
    kAnyProgram};

constinit const Signature kAccounts[] = {
    {"told-files-absent", kToldFilesAbsent,
     R"(\b(?:no|without|missing|lacks)\b[\w ]* tensile|tensile\S* (?:\w+ )?(?:missing|not found|isn't there))",
     "There is no TensileLibrary_lazy_gfx1010.dat.", kOwnWords},
    {"told-library-wanted", kToldLibraryAbsent,
     R"((?:\bno|missing|lacks|(?:n't|not|to) (?:find|locate|load)) \W?(lib[\w+-]+\.so[\d.]*|[\w-]+\.dll))",
     "It can't find hipblas.dll.", kOwnWords},
    {"told-library-absent", kToldLibraryAbsent,
     R"((lib[\w+-]+\.so[\d.]*|[\w-]+\.dll)\W* (?:\w+ )?(?:missing|not found|isn't|doesn't exist))",
     "libhipblas.so.2 is missing from the image.", kOwnWords},
    {"told-not-built", kToldNotBuilt, R"((?:n't|not|never) (?:built|compiled) for|\bno (?:kernels?|code|binary) for)",
     "The wheel isn't built for my card.", kOwnWords},
    {"told-other-build", kToldOtherBuild, R"(\b(?:cuda|nvidia|cpu-only) (?:wheel|build|package|torch|install|depend))",
     "The installer fetches the CUDA wheel.", kOwnWords},
    {"told-root-only", kToldNoAccess,
     R"((?:only|works|runs?) (?:\w+ )?(?:as|for|with) (?:root|sudo)|as root,? (?:it|the) )",
     "It works only as root.", kOwnWords},
    {"told-no-device-file", kToldNoAccess,
     R"(\bno \W?(?:/dev/(?:kfd|dri)|kfd )|/dev/kfd\W? (?:doesn't exist|is missing))",
     "There is no /dev/kfd.", kOwnWords},
    {"told-parts-differ", kToldPartsDiffer,
     R"(versions? mismatch|(?:two|different) (?:copies|versions) of|doesn't match)",
     "Two copies of libamd_comgr end up loaded.", kOwnWords},
    {"told-too-old", kToldTooOld, R"(rocm v?[\d.]+ (?:doesn't|does not) (?:yet )?(?:support|know|recogni[sz]e))",
     "ROCm 7.0 doesn't support gfx1150.", kOwnWords},
    {"told-gpu-not-seen", kToldNoGpu,
     R"((?:n't|not|no longer) (?:detect|find|see|list|use|using|recogni[sz]e)s? (?:\w+ ){0,3}(?:gpu|card|rx|radeon))",
     "ollama doesn't detect my GPU.", kOwnWords},
    {"told-gpu-not-found", kToldNoGpu,
     R"((?:gpu|card|device|\d)s? (?:is |are )?(?:n't|isn't|aren't|not|never) (?:detected|found|used|listed|recogni))",
     "The GPU is not detected.", kOwnWords},
    {"told-on-cpu", kToldNoGpu,
     R"((?:runs?|falls? back|ends? up|stays) (?:\w+ )?(?:on|to) (?:the )?cpu|only (?:\w+ )?the cpu)",
     "The model runs on the CPU.", kOwnWords},
    {"told-refused", kToldRefused, R"((?:code object|kernel|shader|hsaco)s? (?:\w+ )?(?:fails? to|won't|can't) load)",
     "The kernels fail to load.", kOwnWords},
    {"told-wrong-work", kToldWrongWork,
     R"(\b(?:hang(?:s|ing)?|freez\w+|deadlocks?|gibberish|garbage|nans?|oom|(?:memory|page).faults?)\b)",
     "Training hangs after a few hours.", kOwnWords},
    {"told-crash", kToldCrash, R"(\b(?:crash(?:es|ed|ing)|dies|aborts|dumps core|core dumped)\b)",
     "It crashes.", kOwnWords},
    {"told-failure", kToldFailure,
     R"(\b(?:fail(?:s|ed|ing|ure)?|error|broken)\b|(?:n't|not|no longer) (?:work|run|start))",
     "PyTorch doesn't work on this GPU.", kOwnWords},
};
// clang-format on

}  // namespace

std::span<const Signature> account_signatures() { return kAccounts; }

}  // namespace gfxcheck::triage
