// Apptainer and enroot have no manifest for an image's variables. They keep them in shell scripts inside it.
#pragma once

#include <optional>
#include <string_view>

#include "inventory/packages/package.h"

namespace gfxcheck {

bool sets_image_environment(std::string_view path);

/// Nothing if the files are not those of such an image. A script is read only as far as it is plain assignments.
std::optional<Environment> environment_in_scripts(const Package& image);

}  // namespace gfxcheck
