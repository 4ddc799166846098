#pragma once

#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "codeobject/code_object.h"
#include "io/elf_file.h"

namespace gfxcheck {

/// Names point into the notes, so that an object with thousands of kernels copies none.
struct KernelRecord {
  std::string_view name;
  std::string_view symbol;
  /// All but the name.
  Kernel resources;
  bool has_workgroup_size = true;
  /// False if its note is one that the runtime passes over.
  bool merged = true;
};

struct Metadata {
  std::vector<KernelRecord> kernels;
  /// The names of version 2, which may be quoted in the note.
  std::list<std::string> yaml_names;
  MetadataFault fault = MetadataFault::None;
};

/// MessagePack from version 3 on, YAML in version 2. Throws InputError if it is damaged.
Metadata read_metadata(const std::vector<ElfNote>& notes, const Limits& limits);

}  // namespace gfxcheck
