#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "io/bytes.h"

namespace gfxcheck {

/// Reads fields one after another, with a small buffer so that each doesn't cost a system call.
class Cursor {
 public:
  explicit Cursor(Bytes bytes, uint64_t position = 0) : bytes_(std::move(bytes)), position_(position) {}

  uint64_t position() const { return position_; }

  template <class Number>
  Number number(std::string_view what) {
    return number_at<Number>(text(sizeof(Number), what), 0);
  }

  /// Valid until the next call. The caller bounds `length` first.
  std::string_view text(uint64_t length, std::string_view what);
  /// Steps over `length` bytes without reading them.
  Bytes take(uint64_t length, std::string_view what);

  InputError corrupt(const std::string& message) const { return bytes_.corrupt(position_, message); }

 private:
  Bytes bytes_;
  uint64_t position_;
  std::string buffer_;
  uint64_t buffer_start_ = 0;
};

}  // namespace gfxcheck
