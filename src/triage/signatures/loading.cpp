// Choosing and loading GPU code: HIP, the HSA loader, OpenMP and compilers.
#include "triage/signature.h"

namespace gfxcheck::triage {
namespace {

// clang-format off
constexpr Meaning kOwnFinding{"gfxcheck found this on the reporter's machine", Level::Finding, kSettled};
constexpr Meaning kError98{"HIP error 98: the kernel has no loaded code for this GPU", Level::Error, kNoCode,
    {TargetMissing, MixedGpus, FeatureMismatch, CodeObjectVersion}, kAnyProgram};
constexpr Meaning kNoEntry{"the runtime found no code for a GPU among the targets that the file has", Level::Error,
    kNoCode, {TargetMissing, MixedGpus, FeatureMismatch, CodeObjectVersion}};
constexpr Meaning kNoEntryOn7{"HIP found no code for a GPU among the targets that the file has", Level::Error, kNoCode,
    {TargetMissing, MixedGpus, FeatureMismatch}};
constexpr Meaning kRefused{"no code fits the GPU, or the code that fits was refused", Level::Error, kNoCode,
    {TargetMissing, MixedGpus, CodeObjectVersion, UndefinedSymbol, InvalidCodeObject, FeatureMismatch}, kAnyProgram};
constexpr Meaning kNoImage{"the data is no code that this runtime reads, or has none for the GPU", Level::Error,
    kNoCode, {TargetMissing, MixedGpus, KernelLibraryMissing, InvalidCodeObject, CodeObjectVersion, FeatureMismatch},
    kAnyProgram};
constexpr Meaning kOtherTarget{"the code was built for another target than the GPU's", Level::Reason, kNoCode,
    {TargetMissing, FeatureMismatch}};
constexpr Meaning kKernelAbsent{"the program asked for a kernel or variable that the loaded code lacks", Level::Error,
    kNoCode, {TargetMissing, InvalidCodeObject, MixedRuntime}, kAnyProgram};
constexpr Meaning kOtherRuntime{"the kernel or stream isn't known to this copy of HIP, or on this GPU", Level::Error,
    kNoCode, {MixedRuntime, MixedGpus, TargetMissing}};
constexpr Meaning kObjectRefused{"the loader can't read the code object, most often for its format's version",
    Level::Reason, kSettled, {CodeObjectVersion, InvalidCodeObject}};
constexpr Meaning kFormatUnknown{"the code is in a format that this runtime doesn't read", Level::Reason, kSettled,
    {CodeObjectVersion}};
constexpr Meaning kObjectDefective{"the code object is stripped, unlinked or damaged", Level::Reason, kSettled,
    {InvalidCodeObject}};
constexpr Meaning kNoMetadata{"the runtime read the code object's target, but not its metadata", Level::Reason,
    kSettled, {InvalidCodeObject, CodeObjectVersion}};
constexpr Meaning kSymbolUndefined{"GPU code uses a function or constant that was not linked into it", Level::Reason,
    kCompile, {UndefinedSymbol}};
constexpr Meaning kLinkFailed{"a link step failed", Level::Error, kCompile, {UndefinedSymbol, MixedRuntime},
    kAnyProgram};
constexpr Meaning kOtherXnack{"the code needs another xnack setting than the GPU has", Level::Reason, kSettled,
    {FeatureMismatch}, kMayGoOn};
constexpr Meaning kUnknownToCompiler{"the compiler doesn't know this processor", Level::Reason, kSettled,
    {RuntimeTooOld}, 0, {Action::Upgrade, "use a version of the program, or of its compiler, whose LLVM knows {gpu}"}};
constexpr Meaning kNewerBitcode{"bitcode from a newer LLVM reached an older one", Level::Error, kSettled,
    {MixedRuntime, CodeObjectVersion, NotALoadFailure}, kAnyProgram};
constexpr Meaning kBuildFailed{"GPU code failed to compile, so nothing reached the loader", Level::Error, kCompile,
    {NotALoadFailure, RuntimeTooOld, HostLibraryMissing}, kAnyProgram};

constinit const Signature kLoading[] = {
    {"gfxcheck-finding", kOwnFinding, R"((?:^error\[|"code": ?")([a-z-]+)[\]"])",
     "error[target-missing]: libapp.so has no code for gfx1031", "gfxcheck:src/output/terminal.cpp"},

