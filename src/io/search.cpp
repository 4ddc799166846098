#include "io/search.h"

#include <algorithm>
#include <cstring>

#include "support/ranges.h"

namespace gfxcheck {
namespace {

constexpr size_t kWindow = 128 * 1024;
constexpr size_t kOverlap = 64;

// The compilers' portable vector type: SSE2 on x86-64, NEON on Arm.
using Lanes = signed char __attribute__((vector_size(16)));

Lanes load_lanes(const char* at) {
  Lanes lanes;
  std::memcpy(&lanes, at, sizeof lanes);
  return lanes;
}

bool any_lane(Lanes lanes) {
  std::array<uint64_t, 2> halves{};
  std::memcpy(halves.data(), &lanes, sizeof lanes);
  return (halves[0] | halves[1]) != 0;
}

}  // namespace

std::optional<MagicSearch::Hit> MagicSearch::find_in_window(size_t from, size_t end) const {
  const std::string_view text = window_.text();
  const auto lanes_of = [&](size_t magic, size_t byte) {
    return Lanes{} + static_cast<signed char>(magics_[magic][byte]);
  };
  const Lanes first[] = {lanes_of(0, 0), lanes_of(1, 0), lanes_of(2, 0), lanes_of(3, 0)};
  const Lanes fourth[] = {lanes_of(0, 3), lanes_of(1, 3), lanes_of(2, 3), lanes_of(3, 3)};

  for (size_t block = from; block < end; block += sizeof(Lanes)) {
    if (block + sizeof(Lanes) + 3 <= text.size()) {
      const Lanes a = load_lanes(text.data() + block);
      const Lanes b = load_lanes(text.data() + block + 3);
      if (!any_lane(((a == first[0]) & (b == fourth[0])) | ((a == first[1]) & (b == fourth[1])) |
                    ((a == first[2]) & (b == fourth[2])) | ((a == first[3]) & (b == fourth[3])))) {
        continue;
      }
    }
    for (size_t at = block; at < std::min(block + sizeof(Lanes), end); ++at) {
      for (const std::string_view magic : magics_) {
        if (text[at] == magic[0] && text.substr(at).starts_with(magic)) {
          return Hit{window_start_ + at, magic, text.substr(at)};
        }
      }
    }
  }
  return std::nullopt;
}

std::optional<MagicSearch::Hit> MagicSearch::find(uint64_t from) {
  while (from < bytes_.size()) {
    if (from < window_start_ || from >= window_start_ + std::min(window_.size(), kWindow)) {
      from = window_start_ = bytes_.next_data(from);
      window_ = bytes_.from(from).first(kWindow + kOverlap).load();
    }
    const size_t end = std::min(window_.size(), kWindow);
    if (auto hit = find_in_window(from - window_start_, end)) return hit;
    from = window_start_ + end;
  }
  return std::nullopt;
}

std::vector<std::string_view> texts_in(const Bytes& bytes, std::vector<std::string_view> texts) {
  std::vector<std::string_view> found;
  while (!texts.empty()) {
    MagicSearch::Magics magics;
    for (size_t index = 0; index < magics.size(); ++index) magics[index] = texts[std::min(index, texts.size() - 1)];
    const auto hit = MagicSearch(bytes, magics).find(0);
    if (hit) found.push_back(hit->magic);
    std::erase_if(texts, [&](std::string_view text) { return hit ? text == hit->magic : has(magics, text); });
  }
  return found;
}

uint64_t skip_zeros(const Bytes& bytes, uint64_t from) {
  for (uint64_t step = 4096 + 64; from < bytes.size(); step = kWindow) {
    const Buffer piece = bytes.from(from).first(step).load();
    size_t at = 0;
    while (at + sizeof(Lanes) <= piece.size() && !any_lane(load_lanes(piece.text().data() + at))) at += sizeof(Lanes);
    at = piece.text().find_first_not_of('\0', at);
    if (at != std::string_view::npos) return from + at;
    from = bytes.next_data(from + piece.size());
  }
  return bytes.size();
}

}  // namespace gfxcheck
