#include "io/inflated.h"

#include <fmt/core.h>

#include <map>

#include "io/inflater.h"
#include "io/reused_memory.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kWhat = "the compressed data";

InputError wrong_size(const Bytes& compressed, uint64_t size) {
  return compressed.corrupt(0, fmt::format("the compressed data doesn't inflate to the {} bytes stated", size));
}

/// Throws unless the stream gives exactly `out`, and then ends if `last`.
void fill(Inflater& inflater, std::span<char> out, bool last, const Bytes& compressed, uint64_t size) {
  char extra = 0;
  if (inflater.read(out) != out.size() || (last && inflater.read({&extra, 1}) != 0)) throw wrong_size(compressed, size);
}

/// Hands over all the input at once, which lets zstd write straight to the destination.
class OnePiece final : public Stream {
 public:
  explicit OnePiece(const Bytes& bytes) : buffer_(bytes.load()) {}
  std::string_view next() override { return std::exchange(given_, true) ? "" : buffer_.text(); }

 private:
  Buffer buffer_;
  bool given_ = false;
};

class WholeSource final : public ByteSource {
 public:
  WholeSource(const Bytes& compressed, Codec codec, uint64_t size)
      : memory_(size), size_(size), origin_(compressed.file_offset()) {
    OnePiece input(compressed);
    Inflater inflater(input, codec, Inflater::Frames::One, origin_);
    fill(inflater, {memory_.get(), size}, true, compressed, size);
  }

  uint64_t size() const override { return size_; }
  void read(uint64_t offset, std::span<char> out) override { std::memcpy(out.data(), data() + offset, out.size()); }
  const char* data() const override { return memory_.get(); }
  uint64_t file_offset(uint64_t /*offset*/) const override { return origin_; }

 private:
  ReusedMemory memory_;
  uint64_t size_;
  uint64_t origin_;
};

// A code object has its tables at both ends and its instructions, which we never read, in between. So of the chunks
// since `done_before`, the first and the latest are kept.
class LazySource final : public ByteSource {
 public:
  LazySource(Bytes compressed, Codec codec, uint64_t size, const Limits& limits)
      : compressed_(std::move(compressed)), codec_(codec), size_(size), limits_(limits) {}

  uint64_t size() const override { return size_; }
  uint64_t file_offset(uint64_t /*offset*/) const override { return compressed_.file_offset(); }

  void read(uint64_t offset, std::span<char> out) override {
    while (!out.empty()) {
      const size_t count = std::min(out.size(), kChunk - offset % kChunk);
      std::memcpy(out.data(), chunk(offset / kChunk) + offset % kChunk, count);
      offset += count;
      out = out.subspan(count);
    }
  }

  void done_before(uint64_t offset) override {
    floor_ = offset / kChunk;
    chunks_.erase(chunks_.begin(), chunks_.lower_bound(floor_));
  }

 private:
  static constexpr uint64_t kChunk = 32 * 1024;
  static constexpr uint64_t kKeptAtStart = 256;
  /// Tensile's objects end in 10 MiB of labels and more.
  static constexpr uint64_t kKeptAtEnd = 512;
  static constexpr uint64_t kMostPasses = 8;

  const char* chunk(uint64_t index) {
    if (const auto found = chunks_.find(index); found != chunks_.end()) return found->second.get();
    if (!inflater_ || index < next_) restart();
    std::unique_ptr<char[]> memory;
    for (; next_ <= index; ++next_) {
      if (!memory) memory.reset(new char[kChunk]);
      inflate_next(memory.get());
      const bool near_floor = next_ >= floor_ && next_ < floor_ + kKeptAtStart;
      if (next_ == index || near_floor || (next_ >= floor_ && next_ + kKeptAtEnd > index)) {
        chunks_[next_] = std::exchange(memory, nullptr);
      }
    }
    if (index > floor_ + kKeptAtStart + kKeptAtEnd) {
      chunks_.erase(chunks_.lower_bound(floor_ + kKeptAtStart), chunks_.lower_bound(index - kKeptAtEnd));
    }
    return chunks_[index].get();
  }

  void restart() {
    // Starting over counts as inflating more, so that a file laid out to force it can't take for ever.
    if (work_ > kMostPasses * size_) enforce_inflation(limits_, work_, compressed_.size(), kWhat);
    inflater_.reset();
    input_.emplace(compressed_);
    inflater_.emplace(*input_, codec_, Inflater::Frames::One, compressed_.file_offset());
    chunks_.clear();
    next_ = 0;
  }

  void inflate_next(char* memory) {
    const uint64_t left = size_ - next_ * kChunk;
    work_ += kChunk;
    try {
      fill(*inflater_, {memory, std::min(left, kChunk)}, left <= kChunk, compressed_, size_);
    } catch (const InputError&) {
      inflater_.reset();
      throw;
    }
  }

  Bytes compressed_;
  Codec codec_;
  uint64_t size_;
  Limits limits_;
  std::optional<BytesStream> input_;
  std::optional<Inflater> inflater_;
  std::map<uint64_t, std::unique_ptr<char[]>> chunks_;
  uint64_t next_ = 0;
  uint64_t floor_ = 0;
  uint64_t work_ = 0;
};

}  // namespace

Bytes inflate_lazily(const Bytes& compressed, Codec codec, uint64_t size, const Limits& limits) {
  enforce_inflation(limits, size, compressed.size(), kWhat);
  return Bytes(std::make_shared<LazySource>(compressed, codec, size, limits));
}

Bytes inflate_whole(const Bytes& compressed, Codec codec, uint64_t size, const Limits& limits) {
  // clang gives zstd a window of 128 MiB, so inflating piece by piece would take nearly as much memory.
  const uint64_t largest_in_one_step = (codec == Codec::Zstd ? 192U : 24U) << 20U;
  if (std::max(size, compressed.size()) > largest_in_one_step) return inflate_lazily(compressed, codec, size, limits);
  enforce_inflation(limits, size, compressed.size(), kWhat);
  return Bytes(std::make_shared<WholeSource>(compressed, codec, size));
}

FrameSize measure_frame(const Bytes& bytes, Codec codec, const Limits& limits) {
  BytesStream input(bytes);
  Inflater inflater(input, codec, Inflater::Frames::One, bytes.file_offset());
  uint64_t inflated = 0;
  while (const size_t count = inflater.next().size()) {
    inflated += count;
    enforce_inflation(limits, inflated, inflater.consumed(), kWhat);
  }
  return {inflater.consumed(), inflated};
}

}  // namespace gfxcheck