    {"hip-error-98", kError98, R"(invalid ?_?device ?_?function|hip ?error\W+(?:code\W+)?98\b)",
     "RuntimeError: HIP error: invalid device function", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"hip-error-209", kRefused, R"(no kernel image|no_?binary_?for_?gpu|hip[\w\]]*\W+(?:error\W+)?(?:code\W+)?209\b)",
     "HIP error: no kernel image is available for execution on the device", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"hip-error-303", kRefused, R"(shared ?_?object ?_?init\w* ?failed|(?:hip\w*\W+|hipmoduleload.* )303\b)",
     "HIP error: shared object initialization failed", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"hip-error-200", kNoImage, R"(device kernel image is invalid|error_?invalid_?image)",
     "CUDA error: device kernel image is invalid", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"hip-error-218", kNoImage, R"(invalid ?kernel ?file)",
     "HIP error: invalid kernel file", "ROCm/clr:hipamd/src/hip_error.cpp"},
    {"module-load-failed", kRefused, R"(failed to load (?:hsaco|hip kernel|images on)|failure to load binary)",
     "omptarget fatal error 0: Failed to load images on device '0'",
     "llvm/llvm-project:offload/libomptarget/PluginManager.cpp"},
    {"hip-error-1", kRefused, R"(hipmoduleload\w*\W+(?:failed|returned)\W+(?:invalid argument|hiperrorinvalidvalue))",
     "hipModuleLoadData: Returned hipErrorInvalidValue :", "ROCm/clr:hipamd/src/hip_module.cpp"},
    {"iree-load-failed", kRefused, R"(mismatched target chip|possible gpu arch mismatch|cl_invalid_binary)",
     "mismatched target chip? missing/wrong bitcode directory?",
     "iree-org/iree:runtime/src/iree/hal/drivers/hip/native_executable.c"},
    {"fat-binary-assert", kNoEntry, R"((?:add|digest)fatbinary.*assert|cannot retrieve static function)",
     "hip::StatCO::addFatBinary(const void*, bool): Assertion `err == hipSuccess' failed.",
     "ROCm/clr:hipamd/src/hip_code_object.cpp"},

    {"bundle-lacks-gpu", kNoEntry, R"(cannot find co in the bundle +(?:(\S+) +)?for isa|missing co for these isas)",
     "Cannot find CO in the bundle /usr/lib/libfoo.so for ISA: amdgcn-amd-amdhsa--gfx1031",
     "ROCm/clr:hipamd/src/hip_fatbin.cpp"},
    {"bundle-lacks-a-gpu", kNoEntry, R"((?:code object|binary) for (?:all )?current devices|\S - \[not found\])",
     "hipErrorNoBinaryForGpu: Unable to find code object for all current devices!",
     "ROCm/clr:hipamd/src/hip_code_object.cpp"},
    {"no-compatible-code", kNoEntryOn7, R"(no compatible code objects? found)",
     "No compatible code objects found for: gfx1103, value of HIP_FORCE_SPIRV_CODEOBJECT: 0",
     "ROCm/rocm-systems:projects/clr/hipamd/src/hip_fatbin.cpp"},
    {"no-device-code", kNoEntryOn7, R"(no device code available for|hip binary kernel for .* not found)",
     "HIP binary kernel for this graphics card compute capability (12.0) not found.",
     "blender/cycles:src/device/hip/device_impl.cpp"},
    {"openmp-no-image", kNoEntry, R"(no images found compatible|no image loaded for device)",
     "omptarget error: No images found compatible with the installed hardware. Found 1 image(s): (gfx90a)",
     "llvm/llvm-project:offload/libomptarget/omptarget.cpp"},
    {"iree-no-variant", kNoEntry, R"(executable format .* not supported by|not support any variant of executable)",
     "executable format `amdgcn-amd-amdhsa--gfx942` not supported by the devices in the topology",
     "iree-org/iree:runtime/src/iree/hal/drivers/amdgpu/executable.c"},
    {"extraction-failed", kNoEntry, R"(fromfatbinaryusingcomgr failed with status 209)",
     "CodeObject::extractCodeObjectFromFatBinaryUsingComgr failed with status 209",
     "ROCm/clr:hipamd/src/hip_fatbin.cpp"},
    {"hsa-incompatible", kNoEntry, R"(hsa_status_error_incompatible_arguments)",
     "Error: HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS (0x100d)",
     "ROCm/ROCR-Runtime:runtime/hsa-runtime/core/runtime/hsa.cpp"},

