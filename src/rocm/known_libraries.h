// The table of libraries and programs that gfxcheck knows by name. A new one is one row in known_libraries.cpp.
// Names are always matched whole: libmy_hipblaslt_ops.so is not hipBLASLt.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace gfxcheck {

/// A short list, written as words with spaces between them.
class WordList {
 public:
  constexpr WordList() = default;
  constexpr WordList(const char* text) : text_(text) {}

  bool empty() const { return text_.empty(); }
  std::vector<std::string_view> words() const;
  /// A word that ends in `*` stands for all that begin so.
  bool has(std::string_view word) const;

 private:
  std::string_view text_;
};

/// How a library finds the kernel files that Tensile, AMD's generator of matrix kernels, made for it.
struct TensileLayout {
  std::string_view variable;
  /// Relative to the library, in the order of search. `*` is a version.
  WordList folders;
  /// Its message begins so when an index is missing.
  std::string_view error_prefix;
  /// rocBLAS aborts without an index, looks for a processor's subfolder even under the variable's folder, and is
  /// patched by Debian to fall back on a related processor.
  bool is_rocblas = false;
  /// The stem of the file that tells which index holds each solution, in the versions that have one.
  std::string_view mapping;
};

/// Side files that serve a few of a library's calls and no others.
struct Extra {
  std::string_view name;
  std::string_view loss;
  /// `STEM.ENDING`, or `STEM_PROCESSOR.ENDING` in newer builds. The mapping file has names of its own, and no ending.
  std::string_view stem;
  std::string_view ending;
  /// If that file is an index, it names `CODE_STEM_PROCESSOR.co`.
  std::string_view code_stem;
};

/// What a program or library opens while it runs, which its list of needed libraries doesn't show.
struct Plugins {
  /// The library with the GPU code; empty if the folders hold kernel files instead.
  std::string_view stem;
  /// Relative to the host. A part may have `*` in it.
  WordList folders;
  /// The stems of the plug-ins for other hardware, which show that the right folder was found.
  WordList others;
  /// Names one more plug-in.
  std::string_view variable;
};

struct KnownLibrary {
  enum class SideFiles { None, Tensile, Aotriton, Miopen };

  std::string_view name;
  /// As `library_stem` gives them.
  WordList stems;
  WordList programs;
  /// Part of ROCm itself.
  bool is_rocm = false;
  /// Loaded by `import torch`.
  bool is_torch = false;
  /// How the names of its functions begin.
  WordList symbols;

  /// What doesn't work without it. Only a part that deployments can do without has this.
  std::string_view loss;
  /// The outermost C++ namespaces of its kernels, where it is built into another library.
  WordList namespaces;
  /// Folders that hold only its files.
  WordList folders;
  /// Where anything else may be called so too: the subfolders that tell its own.
  WordList subfolders;
  /// Optional parts are built into it, so that a few of its bundles are for some GPUs only.
  bool has_optional_bundles = false;

  SideFiles side_files = SideFiles::None;
  TensileLayout tensile;
  std::span<const Extra> extras;
  /// For a library that compiles its kernels as it runs: what its bundles without kernels are for.
  const Extra* variables = nullptr;

  /// Its GPU code is in a plug-in, its own or that of a library which it needs.
  bool uses_plugins = false;
  Plugins plugins;
  /// For a plug-in: the libraries that its host has loaded before it.
  WordList loaded_by_host;

  /// The build setting for a GPU, with {0} for the processor, if it has one of its own.
  std::string_view build_setting;
  /// How to do without ROCm on a GPU that it has no code for.
  std::string_view way_round;

  bool is_optional() const { return !loss.empty(); }
};

/// These give null for what the table lacks.
const KnownLibrary* known_library(std::string_view file_name);
const KnownLibrary* library_of_folder(std::string_view folder_name);
const KnownLibrary* library_of_namespace(std::string_view name);
const KnownLibrary* library_of_symbol(std::string_view symbol);

/// The extra that a side file of this library serves, or null.
const Extra* extra_of(const KnownLibrary& library, std::string_view file_name);

/// Whether a wheel of this name is one of those that ROCm, or PyTorch for ROCm, is split into.
bool is_rocm_wheel(std::string_view name);

/// What `pip install` takes for a GPU's kernels, with {0} for the processor, if AMD's wheels install a Python package
/// of this name without them; else empty.
std::string_view device_requirement(std::string_view python_package);

}  // namespace gfxcheck
