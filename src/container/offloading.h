// `.llvm.offloading`, which clang's newer driver writes: a run of records, each with images and a few strings
// for each.
#pragma once

#include <string_view>

#include "container/file_contents.h"
#include "container/read_plan.h"
#include "io/bytes.h"

namespace gfxcheck {

inline constexpr std::string_view kOffloadingMagic = "\x10\xff\x10\xad";

/// For bytes found in the middle of other data.
bool is_plausible_offloading_record(std::string_view head);

void read_offloading(const Bytes& range, const ReadPlan& plan, FileContents& contents);

}  // namespace gfxcheck
