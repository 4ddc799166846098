#pragma once

#include "commands/listing.h"
#include "output/json.h"

namespace gfxcheck {

/// The keys that `list` and `extract` share.
Json listing_document(const Listing& listing);

Json targets_json(const std::vector<TargetTotal>& totals);
void add_size_keys(const CodeSize& code, Json& json);

}  // namespace gfxcheck
