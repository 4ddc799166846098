#include <algorithm>
#include <set>

#include "container/expected_names.h"
#include "container/formats.h"
#include "container/hip_runtime.h"
#include "container/host_sections.h"
#include "container/host_symbols.h"
#include "container/registrations.h"
#include "io/elf_file.h"

namespace gfxcheck {
namespace {

HostSection::Role role_of(const elf::Elf64_Shdr& section, std::string_view name) {
  if ((section.sh_flags & elf::SHF_EXECINSTR) != 0) return HostSection::Role::Instructions;
  const bool data = section.sh_type == elf::SHT_PROGBITS || section.sh_type == elf::SHT_NOTE;
  const bool compilers_own =
      name.starts_with(".debug_") || name.starts_with(".eh_frame") || name == ".gcc_except_table";
  return data && !compilers_own ? HostSection::Role::Data : HostSection::Role::Bookkeeping;
}

bool is_or_needs(const HostBinary& host, std::string_view prefix) {
  return host.soname.starts_with(prefix) ||
         std::ranges::any_of(host.needed, [&](const std::string& name) { return name.starts_with(prefix); });
}

/// GCC, and clang up to 14, keep OpenMP's code objects among the program's ordinary data.
Loader loader_of_embedded_code(const ElfFile& file, const HostBinary& host) {
  if (file.section_named(".gnu.offload_funcs") != nullptr || file.section_named(".gnu.offload_vars") != nullptr) {
    return Loader::LibGomp;
  }
  const auto is_omp_target = [](const std::string& name) { return name.starts_with("libomptarget"); };
  return std::ranges::any_of(host.needed, is_omp_target) ? Loader::LibOmpTarget : Loader::Hip;
}

// A bundle that was overwritten with zeros looks like padding; only its wrapper shows that it is gone.
void require_bundle_for_each_wrapper(const ElfFile& file, const elf::Elf64_Shdr& section, const Limits& limits,
                                     const FileContents& contents) {
  if (contents.kpack_reference || !contents.problems.empty()) return;
  const std::vector<FatbinWrapper> wrappers = read_wrappers(file.content(section), limits);
  for (const FatbinWrapper& wrapper : wrappers) {
    if (wrapper.magic != FatbinWrapper::kBundleMagic || wrapper.version != 1) {
      throw file.content(section).corrupt(0, "a record that registers a fat binary is damaged");
    }
  }
  std::set<uint64_t> starts;
  for (const LoadUnit& unit : contents.units) {
    if (unit.registered) starts.insert(unit.offset);
  }
  if (wrappers.size() <= starts.size()) return;
  for (const uint64_t address : wrapper_targets(file, section, limits)) {
    const Bytes target = file.at_address(address);
    if (address != 0 && !starts.contains(target.start())) {
      throw(target.size() > 0 ? target : file.content(section))
          .corrupt(0, "a fat binary that it registers is not there");
    }
  }
}

void note_origin(const ElfFile& file, FileContents& contents) {
  const HostBinary& host = *contents.host;
  if (contents.producer == Producer::Hipcc && (is_or_needs(host, "libtorch") || is_or_needs(host, "libc10"))) {
    contents.producer = Producer::PyTorch;
  }
  if (is_or_needs(host, "libcudart") || is_or_needs(host, "libcuda.") || is_or_needs(host, "libcublas")) {
    contents.other = OtherKind::CudaBuild;
  }
  if (!contents.has_gpu_code()) return;
  if (const auto* comment = file.section_named(".comment")) {
    contents.built_with = release_in_signature(file.content(*comment).peek(0, 4096));
  }
}

}  // namespace

void read_host_elf(const Bytes& bytes, const ReadPlan& plan, FileContents& contents) {
  const ElfFile file(bytes, plan.limits);
  if (file.header().e_machine == elf::EM_CUDA || file.is_debug_info()) {
    contents.other = file.is_debug_info() ? OtherKind::DebugInfo : OtherKind::CudaBuild;
    return;
  }
  contents.host = read_dynamic_section(file);
  if (plan.host_symbols) contents.host->symbols = read_host_symbols(file);
  identify_runtime(file, contents);

  std::vector<HostSection> sections;
  sections.reserve(file.sections().size());
  for (const auto& section : file.sections()) {
    const std::string_view name = file.name_of(section);
    sections.push_back({std::string(name), file.content(section), role_of(section, name)});
  }
  const Loader loader = loader_of_embedded_code(file, *contents.host);
  const auto* wrappers = file.segments().empty() ? nullptr : file.section_named(".hipFatBinSegment");
  const bool reads_names = wrappers != nullptr && plan.depth != ReadPlan::Depth::Headers;
  Registrations registrations;
  const auto read_part = [&](size_t part) {
    if (part == 0) read_host_sections(bytes, sections, loader, plan, contents);
    if (part == 1) registrations = read_registrations(file, *wrappers, plan.limits);
  };
  plan.for_each(reads_names ? 2 : 1, read_part);
  note_origin(file, contents);

  if (wrappers == nullptr) return;
  require_bundle_for_each_wrapper(file, *wrappers, plan.limits, contents);
  if (reads_names) expect_registered_names(file, *wrappers, registrations, plan, contents);
}

}  // namespace gfxcheck
