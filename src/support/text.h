// Small string helpers. Letter case is ASCII only, whatever the locale.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gfxcheck {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }
constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> endings);

std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);

/// Cuts at each of `separators`, and keeps empty pieces.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
/// The trimmed, non-empty pieces of a list as people type it.
std::vector<std::string> split_list(std::string_view text, std::string_view separators);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

std::string join(const std::vector<std::string>& items, std::string_view separator = ", ");
/// "a, b, c and 9 more". `total` counts items that the caller didn't keep.
std::string join_some(const std::vector<std::string>& items, size_t most, size_t total = 0);

/// The whole of `text` as a number, or nothing.
std::optional<uint64_t> parse_unsigned(std::string_view text, int base = 10);

/// "1 kernel", "53,095 kernels".
std::string counted(uint64_t count, std::string_view noun, std::string_view plural = {});
/// "812 B", "1.3 GiB".
std::string human_size(uint64_t bytes);

/// The candidate that `typed` is most likely a slip for, if one is close enough.
std::optional<std::string> closest_match(std::string_view typed, const std::vector<std::string>& candidates);

}  // namespace gfxcheck
