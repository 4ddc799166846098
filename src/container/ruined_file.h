#pragma once

#include <string_view>

#include "io/bytes.h"

namespace gfxcheck {

/// For a file of no known format. Throws InputError if it should have been of one: a failed download or copy, or a
/// bundle whose magic number is damaged. Such a file would otherwise pass for data without GPU code.
void reject_ruined_file(const Bytes& bytes, std::string_view head, std::string_view name);

/// By an ending that only packages have. Plain ".tar" is none, since PyTorch's checkpoints are often called so.
bool named_like_a_package(std::string_view name);

/// An HTML page, which is what a server sends in place of a file that it won't give.
bool is_web_page(std::string_view head);

}  // namespace gfxcheck
