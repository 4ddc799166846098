#pragma once

#include <string_view>

#include "inventory/collect.h"

namespace gfxcheck {

/// Whether a member's text is wanted once its archive has been read, because it tells where other files are or whose
/// they are: an image's manifests, the dynamic loader's configuration, a package manager's records.
bool steers_a_search(std::string_view path, const Bytes& content, const CollectRequest& request);

}  // namespace gfxcheck
