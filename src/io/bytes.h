// Checked access to an input's bytes. Every reader goes through Bytes, so none can read outside its part, and a
// failure always says what was being read and where.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/input_error.h"

namespace gfxcheck {

static_assert(std::endian::native == std::endian::little, "formats are read by copying little-endian structures");

/// Where bytes come from: a file, memory, or a decompressor.
class ByteSource {
 public:
  ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  virtual ~ByteSource() = default;

  virtual uint64_t size() const = 0;
  /// Fills `out` or throws. The range is already checked against size().
  virtual void read(uint64_t offset, std::span<char> out) = 0;
  /// The whole content, if it is in memory.
  virtual const char* data() const { return nullptr; }
  /// A hint that nothing before `offset` will be read again.
  virtual void done_before(uint64_t /*offset*/) {}
  /// The first offset at or after this one that is not known to lie in a hole of a sparse file.
  virtual uint64_t next_data(uint64_t offset) { return offset; }
  /// The offset to show a user for this position, which differs inside compressed data.
  virtual uint64_t file_offset(uint64_t offset) const { return offset; }
};

/// Bytes in memory: borrowed from a source that is there already, else read without being cleared first.
class Buffer {
 public:
  Buffer() = default;
  Buffer(std::shared_ptr<const void> owner, std::string_view text) : owner_(std::move(owner)), text_(text) {}

  std::string_view text() const { return text_; }
  size_t size() const { return text_.size(); }

  /// The caller has checked that `index` is below `size() / sizeof(Record)`.
  template <class Record>
  Record record(size_t index) const {
    Record value;
    std::memcpy(static_cast<void*>(&value), text_.data() + index * sizeof(Record), sizeof(Record));
    return value;
  }

  /// The NUL-terminated string at `offset`; empty if that is outside.
  /// It is cut at `longest`, so that a table without terminators can't make each look-up read all of it.
  std::string_view string_at(uint64_t offset, size_t longest = 1024) const {
    if (offset >= text_.size()) return {};
    const std::string_view rest = text_.substr(offset, longest);
    return rest.substr(0, rest.find('\0'));
  }

 private:
  std::shared_ptr<const void> owner_;
  std::string_view text_;
};

/// A range of a ByteSource. `what` names the thing being read, for the error: "the section headers".
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::shared_ptr<ByteSource> source) : size_(source->size()), source_(std::move(source)) {}

  uint64_t size() const { return size_; }
  /// Where this range begins in its source.
  uint64_t start() const { return start_; }
  uint64_t file_offset(uint64_t offset = 0) const { return source_ ? source_->file_offset(start_ + offset) : 0; }
  bool holds(uint64_t offset, uint64_t length) const { return offset <= size_ && length <= size_ - offset; }

  Bytes slice(uint64_t offset, uint64_t length, std::string_view what) const;
  /// Empty if `offset` is past the end.
  Bytes from(uint64_t offset) const;
  /// The first `length` bytes, or all if there are fewer.
  Bytes first(uint64_t length) const;

  void read(uint64_t offset, std::span<char> out, std::string_view what) const;
  /// The caller bounds the size first.
  Buffer load() const;
  /// The whole range if its source is in memory, else null.
  const char* in_memory() const;
  /// Steps over a hole of a sparse file, all of which would read as zeros. At most `size()`.
  uint64_t next_data(uint64_t offset) const;
  /// Up to `length` bytes: fewer at the end.
  std::string peek(uint64_t offset, size_t length) const;

  template <class Record>
  Record get(uint64_t offset, std::string_view what) const {
    Record value;
    read(offset, {reinterpret_cast<char*>(&value), sizeof value}, what);
    return value;
  }

  void done_before(uint64_t offset) const { source_->done_before(start_ + offset); }

  InputError corrupt(uint64_t offset, const std::string& message) const {
    return {Problem::Kind::Corrupt, message, file_offset(std::min(offset, size_))};
  }

 private:
  void require(uint64_t offset, uint64_t length, std::string_view what) const;

  uint64_t start_ = 0;
  uint64_t size_ = 0;
  std::shared_ptr<ByteSource> source_;
};

Bytes memory_bytes(std::string content);

/// A little-endian number inside text already read; the caller has checked the range.
template <class Number>
Number number_at(std::string_view text, size_t offset) {
  Number value;
  std::memcpy(&value, text.data() + offset, sizeof value);
  return value;
}

constexpr uint64_t align_up(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

}  // namespace gfxcheck
