#include "io/codec.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <utility>

#include "io/bytes.h"
#include "io/xz_threads.h"

namespace gfxcheck {
namespace {

using namespace std::string_view_literals;

// zlib, liblzma and libbz2 share their field names, though not their types.
template <class State, class Step>
auto run(State& state, std::string_view& in, std::span<char>& out, Step step) {
  constexpr size_t kMostAtOnce = 1U << 30U;
  const size_t given = std::min(in.size(), kMostAtOnce);
  const size_t room = std::min(out.size(), kMostAtOnce);
  state.next_in = reinterpret_cast<decltype(state.next_in)>(const_cast<char*>(in.data()));
  state.avail_in = given;
  state.next_out = reinterpret_cast<decltype(state.next_out)>(out.data());
  state.avail_out = room;
  const auto result = step();
  in.remove_prefix(given - state.avail_in);
  out = out.subspan(room - state.avail_out);
  return result;
}

class ZlibDecoder final : public Decoder {
 public:
  explicit ZlibDecoder(bool gzip) {
    if (inflateInit2(&state_, MAX_WBITS + (gzip ? 16 : 0)) != Z_OK) throw std::bad_alloc();
  }
  ~ZlibDecoder() override { inflateEnd(&state_); }

  Status decode(std::string_view& in, std::span<char>& out) override {
    const int result = run(state_, in, out, [&] { return inflate(&state_, Z_NO_FLUSH); });
    if (result == Z_STREAM_END) return Status::End;
    return result == Z_OK || result == Z_BUF_ERROR ? Status::More : Status::Damaged;
  }

 private:
  z_stream state_{};
};

/// xz, lzip and lzma: three wrappings of one method.
class LzmaDecoder final : public Decoder {
 public:
  LzmaDecoder(Codec codec, const DecoderOptions& options) {
    if (start(codec, options) != LZMA_OK) throw std::bad_alloc();
  }
  ~LzmaDecoder() override { lzma_end(&state_); }

  Status decode(std::string_view& in, std::span<char>& out) override {
    // Only when told that the input has ended does it wait for what its threads still hold.
    const lzma_action action = in.empty() ? LZMA_FINISH : LZMA_RUN;
    switch (run(state_, in, out, [&] { return lzma_code(&state_, action); })) {
      case LZMA_OK:
      case LZMA_BUF_ERROR: return Status::More;
      case LZMA_STREAM_END: return Status::End;
      case LZMA_MEMLIMIT_ERROR: return Status::WindowTooLarge;
      case LZMA_MEM_ERROR: throw std::bad_alloc();
      default: return Status::Damaged;
    }
  }

 private:
  lzma_ret start(Codec codec, const DecoderOptions& options) {
    if (codec == Codec::Lzip) return lzma_lzip_decoder(&state_, options.window, 0);
    if (codec == Codec::Lzma) return lzma_alone_decoder(&state_, options.window);
    if (options.threads <= 1) return lzma_stream_decoder(&state_, options.window, 0);
    lzma_mt settings{};
    settings.threads = static_cast<uint32_t>(options.threads);
    settings.memlimit_threading = kMostInflatedAhead;
    settings.memlimit_stop = options.window;
    return lzma_stream_decoder_mt(&state_, &settings);
  }

  lzma_stream state_{};
};

class Lz4Decoder final : public Decoder {
 public:
  Lz4Decoder() {
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context_, LZ4F_VERSION)) != 0) throw std::bad_alloc();
  }
  ~Lz4Decoder() override { LZ4F_freeDecompressionContext(context_); }

  Status decode(std::string_view& in, std::span<char>& out) override {
    size_t taken = in.size();
    size_t given = out.size();
    const size_t result = LZ4F_decompress(context_, out.data(), &given, in.data(), &taken, nullptr);
    if (LZ4F_isError(result) != 0) return Status::Damaged;
    in.remove_prefix(taken);
    out = out.subspan(given);
    return result == 0 ? Status::End : Status::More;
  }

 private:
  LZ4F_dctx* context_ = nullptr;
};

