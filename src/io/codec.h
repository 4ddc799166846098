// One interface over the decompression libraries.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace gfxcheck {

enum class Codec { Zlib, Gzip, Zstd, Xz, Bzip2, Lz4, Lzip, Lzma };

std::string_view to_string(Codec codec);

/// By magic number. Never zlib, which has none to speak of.
std::optional<Codec> codec_of(std::string_view head);

/// LZMA has no magic number either. `codec_of` knows it only where the header leaves the size open, as xz and Python
/// write it; this takes any size, and so some other data too.
bool may_be_lzma(std::string_view head);

class Decoder {
 public:
  enum class Status { More, End, Damaged, WindowTooLarge };

  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Decodes one frame, and takes what it used off the fronts of `in` and `out`. An empty `in` means that no more
  /// will come.
  virtual Status decode(std::string_view& in, std::span<char>& out) = 0;
};

struct DecoderOptions {
  /// The most history that a stream may ask us to keep. The default is twice what any usual setting needs.
  uint64_t window = uint64_t{256} << 20U;
  /// Only xz can use several, and only on data that was compressed in blocks.
  size_t threads = 1;
};

std::unique_ptr<Decoder> make_decoder(Codec codec, const DecoderOptions& options = {});

}  // namespace gfxcheck
