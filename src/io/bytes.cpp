#include "io/bytes.h"

#include <fmt/core.h>

#include "support/text.h"

namespace gfxcheck {
namespace {

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string content) : content_(std::move(content)) {}

  uint64_t size() const override { return content_.size(); }
  void read(uint64_t offset, std::span<char> out) override { content_.copy(out.data(), out.size(), offset); }
  const char* data() const override { return content_.data(); }

 private:
  std::string content_;
};

}  // namespace

void Bytes::require(uint64_t offset, uint64_t length, std::string_view what) const {
  if (holds(offset, length)) return;
  if (offset >= size_) {
    throw corrupt(offset, fmt::format("cut short or damaged: {} should start {} past the end", what,
                                      counted(offset - size_, "byte")));
  }
  throw corrupt(offset, fmt::format("cut short or damaged: only {} of {} are there for {}", size_ - offset,
                                    counted(length, "byte"), what));
}

Bytes Bytes::slice(uint64_t offset, uint64_t length, std::string_view what) const {
  require(offset, length, what);
  return from(offset).first(length);
}

Bytes Bytes::from(uint64_t offset) const {
  Bytes rest = *this;
  offset = std::min(offset, size_);
  rest.start_ += offset;
  rest.size_ -= offset;
  return rest;
}

Bytes Bytes::first(uint64_t length) const {
  Bytes head = *this;
  head.size_ = std::min(size_, length);
  return head;
}

void Bytes::read(uint64_t offset, std::span<char> out, std::string_view what) const {
  require(offset, out.size(), what);
  if (!out.empty()) source_->read(start_ + offset, out);
}

Buffer Bytes::load() const {
  if (size_ == 0) return {};
  if (const char* data = in_memory()) return {source_, {data, size_}};
  const std::shared_ptr<char[]> memory(new char[size_]);
  source_->read(start_, {memory.get(), size_});
  return {memory, {memory.get(), size_}};
}

const char* Bytes::in_memory() const {
  const char* data = source_ ? source_->data() : nullptr;
  return data == nullptr ? nullptr : data + start_;
}

uint64_t Bytes::next_data(uint64_t offset) const {
  if (offset >= size_) return size_;
  return std::min(source_->next_data(start_ + offset) - start_, size_);
}

std::string Bytes::peek(uint64_t offset, size_t length) const {
  std::string text(offset < size_ ? std::min<uint64_t>(length, size_ - offset) : 0, '\0');
  if (!text.empty()) source_->read(start_ + offset, text);
  return text;
}

Bytes memory_bytes(std::string content) { return Bytes(std::make_shared<MemorySource>(std::move(content))); }

}  // namespace gfxcheck
