#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/bytes.h"

namespace gfxcheck {

/// Looks for up to four magic strings at any alignment, in one pass at about the speed of memory.
class MagicSearch {
 public:
  /// Each has 4 to 64 bytes, and its first and fourth should be rare together. Repeat one to search for fewer.
  using Magics = std::array<std::string_view, 4>;

  MagicSearch(Bytes bytes, const Magics& magics) : bytes_(std::move(bytes)), magics_(magics) {}

  struct Hit {
    uint64_t offset = 0;
    std::string_view magic;
    /// The bytes from the hit on: at least 64, if there are as many. Valid until the next call.
    std::string_view head;
  };

  /// The first hit at or after `from`.
  std::optional<Hit> find(uint64_t from);

 private:
  std::optional<Hit> find_in_window(size_t from, size_t end) const;

  Bytes bytes_;
  Magics magics_;
  Buffer window_;
  uint64_t window_start_ = 0;
};

/// Those of `texts` that occur in `bytes`. Each is fit to be a magic string.
std::vector<std::string_view> texts_in(const Bytes& bytes, std::vector<std::string_view> texts);

/// The offset of the first byte at or after `from` that is not zero, or the size.
uint64_t skip_zeros(const Bytes& bytes, uint64_t from);

}  // namespace gfxcheck
