#pragma once

#include "helpers/containers.h"

namespace gfxcheck::test {

/// One record of `.llvm.offloading`. `images` go from processor to content; version 1 holds one.
std::string offloading_record(const Entries& images, const std::string& triple, uint32_t version);

}  // namespace gfxcheck::test
