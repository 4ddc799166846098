#pragma once

#include <memory>
#include <string>

#include "inventory/tree.h"

namespace gfxcheck {

/// The layers flattened, so that a deleted file is gone; null unless `folder` is what `docker save` writes, or an OCI
/// layout. What is wrong with the image becomes the package's problems.
std::shared_ptr<const Package> read_image(Tree& tree, const std::string& folder, Examiner& examiner);

}  // namespace gfxcheck