    {"program-isa", kOtherTarget, R"(is not compatible with the device isa|code object's isa .* not supported by)",
     "The program ISA amdgcn-amd-amdhsa--gfx1030 is not compatible with the device ISA amdgcn-amd-amdhsa--gfx1100",
     "ROCm/clr:rocclr/device/devprogram.cpp"},
    {"libgomp-isa", kOtherTarget, R"(code object isa \S+ is incompatible with gpu isa)",
     "libgomp: GCN fatal error: GCN code object ISA 'gfx90a' is incompatible with GPU ISA 'gfx942' (device 0).",
     "gcc-mirror/gcc:libgomp/plugin/plugin-gcn.c"},
    {"kokkos-target", kOtherTarget, R"(running kernels compiled for gfx)",
     "Kokkos::HIP::initialize WARNING: running kernels compiled for gfx90a on gfx942:sramecc+:xnack- device.",
     "kokkos/kokkos:core/src/HIP/Kokkos_HIP.cpp"},
    {"xnack-mode", kOtherXnack, R"(not compatible with current xnack|requires xnack|that xnack is enabled)",
     "AMDGPU error: Image is not compatible with current XNACK mode!",
     "ROCm/llvm-project:offload/plugins-nextgen/amdgpu/utils/UtilitiesRTL.h"},

    {"kernel-absent", kKernelAbsent, R"(cannot find symbol with name|cannot create global ?var obj|named symbol not)",
     "Cannot find Symbol with name: _Z6kernelPfi", "ROCm/clr:hipamd/src/hip_global.cpp"},
    {"kernel-left-out", kKernelAbsent, R"(has no device code compatible with hip arch|missing metadata for __global)",
     "ERROR: HIP kernel flash_attn_ext_f16 has no device code compatible with HIP arch 1300.",
     "ollama/ollama:ml/backend/ggml/ggml/src/ggml-cuda/common.cuh"},
    {"module-not-initialized", kOtherRuntime, R"(module not initialized)",
     "hip_global.cpp :200 : 81234567 us: Module not initialized", "ROCm/clr:hipamd/src/hip_global.cpp"},
    {"foreign-handle", kOtherRuntime,
     R"(hiperrorinvalidhandle|invalid resource handle|context ?is ?destroyed|error 709)",
     "hipModuleLaunchKernel failed: 709 (context is destroyed)", "ROCm/clr:hipamd/src/hip_error.cpp"},

