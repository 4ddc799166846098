// Everything that one file tells.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "container/load_unit.h"
#include "rocm/runtime_copy.h"

namespace gfxcheck {

/// The tool that built a file, where the file shows it. Fixes are given in its words.
enum class Producer { Unknown, Hipcc, PyTorch, Tvm, Iree, Triton, OpenMp, OpenMpGcc, Sycl };

/// What a file without AMD GPU code is, where that explains why it has none.
enum class OtherKind {
  None,
  CudaBuild,
  Bitcode,
  Spirv,
  WebPage,
  /// SQLite, which is not searched: the kernel caches of MIOpen and rocFFT are such files.
  Database,
  /// The debug information that was split off a program, library or code object.
  DebugInfo,
  /// An IREE module for another back end.
  OtherIree,
};

struct NeededVersion {
  std::string library;
  std::string version;
};

/// ROCm's part of a host's dynamic symbols. Weak needs are left out.
struct HostSymbols {
  std::vector<std::string> imported;
  std::vector<std::string> exported;
  std::vector<NeededVersion> needed_versions;
  std::vector<std::string> defined_versions;
};

/// What the dynamic loader needs to know.
struct HostBinary {
  enum class Kind { Library, Program, Object };

  Kind kind = Kind::Library;
  bool windows = false;
  /// The ELF machine number. A library of another is passed over by the loader.
  unsigned machine = 0;
  std::string soname;
  std::vector<std::string> needed;
  std::string rpath;
  std::string runpath;
  bool executable_stack = false;
  /// Those of `texts_to_find` (rocm/rocm_library.h) that its constants hold: the names of what it may open as it runs.
  std::vector<std::string> mentions;
  /// Nothing if they were not asked for, or can't be read.
  std::optional<HostSymbols> symbols;
};

/// What a library holds in place of device code that was moved into kpack archives.
struct KpackReference {
  std::string kernel_name;
  std::vector<std::string> search_paths;
  std::vector<uint64_t> bundle_indexes;
  /// What the library registers for each of those, where that can be read; else null.
  std::vector<std::shared_ptr<const ExpectedNames>> expected;
};

/// A Tensile `.dat` file.
struct TensileIndex {
  /// The name prefixes of the further indexes that it loads on demand.
  std::vector<std::string> placeholders;
  /// The processors that it has tuned kernels for.
  std::vector<std::string> processors;
  bool has_assembly_kernels = false;
  bool has_source_kernels = false;
};

struct FileContents {
  std::vector<LoadUnit> units;
  /// Parts that could not be read. Those of one code object are with that object.
  std::vector<Problem> problems;

  std::optional<HostBinary> host;
  Producer producer = Producer::Unknown;
  std::optional<RocmVersion> built_with;
  OtherKind other = OtherKind::None;

  /// Set if it is libamdhip64 itself; `path` is left empty.
  std::optional<RuntimeCopy> hip_runtime;
  bool is_hsa_runtime = false;
  std::optional<KpackReference> kpack_reference;
  std::optional<TensileIndex> tensile_index;
  bool is_empty = false;

  bool is_windows() const { return host && host->windows; }
  /// The runtimes embed code for their own use, which they choose among themselves.
  bool is_runtime() const { return hip_runtime || is_hsa_runtime; }
  bool has_gpu_code() const { return (!units.empty() && !is_runtime()) || kpack_reference; }
  bool has_loadable_code() const {
    const auto linked = [](const LoadUnit& unit) { return unit.kind != LoadUnit::Kind::Unlinked; };
    return has_gpu_code() && (kpack_reference || std::ranges::any_of(units, linked));
  }
};

}  // namespace gfxcheck
