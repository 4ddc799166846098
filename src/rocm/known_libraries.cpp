#include "rocm/known_libraries.h"

#include <algorithm>

#include "rocm/rocm_library.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr Extra kHipblasltExtras[] = {
    {.name = "hipBLASLt's matrix transform",
     .loss = "hipblasLtMatrixTransform fails; matrix products work",
     .stem = "hipblasltTransform",
     .ending = ".hsaco"},
    {.name = "hipBLASLt's extension operations",
     .loss = "hipblasltExtSoftmax, hipblasltExtLayerNorm and hipblasltExtAMax fail; matrix products work",
     .stem = "hipblasltExtOpLibrary",
     .ending = ".dat",
     .code_stem = "extop"},
    {.name = "hipBLASLt's table of solutions",
     .loss = "a solution that is chosen by its index, as after tuning, is not found; other matrix products work",
     .stem = "TensileLiteLibrary"},
};

constexpr Extra kRocfftCallbacks{.name = "rocFFT's support for callbacks",
                                 .loss = "a transform that sets only one of its two callbacks fails; others work"};

constexpr KnownLibrary kKnownLibraries[] = {
    {.name = "HIP", .stems = "amdhip64", .is_rocm = true, .symbols = "hip __hip"},
    {.name = "hipRTC", .stems = "hiprtc hiprtc-builtins", .is_rocm = true, .symbols = "hiprtc"},
    {.name = "the HSA runtime", .stems = "hsa-runtime64", .is_rocm = true, .symbols = "hsa_"},
    {.name = "the HSA thunk", .stems = "hsakmt", .is_rocm = true, .symbols = "hsaKmt"},
    {.name = "AQLprofile", .stems = "hsa-amd-aqlprofile64", .is_rocm = true, .symbols = "hsa_ven_amd_aqlprofile_"},
    {.name = "comgr", .stems = "amd_comgr", .is_rocm = true, .symbols = "amd_comgr_"},
    {.name = "ROCm SMI", .stems = "rocm_smi64", .is_rocm = true, .symbols = "rsmi_"},
    {.name = "AMD SMI", .stems = "amd_smi", .is_rocm = true, .symbols = "amdsmi_"},
    {.name = "ROCm's base libraries",
     .stems = "rocm-core rocm-dbgapi rocm-debug-agent rocm_kpack rocm_sysdeps_*",
     .is_rocm = true},
    {.name = "ROCm's profilers",
     .stems = "rocprofiler64 rocprofiler64v2 rocprofiler-register rocprofiler-sdk rocprofiler-sdk-rocpd",
     .is_rocm = true},
    {.name = "ROCTracer", .stems = "roctracer64", .is_rocm = true, .symbols = "roctracer_"},
    {.name = "ROCTx", .stems = "roctx64 rocprofiler-sdk-roctx", .is_rocm = true, .symbols = "roctx"},

    {.name = "rocBLAS",
     .stems = "rocblas",
     .is_rocm = true,
     .symbols = "rocblas_",
     .folders = "rocblas",
     .side_files = KnownLibrary::SideFiles::Tensile,
     .tensile = {.variable = "ROCBLAS_TENSILE_LIBPATH",
                 .folders = "../../Tensile/library library ../rocblas/library ../Tensile/library rocblas/*/library "
                            "rocblas/library",
                 .error_prefix = "rocBLAS error",
                 .is_rocblas = true}},
    {.name = "hipBLASLt",
     .stems = "hipblaslt",
     .is_rocm = true,
     .symbols = "hipblasLt",
     .loss = "matrix products fall back on rocBLAS; FP8 and fused ones are not available",
     .folders = "hipblaslt",
     .side_files = KnownLibrary::SideFiles::Tensile,
     .tensile = {.variable = "HIPBLASLT_TENSILE_LIBPATH",
                 .folders = "../Tensile/library hipblaslt/library",
                 .error_prefix = "rocblaslt error",
                 .mapping = "TensileLiteLibrary_lazy"},
     .extras = kHipblasltExtras},
    {.name = "hipSPARSELt",
     .stems = "hipsparselt",
     .is_rocm = true,
     .symbols = "hipsparseLt",
     .loss = "2:4 sparse matrix products are not available",
     .folders = "hipsparselt",
     .side_files = KnownLibrary::SideFiles::Tensile,
     .tensile = {.variable = "ROCSPARSELT_TENSILE_LIBPATH",
                 .folders = "../hipblaslt/Tensile/library ../Tensile/library hipsparselt/library",
                 .error_prefix = "hipsparselt_error",
                 .mapping = "TensileLiteLibrary_lazy"}},
    {.name = "MIOpen",
     .stems = "miopen",
     .is_rocm = true,
     .symbols = "miopen",
     .side_files = KnownLibrary::SideFiles::Miopen},
    {.name = "AOTriton",
     .stems = "aotriton_v2",
     .is_rocm = true,
     .loss = "flash and memory-efficient attention fall back on the slower plain kind",
     .folders = "aotriton.images",
     .side_files = KnownLibrary::SideFiles::Aotriton},
    {.name = "RCCL",
     .stems = "rccl",
     .is_rocm = true,
     .symbols = "nccl",
     .loss = "work that is shared between several GPUs fails; work on one GPU doesn't use it"},
    {.name = "rocSHMEM",
     .stems = "rocshmem torch_rocshmem",
     .is_rocm = true,
     .loss = "symmetric memory between GPUs is not available",
     .namespaces = "rocshmem"},
    {.name = "hipBLAS", .stems = "hipblas", .is_rocm = true, .symbols = "hipblas"},
    {.name = "hipFFT", .stems = "hipfft hipfftw", .is_rocm = true, .symbols = "hipfft"},
    {.name = "hipRAND", .stems = "hiprand", .is_rocm = true, .symbols = "hiprand"},
    {.name = "hipSOLVER", .stems = "hipsolver", .is_rocm = true, .symbols = "hipsolver"},
    {.name = "hipSPARSE", .stems = "hipsparse", .is_rocm = true, .symbols = "hipsparse"},
    {.name = "hipTensor", .stems = "hiptensor", .is_rocm = true, .symbols = "hiptensor"},
    {.name = "MIGraphX",
     .stems = "migraphx migraphx_c migraphx_device migraphx_gpu migraphx_onnx migraphx_ref migraphx_tf",
     .is_rocm = true},
    {.name = "rocALUTION", .stems = "rocalution rocalution_hip", .is_rocm = true},
    {.name = "rocDecode", .stems = "rocdecode", .is_rocm = true, .symbols = "rocDec"},
    {.name = "rocFFT",
     .stems = "rocfft rocfft-device-*",
     .is_rocm = true,
     .symbols = "rocfft_",
     .variables = &kRocfftCallbacks},
    {.name = "rocJPEG", .stems = "rocjpeg", .is_rocm = true, .symbols = "rocJpeg"},
    {.name = "rocRAND", .stems = "rocrand", .is_rocm = true, .symbols = "rocrand_"},
    {.name = "rocRoller", .stems = "rocroller", .is_rocm = true},
    {.name = "rocSOLVER", .stems = "rocsolver", .is_rocm = true, .symbols = "rocsolver_"},
    {.name = "rocSPARSE", .stems = "rocsparse", .is_rocm = true, .symbols = "rocsparse_"},

    {.name = "PyTorch", .stems = "torch torch_cpu torch_python torch_global_deps c10 c10_hip", .is_torch = true},
    {.name = "PyTorch", .stems = "torch_hip", .is_torch = true, .has_optional_bundles = true},
    {.name = "aiter",
     .stems = "aiter",
     .loss = "its attention and mixture-of-experts kernels are not available",
     .namespaces = "aiter",
     .folders = "aiter aiter_meta",
     .subfolders = "jit hsa ops gfx*"},
    {.name = "Composable Kernel",
     .stems = "miopenckgroupedconv ck_sdpa device_gemm_operations",
     .loss = "its attention, matrix product and convolution kernels are not available; other back ends are used",
     .namespaces = "ck ck_tile"},
    {.name = "MSLK",
     .loss = "PyTorch's grouped FP8 matrix products are not available",
     .namespaces = "mslk fbgemm_gpu"},

    {.name = "ggml",
     .stems = "ggml",
     .uses_plugins = true,
     .plugins = {.stem = "ggml-hip",
                 .folders = ". ggml ggml/backends* ../bin",
                 .others = "ggml-cpu ggml-cpu-* ggml-cuda ggml-vulkan",
                 .variable = "GGML_BACKEND_PATH"}},
    {.name = "llama.cpp", .stems = "llama llama-* mtmd whisper", .uses_plugins = true},
    {.name = "ollama",
     .programs = "ollama",
     .uses_plugins = true,
     .plugins = {.stem = "ggml-hip",
                 .folders = "../lib/ollama ../lib/ollama/rocm* lib/ollama lib/ollama/rocm*",
                 .others = "ggml-cpu ggml-cpu-*"}},
    {.name = "ggml's HIP back end",
     .stems = "ggml-hip",
     .loaded_by_host = "ggml-base",
     .build_setting = "CMake -DGPU_TARGETS={0} for llama.cpp, -DAMDGPU_TARGETS={0} for ollama",
     .way_round = "use the Vulkan back end instead: llama.cpp built with -DGGML_VULKAN=ON, or ollama with "
                  "OLLAMA_VULKAN=1"},
    {.name = "Blender",
     .programs = "blender",
     .uses_plugins = true,
     .plugins = {.folders = "*/scripts/addons*/cycles/lib ../share/blender/scripts/addons*/cycles/lib "
                            "../share/blender/*/scripts/addons*/cycles/lib"}},
    {.name = "Open Image Denoise",
     .stems = "openimagedenoise_core",
     .uses_plugins = true,
     .plugins = {.stem = "openimagedenoise_device_hip", .folders = ".", .others = "openimagedenoise_device_cpu"}},
    {.name = "Open Image Denoise",
     .stems = "openimagedenoise_device_hip",
     .loss = "images are denoised on the CPU; rendering is not affected",
     .loaded_by_host = "openimagedenoise_core"},
};

