#include "container/host_sections.h"

#include <algorithm>

#include "container/bundle.h"
#include "container/embedded.h"
#include "container/formats.h"
#include "container/kpack.h"
#include "container/objects.h"
#include "container/offloading.h"
#include "container/registrations.h"
#include "io/search.h"
#include "rocm/rocm_library.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

// Linked PE files cut section names to eight characters.
bool is_fatbin(const HostSection& section) { return section.name == ".hip_fatbin" || section.name == ".hip_fat"; }
bool is_wrappers(const HostSection& section) {
  return section.name == ".hipFatBinSegment" || section.name == ".hipFatB";
}
bool is_kpack_reference(const HostSection& section) {
  return section.name == ".rocm_kpack_ref" || section.name == ".kpackrf";
}
bool is_cuda(const HostSection& section) {
  return section.name.starts_with(".nv_fatb") || section.name == "__nv_relfatbin";
}

/// What is left of `file` without `taken`.
std::vector<Bytes> remainder(const Bytes& file, std::vector<Bytes> taken) {
  std::ranges::sort(taken, {}, &Bytes::start);
  taken.push_back(file.from(file.size()));
  std::vector<Bytes> ranges;
  uint64_t at = 0;
  for (const Bytes& part : taken) {
    const uint64_t start = part.start() - file.start();
    if (start >= at + kElfHeaderSize) ranges.push_back(file.from(at).first(start - at));
    at = std::max(at, start + part.size());
  }
  return ranges;
}

void read_kpack_parts(const std::vector<HostSection>& sections, const Limits& limits, FileContents& contents) {
  const HostSection* reference = find_where(sections, is_kpack_reference);
  if (reference == nullptr || reference->bytes.size() == 0) return;
  KpackReference kpack = read_kpack_reference(reference->bytes, limits);
  if (const HostSection* wrappers = find_where(sections, is_wrappers)) {
    for (const FatbinWrapper& wrapper : read_wrappers(wrappers->bytes, limits)) {
      if (wrapper.magic == FatbinWrapper::kKpackMagic) kpack.bundle_indexes.push_back(wrapper.bundle_index);
    }
  }
  if (kpack.bundle_indexes.empty()) kpack.bundle_indexes = {0};
  contents.kpack_reference = std::move(kpack);
}

/// DPC++ links its images into one section, each a whole bundle. Its object files name their bitcode the same way.
bool holds_sycl_images(const HostSection& section) {
  return section.name.starts_with(kBundleMagic) && section.name.substr(kBundleMagic.size()).starts_with("sycl-amd") &&
         !is_bitcode(section.bytes.peek(0, 4));
}

void read_sycl_images(const Bytes& file, const Bytes& section, const ReadPlan& plan, FileContents& contents) {
  if (codec_of(section.peek(skip_zeros(section, 0), 8))) {
    throw InputError(Problem::Kind::Unsupported, "its SYCL images are compressed, and gfxcheck doesn't read those",
                     section.file_offset());
  }
  read_embedded(file, {section}, plan, contents, Loader::Sycl);
}

void note_mentions(const std::vector<HostSection>& sections, bool has_fat_binary, HostBinary& host) {
  const std::vector<std::string_view> texts = texts_to_find(host.soname, has_fat_binary);
  for (const HostSection& section : sections) {
    if (section.name != ".rodata" && section.name != ".rdata") continue;
    for (const std::string_view text : texts_in(section.bytes, texts)) add_unique(host.mentions, text);
  }
}

}  // namespace

void read_host_sections(const Bytes& file, const std::vector<HostSection>& sections, Loader embedded_loader,
                        const ReadPlan& plan, FileContents& contents) {
  read_kpack_parts(sections, plan.limits, contents);
  // A HIP library's instructions are most of what would be searched, and compilers put no data among them.
  const bool skip_instructions = std::ranges::any_of(sections, is_fatbin);
  LoadUnit relocatable{.kind = LoadUnit::Kind::Unlinked, .container = Container::RdcObject};
  std::vector<Bytes> taken;
  uint64_t total = 0;
  for (const HostSection& section : sections) {
    if (section.bytes.size() == 0) continue;
    total += section.bytes.size();
    if (total / 2 > file.size()) throw section.bytes.corrupt(0, "its sections overlap");

    if (is_fatbin(section)) {
      // Once the code has moved to kpack archives, nothing points here any more.
      if (!contents.kpack_reference) read_bundle_sequence(section.bytes, true, plan, contents);
    } else if (section.name.starts_with(".llvm.offloading")) {
      read_offloading(section.bytes, plan, contents);
    } else if (holds_sycl_images(section)) {
      read_sycl_images(file, section.bytes, plan, contents);
    } else if (section.name.starts_with(kBundleMagic)) {
      if (auto object = object_for_entry_id(std::string_view(section.name).substr(kBundleMagic.size()))) {
        identify(*object, section.bytes, plan.limits);
        relocatable.objects.push_back(std::move(*object));
      }
    } else if (is_cuda(section)) {
      contents.other = OtherKind::CudaBuild;
    } else if (section.role == HostSection::Role::Data ||
               (section.role == HostSection::Role::Instructions && !skip_instructions)) {
      continue;
    }
    taken.push_back(section.bytes);
  }
  if (!relocatable.objects.empty()) contents.units.push_back(std::move(relocatable));
  if (contents.has_gpu_code() && contents.producer == Producer::Unknown) contents.producer = Producer::Hipcc;
  if (plan.depth != ReadPlan::Depth::Headers) note_mentions(sections, contents.has_gpu_code(), *contents.host);
  read_embedded(file, remainder(file, std::move(taken)), plan, contents, embedded_loader);
}

}  // namespace gfxcheck
