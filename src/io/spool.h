// Readers jump about in a file, and an archive's member can be read only once, so it is put aside first.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "io/bytes.h"
#include "io/stream.h"
#include "support/workers.h"

namespace gfxcheck {

class TemporaryFile;

inline constexpr size_t kLargestSpoolInMemory = 15U << 20U;

/// In memory if it is small, else in a file in $TMPDIR that has no name, and so can't be left behind. Runs of zeros
/// take no space. While `workers` has a thread to spare, writing goes on beside the decompression that feeds it.
Bytes spool(Stream& stream, const Workers* workers);

/// Keeps many contents for later in one such file.
class Store {
 public:
  Bytes keep(const Bytes& content);

 private:
  std::mutex mutex_;
  std::shared_ptr<TemporaryFile> file_;
};

}  // namespace gfxcheck
