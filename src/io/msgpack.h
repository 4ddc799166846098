// MessagePack, the format of code objects' metadata, Tensile's indexes and kpack's tables. A value's first byte gives
// its type, and either its size or how many bytes state that. LLVM's reader is not used: a verdict reads millions of
// values, and with a call for each it would be much slower (docs/architecture.md has the figure).
#pragma once

#include <cstdint>
#include <string_view>

#include "io/input_error.h"

namespace gfxcheck {

/// Walks MessagePack without building a tree or recursing. Each call reads one value whole, and throws InputError if
/// the data is damaged or the value is of another type.
class MsgPack {
 public:
  /// `Number` is a whole number that is not negative.
  enum class Type { Number, Boolean, String, Array, Map, Other };

  /// A scalar, or the opening of an array or map.
  struct Token {
    Type type = Type::Other;
    /// The number, 1 for true, or the size of the array or map.
    uint64_t number = 0;
    std::string_view text;

    /// How many values follow as its content.
    uint64_t children() const {
      if (type == Type::Map) return number * 2;
      return type == Type::Array ? number : 0;
    }
  };

  /// `what` and `file_offset` are for errors: "the metadata note".
  MsgPack(std::string_view data, std::string_view what, uint64_t file_offset)
      : rest_(data), what_(what), file_offset_(file_offset) {}

  [[gnu::always_inline]] Token token() {
    const unsigned first = static_cast<unsigned char>(take(1).front());
    if (first >= 0xc0) return sized_token(first);
    if (first >= 0xa0) return {Type::String, 0, take(first & 0x1fU)};
    if (first >= 0x80) return {first >= 0x90 ? Type::Array : Type::Map, first & 0xfU};
    return {Type::Number, first};
  }

  void skip(uint64_t values = 1) {
    for (; values > 0; --values) values += token().children();
  }

  /// Steps over `value`, the bytes of a whole value, if that is what comes next.
  bool skip_if_next(std::string_view value) {
    const bool is_next = rest_.starts_with(value);
    if (is_next) rest_.remove_prefix(value.size());
    return is_next;
  }

  std::string_view text() { return expect(Type::String).text; }
  uint64_t number() { return expect(Type::Number).number; }
  /// What follows the values read.
  std::string_view rest() const { return rest_; }

  /// `read_item` reads one value each time.
  template <class ReadItem>
  void array(ReadItem read_item) {
    for (uint64_t left = expect(Type::Array).number; left > 0; --left) read_item();
  }

  /// `read_value(key)` reads the value and returns true, or returns false to have it skipped.
  template <class ReadValue>
  void map(ReadValue read_value) {
    for (uint64_t left = expect(Type::Map).number; left > 0; --left) {
      const Token key = token();
      skip(key.children());
      if (key.type != Type::String || !read_value(key.text)) skip();
    }
  }

  [[noreturn]] void fail() const;

 private:
  Token expect(Type type) {
    const Token found = token();
    if (found.type != type) fail();
    return found;
  }

  [[gnu::always_inline]] std::string_view take(uint64_t size) {
    if (size > rest_.size()) fail();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  /// For a first byte from 0xc0 up.
  Token sized_token(unsigned first);
  uint64_t big_endian(unsigned size);

  std::string_view rest_;
  std::string_view what_;
  uint64_t file_offset_;
};

}  // namespace gfxcheck
