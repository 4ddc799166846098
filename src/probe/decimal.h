#pragma once

/// The number that `text` starts with, or 0. For the helpers, since strtol has a new symbol from glibc 2.38.
static inline int decimal(const char* text) {
  unsigned value = 0;
  for (; *text >= '0' && *text <= '9'; ++text) value = value * 10 + (unsigned)(*text - '0');
  return (int)value;
}
