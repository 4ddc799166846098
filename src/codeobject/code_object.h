// One AMDGPU ELF file, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.h"
#include "io/limits.h"
#include "rocm/rocm_version.h"
#include "rocm/target_id.h"

namespace gfxcheck {

inline constexpr size_t kElfHeaderSize = 64;

/// The processor of an object that was compiled without naming one.
inline constexpr const char* kNoProcessor = "no-mcpu";

/// What the first 64 bytes tell (and a note, for version 2).
struct ObjectHeader {
  enum class Abi { Hsa, Pal, Mesa, Other };
  enum class Type { Linked, Relocatable, None, Other };

  TargetId target;
  /// The code object version, 2 to 6 so far.
  int version = 0;
  /// The revision of a generic target; 0 for a processor.
  int generic_version = 0;
  Abi abi = Abi::Hsa;
  Type type = Type::Linked;
  bool is_current_elf = true;
  /// Version 2 without the note that names its processor; `target` is then a guess from the flags.
  bool lacks_target_note = false;
};

struct Kernel {
  /// As the file has it: usually mangled.
  std::string name;
  uint32_t sgprs = 0;
  uint32_t vgprs = 0;
  uint32_t agprs = 0;
  uint32_t lds_bytes = 0;
  uint32_t scratch_bytes = 0;
  uint32_t wavefront_size = 0;
  bool hostcall = false;
};

/// Tells whether a name is among many. It keeps only 64-bit hashes, since one library's names run to megabytes.
class NameSet {
 public:
  /// With room for `most` names.
  explicit NameSet(size_t most = 0);

  /// False if it was there already.
  bool insert(std::string_view name);
  bool contains(std::string_view name) const;

 private:
  size_t slot_for(uint64_t hash) const;

  std::vector<uint64_t> slots_;
};

/// Why the runtime would reject an object's metadata.
enum class MetadataFault { None, NoNote, NoVersion, KernelWithoutName, KernelWithoutWorkgroupSize };

/// What the metadata, symbols and relocations tell. Lists of names hold the first few only.
struct ObjectContents {
  size_t kernel_count = 0;
  /// The first few, unless all were asked for.
  std::vector<Kernel> kernels;
  /// The outermost C++ namespaces of all kernels; "" stands for none.
  std::vector<std::string> namespaces;
  std::vector<std::string> hostcall_kernels;
  /// A few of those that need more LDS than some GPUs have, the largest first.
  std::vector<Kernel> most_lds_kernels;
  NameSet kernel_names{0};
  NameSet variable_names{0};

  MetadataFault metadata_fault = MetadataFault::None;
  bool has_symbol_table = false;
  /// A section called .strtab, without which HIP can't open the file.
  bool has_string_table = false;
  bool has_load_segment = false;
  bool has_note_section = false;
  std::vector<std::string> kernels_without_descriptor;
  /// Listed in a metadata note that the runtime can't merge with the first, and so passes over.
  std::vector<std::string> unmerged_kernels;
  /// HIP knows kernels by the names of their functions, and these have none of their name.
  std::vector<std::string> kernels_without_function;
  /// It has kernels, and exports no function at all: it was not linked as a shared object.
  bool exports_nothing = false;
  std::vector<std::string> common_symbols;
  /// Variables and version 2 kernels that lie in no section: undefined, absolute or common.
  std::vector<std::string> sectionless_variables;
  bool has_sectionless_kernel = false;

  /// Undefined symbols that a relocation needs: those that stop the load, and those that load as a wrong address.
  std::vector<std::string> undefined_symbols;
  std::vector<std::string> dangling_symbols;
  /// The kernels whose own instructions take the address of one of those.
  std::vector<std::string> kernels_using_undefined;
  std::vector<std::string> kernels_using_dangling;
  /// Defined, but as neither object nor function, so that a relocation can't find them.
  std::vector<std::string> untyped_symbols;
  /// The types of its dynamic relocations, each once.
  std::vector<uint32_t> relocation_types;
  bool has_odd_relocation_symbol = false;
  /// The linker kept relative relocations that it had applied (--emit-relocs).
  bool keeps_relative_relocations = false;

  /// From the compiler's signature.
  std::optional<RocmVersion> built_with;
  bool built_by_triton = false;
};

/// Whether these first bytes of a file begin an AMDGPU ELF file.
bool is_code_object(std::string_view head);
/// The stricter test for bytes found in the middle of other data, where a magic number may be chance.
bool is_plausible_code_object(std::string_view head);

/// These throw InputError. `head` is the first `kElfHeaderSize` of `bytes`, which the caller has read already.
ObjectHeader read_object_header(std::string_view head, const Bytes& bytes, const Limits& limits);
ObjectContents read_object_contents(const Bytes& bytes, const ObjectHeader& header, bool all_kernels,
                                    const Limits& limits);
/// Only the names, which is several times quicker.
std::vector<std::string> read_kernel_names(const Bytes& bytes, const Limits& limits);
/// The size of the object at the start of `bytes`, all of which must be there.
uint64_t object_extent(const Bytes& bytes, const Limits& limits);

/// "R_AMDGPU_REL32"
std::string relocation_name(uint32_t type);
/// The release in a compiler's signature: "AMD clang version 17.0.0 (... roc-6.0.2 24012 ...)".
std::optional<RocmVersion> release_in_signature(std::string_view comment);

}  // namespace gfxcheck
