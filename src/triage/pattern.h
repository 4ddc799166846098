// RE2, in terms of string_view. Triage's patterns are in lower case, and are matched against lower-cased lines.
#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace gfxcheck::triage {

/// Compiled on first use, so that other commands don't pay for it.
class Pattern {
 public:
  /// The whole match, then its first groups.
  using Match = std::array<std::string_view, 4>;

  constexpr Pattern(const char* source) : source_(source) {}  // NOLINT(google-explicit-constructor): for tables

  const char* source() const { return source_; }
  bool in(std::string_view text) const;
  std::optional<Match> find(std::string_view text, size_t from = 0) const;
  std::vector<Match> find_all(std::string_view text) const;

 private:
  const re2::RE2& compiled() const;

  const char* source_;
  mutable std::once_flag once_;
  mutable const re2::RE2* compiled_ = nullptr;
};

/// Tells in one pass over a text which of many patterns it holds.
class PatternSet {
 public:
  explicit PatternSet(const std::vector<const char*>& sources);
  PatternSet(const PatternSet&) = delete;
  PatternSet& operator=(const PatternSet&) = delete;
  ~PatternSet();

  /// Positions in `sources`, in order.
  std::vector<int> matching(std::string_view text) const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

inline size_t offset_in(std::string_view text, std::string_view part) {
  return static_cast<size_t>(part.data() - text.data());
}

}  // namespace gfxcheck::triage
