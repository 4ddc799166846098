#include "codeobject/code_object.h"
#include "codeobject/metadata.h"
#include "codeobject/structure.h"
#include "codeobject/symbols.h"
#include "rocm/processor.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr size_t kFewKernels = 4;
constexpr size_t kMostNamespaces = 32;

/// "ck_tile" for _ZN7ck_tile6kentry...
std::string_view outer_namespace(std::string_view name) {
  if (!name.starts_with("_ZN")) return {};
  name.remove_prefix(3);
  const size_t digits = std::min(name.find_first_not_of("0123456789"), name.size());
  return name.substr(digits, parse_unsigned(name.substr(0, digits)).value_or(0));
}

void note_most_lds(const Metadata& metadata, ObjectContents& contents) {
  std::vector<const KernelRecord*> large;
  for (const KernelRecord& kernel : metadata.kernels) {
    if (kernel.resources.lds_bytes > kLeastLdsBytes) large.push_back(&kernel);
  }
  std::ranges::stable_sort(large, std::greater(),
                           [](const KernelRecord* kernel) { return kernel->resources.lds_bytes; });
  large.resize(std::min(large.size(), kFewKernels));
  for (const KernelRecord* kernel : large)
    contents.most_lds_kernels.emplace_back(kernel->resources).name = kernel->name;
}

void summarise_kernels(const Metadata& metadata, bool all_kernels, ObjectContents& contents) {
  contents.kernel_count = metadata.kernels.size();
  contents.kernel_names = NameSet(metadata.kernels.size());
  for (const KernelRecord& kernel : metadata.kernels) {
    contents.kernel_names.insert(kernel.name);
    if (all_kernels || contents.kernels.size() < kFewKernels) {
      contents.kernels.emplace_back(kernel.resources).name = kernel.name;
    }
    if (kernel.resources.hostcall && contents.hostcall_kernels.size() < kFewKernels) {
      contents.hostcall_kernels.emplace_back(kernel.name);
    }
    if (contents.namespaces.size() < kMostNamespaces) add_unique(contents.namespaces, outer_namespace(kernel.name));
  }
}

void read_signatures(const ElfFile& file, ObjectContents& contents) {
  constexpr size_t kEnough = 2048;
  if (const auto* comment = file.section_named(".comment")) {
    contents.built_with = release_in_signature(file.content(*comment).peek(0, kEnough));
  }
  // Triton emits line information by default, and signs it.
  if (const auto* strings = file.section_named(".debug_str")) {
    const std::string text = '\0' + file.content(*strings).peek(0, kEnough);
    contents.built_by_triton = contains(text, std::string_view("\0triton\0", 8));
  }
}

}  // namespace

ObjectContents read_object_contents(const Bytes& bytes, const ObjectHeader& header, bool all_kernels,
                                    const Limits& limits) {
  const ElfFile file(bytes, limits);
  ObjectContents contents;
  if (header.abi != ObjectHeader::Abi::Hsa) return contents;

  if (header.type == ObjectHeader::Type::Linked) require_sound_headers(file);
  const Metadata metadata = read_metadata(file.notes(), limits);
  contents.metadata_fault = metadata.fault;
  summarise_kernels(metadata, all_kernels, contents);
  note_most_lds(metadata, contents);
  contents.has_load_segment = file.segment_of_type(elf::PT_LOAD) != nullptr;
  contents.has_note_section = file.section_of_type(elf::SHT_NOTE) != nullptr;
  read_relocations(file, metadata, contents);
  read_signatures(file, contents);
  read_symbols(file, metadata, contents);
  return contents;
}

}  // namespace gfxcheck
