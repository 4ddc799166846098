#include "container/read_file.h"

#include <algorithm>

#include "container/bundle.h"
#include "container/embedded.h"
#include "container/expected_names.h"
#include "container/formats.h"
#include "container/hip_runtime.h"
#include "container/objects.h"
#include "container/offloading.h"
#include "container/ruined_file.h"
#include "io/elf_file.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

void read_bare_object(const Bytes& bytes, const ReadPlan& plan, FileContents& contents) {
  uint64_t extent = 0;
  {
    const ElfFile file(bytes, plan.limits);
    if (file.is_debug_info()) {
      contents.other = OtherKind::DebugInfo;
      return;
    }
    extent = file.extent();
  }
  // Objects written one after another are data that some program takes apart.
  if (bytes.size() - extent > kElfHeaderSize) {
    FileContents several;
    read_embedded(bytes, {bytes}, plan, several);
    if (several.units.size() != 1 || several.units[0].objects.size() > 1 || !several.problems.empty()) {
      contents = std::move(several);
      return;
    }
  }
  contents.units.push_back(bare_unit(bytes, Container::CodeObject, plan));
}

void read_bundle_file(const Bytes& bytes, const ReadPlan& plan, FileContents& contents) {
  contents.producer = Producer::Hipcc;
  read_bundle_sequence(bytes, false, plan, contents);
}

struct FileFormat {
  bool (*matches)(std::string_view head);
  void (*read)(const Bytes&, const ReadPlan&, FileContents&);
};

// A new format is one file and one row. The first that matches wins.
constexpr FileFormat kFormats[] = {
    {is_code_object, read_bare_object},
    {is_elf64, read_host_elf},
    {is_bundle, read_bundle_file},
    {[](std::string_view head) { return head.starts_with(kOffloadingMagic); }, read_offloading},
    {is_static_archive, read_static_archive},
    {is_kpack_archive, read_kpack_archive},
    {is_aks2, read_aks2},
    {is_iree_module, read_iree_module},
    {is_bitcode, read_bitcode},
    {is_windows_binary, read_windows_binary},
    // The kernel caches of rocFFT and MIOpen. A database cuts its values into pages, so a search would take each code
    // object for a damaged one; and what a cache lacks is compiled when it is needed.
    {[](std::string_view head) { return head.starts_with("SQLite format 3"); },
     [](const Bytes&, const ReadPlan&, FileContents& contents) { contents.other = OtherKind::Database; }},
};

OtherKind other_kind_of(std::string_view head) {
  if (head.starts_with("\x03\x02\x23\x07")) return OtherKind::Spirv;
  if (head.starts_with("\x50\xed\x55\xba")) return OtherKind::CudaBuild;
  return is_web_page(head) ? OtherKind::WebPage : OtherKind::None;
}

void read_other_file(const Bytes& bytes, std::string_view head, std::string_view name, const ReadPlan& plan,
                     FileContents& contents) {
  reject_ruined_file(bytes, head, name);
  if (is_tensile_index_name(name)) {
    if (plan.reads_contents()) read_tensile_index(bytes, name, plan.limits, contents);
    return;
  }
  contents.other = other_kind_of(head);
  read_embedded(bytes, {bytes}, plan, contents);
}

void note_compiler(FileContents& contents) {
  for (const LoadUnit& unit : contents.units) {
    for (const CodeObject& object : unit.objects) {
      if (!object.contents) continue;
      if (!contents.built_with) contents.built_with = object.contents->built_with;
      if (object.contents->built_by_triton && contents.producer == Producer::Unknown)
        contents.producer = Producer::Triton;
    }
  }
}

}  // namespace

FileContents read_file_contents(const Bytes& bytes, std::string_view name, ReadPlan plan) {
  if (bytes.size() < kWorthAThread) plan.workers = nullptr;
  FileContents contents;
  try {
    const std::string head = bytes.peek(0, kHeadSize);
    if (const FileFormat* format = find_where(kFormats, [&](const FileFormat& row) { return row.matches(head); })) {
      format->read(bytes, plan, contents);
    } else {
      read_other_file(bytes, head, name, plan, contents);
    }
    expect_other_targets_kernels(bytes, plan, contents);
  } catch (const InputError& error) {
    contents.problems.push_back(error.problem());
  }
  note_compiler(contents);
  if (contents.host) refine_runtime_by_name(name, contents);
  return contents;
}

}  // namespace gfxcheck