bool stands_for(std::string_view listed, std::string_view word) {
  return listed.ends_with('*') ? word.starts_with(listed.substr(0, listed.size() - 1)) : word == listed;
}

using ListedWord = std::pair<std::string_view, const KnownLibrary*>;

/// Each word of one column of the table, with its row.
std::vector<ListedWord> words_in(WordList KnownLibrary::* column) {
  std::vector<ListedWord> words;
  for (const KnownLibrary& row : kKnownLibraries) {
    for (const std::string_view word : (row.*column).words()) words.emplace_back(word, &row);
  }
  return words;
}

template <WordList KnownLibrary::* Column>
const KnownLibrary* row_with(std::string_view word) {
  // Split once, since every file is looked up.
  static const std::vector<ListedWord> words = words_in(Column);
  const auto* found = find_where(words, [&](const ListedWord& each) { return stands_for(each.first, word); });
  return found != nullptr ? found->second : nullptr;
}

/// "hip" begins hipMalloc, but neither hipblasCreate nor hippo.
bool begins_symbol(std::string_view prefix, std::string_view symbol) {
  if (symbol.size() <= prefix.size() || !symbol.starts_with(prefix)) return false;
  const char next = symbol[prefix.size()];
  return prefix.ends_with('_') || (next >= 'A' && next <= 'Z');
}