class Bzip2Decoder final : public Decoder {
 public:
  Bzip2Decoder() {
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&state_); }

  Status decode(std::string_view& in, std::span<char>& out) override {
    const int result = run(state_, in, out, [&] { return BZ2_bzDecompress(&state_); });
    if (result == BZ_STREAM_END) return Status::End;
    return result == BZ_OK ? Status::More : Status::Damaged;
  }

 private:
  bz_stream state_{};
};

class ZstdDecoder final : public Decoder {
 public:
  explicit ZstdDecoder(uint64_t window) : context_(std::move(spare())) {
    if (!context_) context_.reset(ZSTD_createDCtx());
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
    const int largest = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
    const int window_log = static_cast<int>(std::bit_width(window)) - 1;
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, std::min(window_log, largest));
  }
  ~ZstdDecoder() override {
    if (ZSTD_sizeof_DCtx(context_.get()) < DecoderOptions().window) spare() = std::move(context_);
  }

  Status decode(std::string_view& in, std::span<char>& out) override {
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    const size_t result = ZSTD_decompressStream(context_.get(), &output, &input);
    in.remove_prefix(input.pos);
    out = out.subspan(output.pos);
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge) return Status::WindowTooLarge;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_isError(result) != 0) return Status::Damaged;
    return result == 0 ? Status::End : Status::More;
  }

 private:
  struct Free {
    void operator()(ZSTD_DCtx* context) const { ZSTD_freeDCtx(context); }
  };
  using Context = std::unique_ptr<ZSTD_DCtx, Free>;

  // Setting up a context costs more than reading a bundle's header with it.
  static Context& spare() {
    thread_local Context context;
    return context;
  }

  Context context_;
};

}  // namespace

std::string_view to_string(Codec codec) {
  constexpr std::array kNames{"zlib", "gzip", "zstd", "xz", "bzip2", "lz4", "lzip", "lzma"};
  return kNames.at(static_cast<size_t>(codec));
}

std::optional<Codec> codec_of(std::string_view head) {
  if (head.starts_with("\x1f\x8b\x08")) return Codec::Gzip;
  if (head.starts_with("\xfd\x37zXZ\0"sv)) return Codec::Xz;
  if (head.starts_with("BZh") && head.size() >= 10 && head.substr(4, 6) == "1AY&SY") return Codec::Bzip2;
  // Parallel zstd begins with a frame to skip.
  if (head.starts_with("\x28\xb5\x2f\xfd") || head.starts_with("\x50\x2a\x4d\x18")) return Codec::Zstd;
  if (head.starts_with("\x04\x22\x4d\x18")) return Codec::Lz4;
  if (head.starts_with("LZIP\x01")) return Codec::Lzip;
  if (may_be_lzma(head) && number_at<uint64_t>(head, 5) == UINT64_MAX) return Codec::Lzma;
  return std::nullopt;
}

bool may_be_lzma(std::string_view head) {
  // The usual settings, the size of the dictionary, the size of the content, and a first byte that is always zero.
  if (head.size() < 14 || head[0] != '\x5d' || head[13] != '\0') return false;
  const auto dictionary = number_at<uint32_t>(head, 1);
  return dictionary >= 4096 && (std::has_single_bit(dictionary) || std::has_single_bit(dictionary / 3));
}

std::unique_ptr<Decoder> make_decoder(Codec codec, const DecoderOptions& options) {
  if (codec == Codec::Zstd) return std::make_unique<ZstdDecoder>(options.window);
  if (codec == Codec::Xz || codec == Codec::Lzip || codec == Codec::Lzma) {
    return std::make_unique<LzmaDecoder>(codec, options);
  }
  if (codec == Codec::Lz4) return std::make_unique<Lz4Decoder>();
  if (codec == Codec::Bzip2) return std::make_unique<Bzip2Decoder>();
  return std::make_unique<ZlibDecoder>(codec == Codec::Gzip);
}

}  // namespace gfxcheck
