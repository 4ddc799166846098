#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace gfxcheck {

/// Why part of an input could not be read.
struct Problem {
  enum class Kind {
    Corrupt,
    Unreadable,
    Limit,
    /// It may well be sound, but is of a kind that we don't read.
    Unsupported,
    /// A later version of a format that we read.
    TooNew,
  };

  Kind kind = Kind::Corrupt;
  std::string message;
  std::optional<uint64_t> offset;
};

/// Thrown by readers, and caught around the smallest part that the rest of the input can do without.
class InputError : public std::runtime_error {
 public:
  InputError(Problem::Kind kind, const std::string& message, std::optional<uint64_t> offset = std::nullopt)
      : std::runtime_error(message), kind_(kind), offset_(offset) {}
  explicit InputError(const Problem& problem) : InputError(problem.kind, problem.message, problem.offset) {}

  Problem::Kind kind() const { return kind_; }
  Problem problem() const { return {kind_, what(), offset_}; }

 private:
  Problem::Kind kind_;
  std::optional<uint64_t> offset_;
};

/// "cannot open it: Permission denied", from errno.
InputError system_error(const std::string& action);

}  // namespace gfxcheck
