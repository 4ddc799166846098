#include "inventory/packages/digest.h"

#include <fmt/core.h>

#include <array>

#include "io/codec.h"

namespace gfxcheck {
namespace {

constexpr size_t kTarEndMarkSize = 1024;
constexpr size_t kTarRecordSize = 10240;

}  // namespace

bool is_named_like_a_blob(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find('.'));
  const bool is_digest = stem.size() >= 64 && stem.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return is_digest || name == "layer.tar";
}

DigestingStream::DigestingStream(Stream& source) : source_(source) { sha256_init(&hash_); }

std::string_view DigestingStream::next() {
  const std::string_view piece = source_.next();
  if (piece.empty()) return piece;
  sha256_update(&hash_, piece.size(), reinterpret_cast<const uint8_t*>(piece.data()));
  size_ += piece.size();
  head_ += piece.substr(0, kTarRecordSize - head_.size());
  return piece;
}

Digest DigestingStream::finish() {
  drain();
  std::array<uint8_t, SHA256_DIGEST_SIZE> sum{};
  sha256_digest(&hash_, sum.size(), sum.data());
  const bool only_zeros = size_ == head_.size() && head_.find_first_not_of('\0') == std::string::npos;
  Digest digest{.size = size_,
                .is_compressed = codec_of(head_).has_value(),
                .is_empty_tar = only_zeros && size_ >= kTarEndMarkSize};
  for (const uint8_t byte : sum) digest.sha256 += fmt::format("{:02x}", byte);
  return digest;
}

Digest digest_of(const Bytes& bytes) {
  BytesStream stream(bytes);
  return DigestingStream(stream).finish();
}

}  // namespace gfxcheck
