// Everything about the inputs that bears on the question, as plain data for the rules.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "container/file_contents.h"
#include "io/bytes.h"
#include "support/environment.h"
#include "support/shown_path.h"

namespace gfxcheck {

struct KnownLibrary;

/// An index into Inventory::files.
using FileId = size_t;

struct PackageId {
  enum class Kind { Wheel, Deb, Rpm, Conda };

  Kind kind = Kind::Wheel;
  std::string name;
  /// A wheel's includes its local part: "2.10.0+rocm7.1".
  std::string version;
};

/// Each folder or package that was named is an input; the loose files named together are one.
struct Input {
  enum class Kind { LooseFiles, Folder, Package };

  Kind kind = Kind::LooseFiles;
  std::vector<ShownPath> paths;
  bool is_python_package = false;
  /// It has the headers or the package records of a ROCm runtime, as an installation of one does.
  bool has_runtime_records = false;
  /// Its files that are listed under another input, which reached them first.
  std::vector<FileId> shared_files;
  /// Some of its files could not even be listed, so that a file is absent proves nothing.
  bool incomplete = false;
  /// Set if the input is itself a package that an installer takes.
  std::optional<PackageId> package;
};

/// A part of a file's path that carries targets. The files under one folder that have such a part are a family.
struct FamilyTag {
  /// Tells families apart. Packages that are laid over each other share theirs.
  std::string family;
  /// The family's folder, as shown.
  ShownPath folder;
  /// Empty where only the contents tell.
  std::vector<TargetId> targets;
};

/// A file in a cache of compiled kernels. Its program loads only the entries for the GPU at hand, and compiles what is
/// missing.
struct CacheEntry {
  /// "Triton", "MIOpen".
  std::string_view owner;
  /// What the cache has it down for. Empty where only the contents tell.
  std::string processor;
  /// The LDS that it is launched with, besides what the kernel itself declares.
  uint64_t launch_lds_bytes = 0;
};

struct InventoryFile {
  ShownPath path;
  /// Within its input, which is what stays the same from one build to the next.
  std::string relative_path;
  size_t input = 0;
  /// Named on the command line itself.
  bool named = false;
  /// Reached only by following needs out of the inputs.
  bool from_system = false;
  /// Outermost first.
  std::vector<FamilyTag> tags;
  /// The index of the kernel library whose side file it is.
  std::optional<size_t> library;
  /// The file that first needed it, if it was reached so.
  std::optional<FileId> needed_by;
  std::vector<FileId> needs;

  std::shared_ptr<const FileContents> contents;
  /// Only if the request asked to keep them; then for files with GPU code, and for shared libraries.
  Bytes bytes;

  /// The package that holds it; for an installed file, the one that owns it, if the request asked. Null if unknown.
  std::shared_ptr<const PackageId> package;
  /// For a member of a compressed package: the bytes of the download that each of its bytes takes.
  double packed_share = 1;
  /// For a HIP runtime: the ROCm release that its folder or package names, since HIP's own number fits several.
  std::optional<RocmVersion> stated_release;
  std::optional<CacheEntry> cache;
  /// Its folder of plug-ins was found, and has none for AMD GPUs.
  bool lacks_hip_plugin = false;
};

/// A file that a Tensile library opens for one GPU. It tries the name without a suffix, then with its xnack setting.
struct SideFile {
  enum class State { There, Missing, ForOtherXnack, Skipped };

  ShownPath path;
  State state = State::Missing;
  /// Nothing if it is there but holds nothing that could be read.
  std::optional<FileId> file;
};

/// The side files for one processor and xnack setting.
struct KernelSet {
  /// The index that the library wants, whether or not it is there.
  ShownPath index_path;
  bool has_index = false;
  /// One index for all processors, as in older releases.
  bool shared_index = false;
  std::vector<SideFile> files;
};

struct KpackCandidate {
  /// What stood for @GFXARCH@, if the search path had it.
  std::optional<TargetId> spelling;
  ShownPath path;
  /// Nothing if it wasn't read, or is no archive.
  std::optional<FileId> file;
  bool was_read = true;
};

/// A library that keeps its kernels in other files, or such files without their library.
struct KernelLibrary {
  enum class Kind { Tensile, Kpack, Aotriton, Miopen };

  Kind kind = Kind::Tensile;
  std::optional<FileId> owner;
  size_t input = 0;
  /// Where its files are, or were looked for.
  ShownPath folder;
  bool folder_found = false;
  /// The variable that chose the folder, if one did.
  std::string variable;
  /// The processors that it has files for.
  std::vector<std::string> covered;
  /// A variable sends the library to another folder than this one.
  bool unused = false;
  /// Tensile: for the GPUs asked about, by `kernel_set_key`.
  std::map<TargetId, KernelSet> sets;
  /// kpack: in the order of search.
  std::vector<KpackCandidate> archives;
  /// Null for a library that the table of known ones lacks.
  const KnownLibrary* known = nullptr;
};

/// A file with a target in its name or its folder's, whether or not it was read.
struct NamedKernel {
  /// Its path within the family, without the targets: the same for each GPU's build of it.
  std::string key;
  ShownPath path;
  std::vector<TargetId> targets;
  /// The request leaves it out.
  bool skipped = false;
};

struct UnmetNeed {
  std::string name;
  FileId needer = 0;
  /// Whether it was looked for in the system too, and so is known to be missing.
  bool searched_system = false;
  std::vector<std::string> searched;
};

/// A function of ROCm's, or a version of a ROCm library's functions, that nothing in a process defines.
struct UnmetSymbol {
  std::string name;
  bool is_version = false;
  FileId needer = 0;
  /// The library that should have it, if the process has that.
  std::optional<FileId> library;
};

struct DanglingLink {
  ShownPath path;
  std::string target;
};

/// Copies of one runtime that a single process would load.
struct RuntimeClash {
  FileId root = 0;
  std::vector<FileId> copies;
};

struct Inventory {
  std::vector<Input> inputs;
  /// Those that have GPU code, are programs or libraries, or could not be read. A file that is for other GPUs by its
  /// name may be left out.
  std::vector<InventoryFile> files;
  std::vector<KernelLibrary> libraries;
  std::vector<UnmetNeed> unmet_needs;
  std::vector<DanglingLink> dangling_links;
  std::vector<RuntimeClash> clashes;
  /// The libamdhip64 that the inputs would load: their own, or the system's if needs were followed there.
  std::optional<FileId> runtime;
  /// Paths that were named, but that the request skips.
  size_t skipped_inputs = 0;
  /// The copies installed under `--root`.
  std::vector<RuntimeCopy> root_runtimes;
  /// The variables of the image that is the root, or the only input.
  Environment image_environment;
  std::vector<UnmetSymbol> unmet_symbols;
  /// By FamilyTag::family, for the families in which every GPU should have the same names.
  std::map<std::string, std::vector<NamedKernel>> named_kernels;
};

/// The paths from the input that needs `file` down to it; one path if nothing does.
std::vector<std::string> need_chain(const Inventory& inventory, FileId file);

/// Whether it is among the tests of an installed Python package, where files are often broken on purpose, and is not
/// known to hold GPU code.
bool is_test_data(const InventoryFile& file);

/// Its row in the table of known libraries, by its soname or else its file name. Null if it has none.
const KnownLibrary* known_library(const InventoryFile& file);

/// Side files differ by processor and xnack setting only.
inline TargetId kernel_set_key(const TargetId& gpu) { return {.processor = gpu.processor, .xnack = gpu.xnack}; }

/// With its path filled in.
RuntimeCopy runtime_copy(const InventoryFile& file);

}  // namespace gfxcheck
