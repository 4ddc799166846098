#include "io/msgpack.h"

#include <fmt/core.h>

namespace gfxcheck {

uint64_t MsgPack::big_endian(unsigned size) {
  uint64_t value = 0;
  for (const char byte : take(size)) value = value << 8U | static_cast<unsigned char>(byte);
  return value;
}

MsgPack::Token MsgPack::sized_token(unsigned first) {
  // Each type has a run of first bytes, along which a size doubles.
  const auto size_from = [first](unsigned start) { return 1U << (first - start); };
  const auto other = [&](uint64_t size) { return Token{Type::Other, 0, take(size)}; };
  if (first == 0xc0 || first >= 0xe0) return {};  // nil, and small negative numbers
  if (first == 0xc1) fail();
  if (first <= 0xc3) return {Type::Boolean, first - 0xc2};
  if (first <= 0xc6) return other(big_endian(size_from(0xc4)));      // binary
  if (first <= 0xc9) return other(big_endian(size_from(0xc7)) + 1);  // extension
  if (first <= 0xcb) return other(uint64_t{4} * size_from(0xca));    // float
  if (first <= 0xcf) return {Type::Number, big_endian(size_from(0xcc))};
  if (first <= 0xd3) {
    const uint64_t bits = big_endian(size_from(0xd0));
    const bool negative = bits >> (8 * size_from(0xd0) - 1) != 0;
    return negative ? Token{} : Token{Type::Number, bits};
  }
  if (first <= 0xd8) return other(size_from(0xd4) + 1);  // extension of a fixed size
  if (first <= 0xdb) return {Type::String, 0, take(big_endian(size_from(0xd9)))};
  if (first <= 0xdd) return {Type::Array, big_endian(2 * size_from(0xdc))};
  return {Type::Map, big_endian(2 * size_from(0xde))};
}

void MsgPack::fail() const {
  throw InputError(Problem::Kind::Corrupt, fmt::format("{} is cut short or damaged", what_), file_offset_);
}

}  // namespace gfxcheck
