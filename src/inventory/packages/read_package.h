#pragma once

#include <memory>
#include <string_view>

#include "inventory/examine.h"
#include "inventory/packages/package_format.h"

namespace gfxcheck {

/// Reads the archive once, examining each member; nothing is unpacked under its own name. Damage comes back as the
/// package's problems, beside the members that could be read. Past a limit it throws InputError.
std::shared_ptr<Examined> read_package(const FoundArchive& archive, std::string_view name, Examiner& examiner);

}  // namespace gfxcheck
