#include "rules/code/kernel_library_rules.h"

#include "rules/code/kpack_rules.h"
#include "rules/code/tensile_rules.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr Reason kNoMiopenDatabase{
    Code::KernelLibraryMissing,
    "has no kernel database for {gpu}, so it compiles kernels on first use and starts slowly"};

/// Its packs are named for their GPUs, and so are judged like any such files. Here it is only that there are some.
void check_aotriton_packs(const LibraryContext& context) {
  const auto is_pack = [&](const InventoryFile& file) { return file.library == context.index; };
  if (std::ranges::none_of(context.inventory.files, is_pack)) context.add_gap(context.gap_finding(kNoAotritonKernels));
}

void check_miopen_database(const LibraryContext& context) {
  if (has(context.library().covered, context.situation.gpu.processor)) return;
  Finding finding = context.finding(kNoMiopenDatabase);
  finding.severity = Severity::Note;
  finding.details = {{"looked in", context.library().folder}};
  context.add_absence(std::move(finding));
}

}  // namespace

void check_kernel_library(const LibraryContext& context) {
  const KernelLibrary& library = context.library();
  if (library.owner && !context.selected[*library.owner]) return;
  switch (library.kind) {
    case KernelLibrary::Kind::Tensile: return check_tensile_files(context);
    case KernelLibrary::Kind::Kpack: return check_kpack_archives(context);
    case KernelLibrary::Kind::Aotriton: return check_aotriton_packs(context);
    case KernelLibrary::Kind::Miopen: return check_miopen_database(context);
  }
}

}  // namespace gfxcheck
