#pragma once

#include <nettle/sha2.h>

#include <string>
#include <string_view>

#include "inventory/packages/package.h"
#include "io/stream.h"

namespace gfxcheck {

/// Whether a file is named as those of a saved image are: by its digest, or "layer.tar".
bool is_named_like_a_blob(std::string_view name);

/// Passes a stream on, and takes its digest on the way.
class DigestingStream final : public Stream {
 public:
  explicit DigestingStream(Stream& source);

  std::string_view next() override;
  /// Reads what is left.
  Digest finish();

 private:
  Stream& source_;
  sha256_ctx hash_{};
  uint64_t size_ = 0;
  std::string head_;
};

Digest digest_of(const Bytes& bytes);

}  // namespace gfxcheck