/// Longest first, so that hipblasLtMatmul is not taken for hipBLAS's.
std::vector<ListedWord> symbol_prefixes() {
  std::vector<ListedWord> prefixes = words_in(&KnownLibrary::symbols);
  std::ranges::stable_sort(prefixes, std::greater(), [](const ListedWord& each) { return each.first.size(); });
  return prefixes;
}

}  // namespace

std::vector<std::string_view> WordList::words() const {
  return empty() ? std::vector<std::string_view>() : split(text_, " ");
}

bool WordList::has(std::string_view word) const {
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view own = rest.substr(0, rest.find(' '));
    if (stands_for(own, word)) return true;
    rest.remove_prefix(std::min(own.size() + 1, rest.size()));
  }
  return false;
}

const KnownLibrary* known_library(std::string_view file_name) {
  if (const std::string stem = library_stem(file_name); !stem.empty()) return row_with<&KnownLibrary::stems>(stem);
  if (file_name.ends_with(".exe")) file_name.remove_suffix(4);
  return row_with<&KnownLibrary::programs>(file_name);
}

const KnownLibrary* library_of_folder(std::string_view folder_name) {
  return row_with<&KnownLibrary::folders>(folder_name);
}

const KnownLibrary* library_of_namespace(std::string_view name) { return row_with<&KnownLibrary::namespaces>(name); }

const KnownLibrary* library_of_symbol(std::string_view symbol) {
  // Most of a large library's symbols are C++ ones, and none of those is looked for.
  if (symbol.starts_with("_Z")) return nullptr;
  static const std::vector<ListedWord> prefixes = symbol_prefixes();
  const auto* found = find_where(prefixes, [&](const ListedWord& each) { return begins_symbol(each.first, symbol); });
  return found != nullptr ? found->second : nullptr;
}

const Extra* extra_of(const KnownLibrary& library, std::string_view file_name) {
  const std::string_view stem = file_name.substr(0, file_name.find_first_of("_."));
  return find_where(library.extras, [&](const Extra& extra) {
    return !stem.empty() && (stem == extra.stem || stem == extra.code_stem);
  });
}

bool is_rocm_wheel(std::string_view name) {
  return WordList("rocm rocm-sdk-* amdsmi triton-rocm pytorch-triton-rocm").has(name);
}

std::string_view device_requirement(std::string_view python_package) {
  if (python_package == "torch") return "\"torch[device-{0}]\"";
  if (python_package == "torchvision") return "\"torchvision[device-{0}]\"";
  return python_package == "_rocm_sdk_libraries" ? "rocm-sdk-device-{0}" : "";
}

}  // namespace gfxcheck
