// Writing to a path that the user named, so that nothing is lost. A regular file is written beside its place and then
// renamed, so a reader, a second run or a signal meets the old content or the new, never a part. Anything else is
// appended to: a pipe, a device, or a descriptor such as /dev/fd/3, behind which there may be somebody's log.
#pragma once

#include <functional>
#include <string>

#include "output/sink.h"

namespace gfxcheck {

/// Whether the path is a regular file, or will be one.
bool is_replaced_whole(const std::string& path);

/// Throws InputError.
void write_output_file(const std::string& path, const std::function<void(const Sink&)>& write);

}  // namespace gfxcheck
