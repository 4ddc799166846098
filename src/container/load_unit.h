// The runtime chooses code once per load unit, and every unit must load.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codeobject/code_object.h"
#include "io/codec.h"
#include "io/input_error.h"

namespace gfxcheck {

/// A compressed stream in a file.
struct Packing {
  Codec codec = Codec::Zstd;
  uint64_t offset = 0;
  uint64_t size = 0;
  uint64_t inflated_size = 0;

  friend bool operator==(const Packing&, const Packing&) = default;
};

/// A bundle entry's id, taken apart: "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-".
struct EntryId {
  std::string text;
  /// "hipv4", "hip", "hcc", "openmp"
  std::string kind;
  /// Whether the triple is written "amdgcn-amd-amdhsa--", the only way that every release matches.
  bool usual_triple = true;
  /// Where its row of the bundle's table ends.
  uint64_t row_end = 0;
};

/// One piece of GPU code.
struct CodeObject {
  enum class Format { Elf, Bitcode, Spirv, ForeignElf, Other };

  Format format = Format::Elf;
  /// What its container says that it is for; else what its header says. SPIR-V is "amdgcnspirv".
  TargetId target;
  /// Bundles only.
  std::optional<EntryId> id;

  /// In the file, or in the inflated stream if there is a packing.
  uint64_t offset = 0;
  uint64_t size = 0;
  std::optional<Packing> packing;

  /// Read only as far as the question needs: see ReadPlan.
  std::optional<ObjectHeader> header;
  /// Apart, since most objects of a fat library are never looked into.
  std::shared_ptr<ObjectContents> contents;
  std::optional<Problem> problem;
};

/// What a unit was found as.
enum class Container {
  CodeObject,
  Bundle,
  EmbeddedBundle,
  EmbeddedCode,
  TvmModule,
  IreeModule,
  KpackEntry,
  AotritonPack,
  OffloadingSection,
  RdcObject,
  LtoObject,
  OpenMpImage,
  SyclImage,
};

/// "bundle", "TVM module"; and "a bundle", "an IREE module", "embedded code".
std::string_view to_string(Container container);
std::string with_article(Container container);

/// The library that selects and loads a unit's code. Only HIP's failures are HIP errors.
enum class Loader { Hip, LibOmpTarget, LibGomp, Sycl };

/// The kernels and variables that the program will ask a bundle's selected object for.
struct ExpectedNames {
  enum class Source {
    /// Read in the host's code, which registers each with HIP.
    Host,
    /// The kernels of all the bundle's entries, where there is no host or its code can't be followed.
    OtherTargets,
  };

  Source source = Source::Host;
  /// Mangled. Unless the plan keeps all kernels, those that every object read has are left out.
  std::vector<std::string> kernels;
  std::vector<std::string> variables;
};

struct LoadUnit {
  enum class Kind {
    /// The runtime selects one entry by its id.
    Bundle,
    /// One object, loaded whatever its target.
    Bare,
    /// The program chooses, we don't know how: one target must fit, and each object of that target must be sound.
    Alternatives,
    /// Not loadable until it is linked; only its targets can be judged.
    Unlinked,
    /// The objects of one bundle, moved to a kpack archive, where `name` is their key.
    Kpack,
  };

  Kind kind = Kind::Bare;
  Container container = Container::CodeObject;
  Loader loader = Loader::Hip;
  /// The member of a static archive that holds it, or a kpack key.
  std::string name;
  /// Where it is in the file, for Bundle and Bare.
  uint64_t offset = 0;
  uint64_t size = 0;

  /// Part of a host program, which registers it when loaded, so that a failure shows at a launch.
  bool registered = false;
  /// Found in data of unknown structure. A file's units of this sort are alternatives to each other: one must have
  /// code for the GPU, and each that has must load.
  bool one_of_several = false;
  /// The CCOB version; 0 for a plain bundle.
  int compression = 0;
  /// An entry id with too few parts for a kind and a whole triple, if there is one.
  std::string malformed_id;
  /// Bundles only, and only if the plan reads contents.
  std::shared_ptr<const ExpectedNames> expected;
  std::vector<CodeObject> objects;
};

inline constexpr const char* kSpirvTarget = "amdgcnspirv";

}  // namespace gfxcheck