    {"hsa-invalid-object", kObjectRefused, R"(hsa_status_error_invalid_code_object\b|failed (?:with hsa |\()0x1010\b)",
     "AMD HSA Code Object loading failed: HSA_STATUS_ERROR_INVALID_CODE_OBJECT: The code object is invalid.",
     "ROCm/clr:rocclr/device/rocm/rocprogram.cpp"},
    {"target-unreadable", kObjectRefused, R"(failed to (?:get code object isa name|determine code object's))",
     "Error: COMGR failed to get code object ISA name.", "ROCm/clr:rocclr/device/devprogram.cpp"},
    {"unbundling-failed", kObjectRefused, R"(could not decompress embedded|action_unbundle\) failed)",
     "amd::Comgr::do_action(AMD_COMGR_ACTION_UNBUNDLE) failed with status 0x1h",
     "ROCm/clr:hipamd/src/hip_code_object.cpp"},
    {"wrapper-unknown", kObjectRefused, R"(cannot register fat binary|setting data from file slice failed)",
     "Cannot Register fat binary. FatMagic: 1263552840 version: 1", "ROCm/clr:hipamd/src/hip_platform.cpp"},
    {"object-version", kFormatUnknown, R"((?:unsupported|unknown) code object version|invalid (?:amd )?abi version)",
     "LoaderError: unsupported code object version: 6", "ROCm/ROCR-Runtime:runtime/hsa-runtime/loader/executable.cpp"},
    {"format-unread", kFormatUnknown, R"(kpack binary detected but|cannot support com+pressed mode|compile spirv to)",
     "Kpack binary detected but ROCM_KPACK_ENABLED=OFF", "ROCm/rocm-systems:projects/clr/hipamd/src/hip_fatbin.cpp"},
    {"no-metadata", kNoMetadata, R"(comgr failed to get the metadata)",
     "Error: COMGR failed to get the metadata.", "ROCm/clr:rocclr/device/devprogram.cpp"},
    {"elf-incomplete", kObjectDefective, R"(initelf: failed|the binary is incomplete|null sections\(\.llvmir\))",
     "InitElf: failed: null sections(STRTAB)", "ROCm/clr:rocclr/elf/elf.cpp"},
    {"header-invalid", kObjectDefective, R"(code object has invalid header|mismatched profiles|variable_already_def)",
     "The code object has invalid header: compressed, uncompressed or elf",
     "ROCm/rocm-systems:projects/clr/hipamd/src/hip_fatbin.cpp"},

    {"loader-symbol", kSymbolUndefined, R"(loadererror: symbol "([^"]+)|hsa_status_error_variable_undefined)",
     R"(LoaderError: symbol "__oclc_ABI_version" is undefined)",
     "ROCm/ROCR-Runtime:runtime/hsa-runtime/loader/executable.cpp"},
    {"device-library-symbol", kSymbolUndefined,
     R"((?:undefined (?:hidden )?symbol|external function)\W+(__oc[kml][lc]\w+))",
     "lld: error: undefined symbol: __oclc_ABI_version", "llvm/llvm-project:lld/ELF/Relocations.cpp"},
    {"hidden-symbol", kSymbolUndefined,
     R"(undefined (?:hidden|protected) symbol: ?(\w+)|shared object symbol not found)",
     "ld.lld: error: undefined hidden symbol: helper", "llvm/llvm-project:lld/ELF/Relocations.cpp"},
    {"link-failed", kLinkFailed, R"(lld: error: undefined symbol|amdgcn-link command failed|hiprtclink\w*\W+failed)",
     "ld.lld: error: undefined symbol: _FortranAAssign", "llvm/llvm-project:lld/ELF/Relocations.cpp"},

    {"processor-unknown", kUnknownToCompiler, R"(gfx\w+'? is not a recognized processor|-mcpu=gfx\w+. is not valid)",
     "Error: Using LLVM 15.0.7 with `-mcpu=gfx1201` is not valid in `-mtriple=amdgcn-amd-amdhsa-hcc`",
     "apache/tvm:src/target/llvm/llvm_instance.cc"},
    {"target-id-unknown", kUnknownToCompiler,
     R"((?:invalid target id|unsupported hip gpu architecture|unknown rocm target|device library for)\W+gfx)",
     "clang: error: unsupported HIP gpu architecture: gfx1201",
     "llvm/llvm-project:clang/include/clang/Basic/DiagnosticDriverKinds.td"},
    {"newer-bitcode", kNewerBitcode, R"(producer: '?llvm.*reader: '?llvm|device library ?for abi version)",
     "error: Unknown attribute kind (86) (Producer: 'LLVM16.0.0git' Reader: 'LLVM 15.0.7')",
     "llvm/llvm-project:llvm/lib/Bitcode/Reader/BitcodeReader.cpp"},
    {"build-failed", kBuildFailed,
     R"(hiprtc_error_compilation|code object build failed|cl_build_program_failure|errors? generated when compiling)",
     "MIOpen Error: hipoc_program.cpp:304: Code object build failed. Source: naive_conv.cpp",
     "ROCm/MIOpen:src/hipoc/hipoc_program.cpp"},
};
// clang-format on

}  // namespace

std::span<const Signature> loading_signatures() { return kLoading; }

}  // namespace gfxcheck::triage
