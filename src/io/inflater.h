#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "io/codec.h"
#include "io/stream.h"

namespace gfxcheck {

/// Decompresses a stream. Throws InputError if the data is damaged or ends early.
class Inflater final : public Stream {
 public:
  enum class Frames {
    One,
    /// As the command-line tools do: frames that follow each other are one content, and zeros between them padding.
    All,
  };

  /// `file_offset` is where the compressed data starts, for errors.
  Inflater(Stream& compressed, Codec codec, Frames frames, std::optional<uint64_t> file_offset = std::nullopt,
           const DecoderOptions& options = {});

  /// Fills `out`, but for the end of the data. Returns how much it gave.
  size_t read(std::span<char> out);
  std::string_view next() override;

  /// Compressed bytes used so far.
  uint64_t consumed() const { return taken_ - in_.size(); }

 private:
  bool refill();
  bool start_next_frame();
  InputError failure(std::string_view what) const;

  Stream& compressed_;
  Codec codec_;
  Frames frames_;
  std::optional<uint64_t> file_offset_;
  DecoderOptions options_;
  std::unique_ptr<Decoder> decoder_;
  std::string_view in_;
  uint64_t taken_ = 0;
  /// Held back until all that came before it is given, which a decoder with threads may still be working on.
  std::optional<Problem> source_problem_;
  std::unique_ptr<char[]> piece_;
};

}  // namespace gfxcheck
