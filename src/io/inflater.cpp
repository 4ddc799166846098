#include "io/inflater.h"

#include <fmt/core.h>

namespace gfxcheck {

Inflater::Inflater(Stream& compressed, Codec codec, Frames frames, std::optional<uint64_t> file_offset,
                   const DecoderOptions& options)
    : compressed_(compressed),
      codec_(codec),
      frames_(frames),
      file_offset_(file_offset),
      options_(options),
      decoder_(make_decoder(codec, options)) {}

bool Inflater::refill() {
  if (!in_.empty()) return true;
  if (source_problem_) return false;
  try {
    in_ = compressed_.next();
  } catch (const InputError& error) {
    source_problem_ = error.problem();
  }
  taken_ += in_.size();
  return !in_.empty();
}

bool Inflater::start_next_frame() {
  while (refill()) {
    in_.remove_prefix(std::min(in_.find_first_not_of('\0'), in_.size()));
    if (!in_.empty()) return true;
  }
  if (source_problem_) throw InputError(*source_problem_);
  return false;
}

InputError Inflater::failure(std::string_view what) const {
  return {Problem::Kind::Corrupt, fmt::format("the {} data is {}", to_string(codec_), what),
          file_offset_ ? std::optional(*file_offset_ + consumed()) : std::nullopt};
}

size_t Inflater::read(std::span<char> out) {
  const size_t wanted = out.size();
  while (decoder_ && !out.empty()) {
    const bool has_input = refill();
    const size_t room = out.size();
    const Decoder::Status status = decoder_->decode(in_, out);
    if (status == Decoder::Status::Damaged) throw failure("damaged");
    if (status == Decoder::Status::WindowTooLarge) {
      throw InputError(Problem::Kind::Unsupported,
                       fmt::format("the {} data needs too much memory to inflate", to_string(codec_)));
    }
    if (status == Decoder::Status::End) {
      decoder_.reset();
      if (frames_ == Frames::All && start_next_frame()) decoder_ = make_decoder(codec_, options_);
    } else if (!has_input && out.size() == room) {
      throw source_problem_ ? InputError(*source_problem_) : failure("cut short");
    }
  }
  return wanted - out.size();
}

std::string_view Inflater::next() {
  constexpr size_t kPiece = 256 * 1024;
  if (!piece_) piece_.reset(new char[kPiece]);
  return {piece_.get(), read({piece_.get(), kPiece})};
}

}  // namespace gfxcheck
