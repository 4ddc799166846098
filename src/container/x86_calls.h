#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "io/bytes.h"

namespace gfxcheck {

/// A call, or a jump that leaves the function.
struct X86Call {
  /// The address called or, if `indirect`, the address of the pointer that is called.
  uint64_t target = 0;
  bool indirect = false;
  /// The first and fourth arguments, where they are constants or addresses; else 0.
  uint64_t first = 0;
  uint64_t fourth = 0;
};

/// The calls of the x86-64 function that `code` begins with, which is loaded at `address`. Nothing if it has an
/// instruction other than the few that compilers use to pass arguments. Each byte read is taken off `budget`.
std::optional<std::vector<X86Call>> calls_in_function(const Bytes& code, uint64_t address, uint64_t& budget);

}  // namespace gfxcheck
