#include "support/printable.h"

#include <fmt/core.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace gfxcheck {
namespace {

bool acts_on_display(llvm::UTF32 c) {
  const bool control = c >= 0x80 && c <= 0x9f;
  const bool reorders_or_breaks =
      c == 0x200e || c == 0x200f || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return control || reorders_or_breaks || c == 0xfffe || c == 0xffff;
}

// A CI runner obeys what it reads in a job's output. GitHub's takes a line that begins with `::` after any blanks, and
// `##[` anywhere in a line; Azure's takes `##vso[`. Any text may come to stand at the start of a line.
std::string without_runner_commands(std::string text) {
  // A runner may take characters beyond ASCII for blanks or pass over them, so they separate nothing here.
  const auto counts = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  const auto first = std::ranges::find_if(text, [&](char c) { return c != ' ' && counts(c); });
  if (first == text.end() || (*first != ':' && text.find('#') == std::string::npos)) return text;
  std::string result;
  std::string seen;
  for (const char c : text) {
    const bool opens_command =
        (c == ':' && seen == ":") || (c == '[' && (seen.ends_with("##") || seen.ends_with("##vso")));
    result += opens_command ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
    if (counts(c) && (c != ' ' || !seen.empty())) seen += c;
  }
  return result;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  const auto* at = reinterpret_cast<const llvm::UTF8*>(text.data());
  const auto* const end = at + text.size();
  while (at < end) {
    const auto* const odd = std::find_if(at, end, [](llvm::UTF8 byte) { return byte < 0x20 || byte >= 0x7f; });
    if (odd != at) {
      result.append(reinterpret_cast<const char*>(at), odd - at);
      at = odd;
      continue;
    }
    const llvm::UTF8* next = at;
    llvm::UTF32 code_point = 0;
    if (*at < 0x80 ||
        llvm::convertUTF8Sequence(&next, end, &code_point, llvm::strictConversion) != llvm::conversionOK) {
      result += fmt::format("\\x{:02x}", *at++);
      continue;
    }
    result += acts_on_display(code_point) ? fmt::format("\\u{:04x}", code_point) : std::string(at, next);
    at = next;
  }
  return without_runner_commands(std::move(result));
}

}  // namespace gfxcheck
