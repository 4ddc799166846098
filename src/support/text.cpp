#include "support/text.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace gfxcheck {

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return text.ends_with(ending); });
}

std::string lowercase(std::string_view text) { return llvm::StringRef(text).lower(); }

std::string_view trim(std::string_view text) { return llvm::StringRef(text).trim(); }

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const size_t end = separators.size() == 1 ? text.find(separators[0]) : text.find_first_of(separators);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string> split_list(std::string_view text, std::string_view separators) {
  std::vector<std::string> items;
  for (const std::string_view piece : split(text, separators)) {
    if (!trim(piece).empty()) items.emplace_back(trim(piece));
  }
  return items;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string join(const std::vector<std::string>& items, std::string_view separator) {
  std::string result;
  for (const std::string& item : items) {
    if (&item != items.data()) result += separator;
    result += item;
  }
  return result;
}

std::string join_some(const std::vector<std::string>& items, size_t most, size_t total) {
  total = std::max(total, items.size());
  const size_t shown = std::min(most, items.size());
  const std::string head = join({items.begin(), items.begin() + static_cast<std::ptrdiff_t>(shown)});
  return shown == total ? head : fmt::format("{} and {} more", head, total - shown);
}

std::optional<uint64_t> parse_unsigned(std::string_view text, int base) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::string counted(uint64_t count, std::string_view noun, std::string_view plural) {
  std::string digits = std::to_string(count);
  for (size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", digits, noun) : fmt::format("{} {}", digits, plural);
}

std::string human_size(uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double size = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; size >= 1024; ++unit) size /= 1024;
  return fmt::format("{:.1f} {}", size, kUnits.at(unit));
}

std::optional<std::string> closest_match(std::string_view typed, const std::vector<std::string>& candidates) {
  const unsigned allowed = std::clamp<unsigned>(typed.size() / 3, 1, 3);
  std::optional<std::string> best;
  unsigned best_distance = allowed + 1;
  for (const std::string& candidate : candidates) {
    unsigned distance = llvm::StringRef(typed).edit_distance_insensitive(candidate, true, allowed + 1);
    // Two letters swapped are one slip.
    if (distance == 2 && std::ranges::is_permutation(typed, candidate)) distance = 1;
    if (distance >= best_distance) continue;
    best_distance = distance;
    best = candidate;
  }
  return best;
}

}  // namespace gfxcheck
