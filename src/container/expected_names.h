// Fills in LoadUnit::expected, once the objects that the plan chose have been read.
#pragma once

#include "container/file_contents.h"
#include "container/read_plan.h"
#include "container/registrations.h"
#include "io/elf_file.h"

namespace gfxcheck {

/// For the bundles and kpack entries whose constructors can be followed. `wrappers` is `.hipFatBinSegment`.
void expect_registered_names(const ElfFile& host, const elf::Elf64_Shdr& wrappers, const Registrations& registrations,
                             const ReadPlan& plan, FileContents& contents);

/// For each bundle of `file` that is left without, the kernels of all its entries.
void expect_other_targets_kernels(const Bytes& file, const ReadPlan& plan, FileContents& contents);

}  // namespace gfxcheck
