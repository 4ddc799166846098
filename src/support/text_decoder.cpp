#include "support/text_decoder.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace gfxcheck {

bool is_utf16(std::string_view start) { return llvm::hasUTF16ByteOrderMark({start.data(), start.size()}); }

std::optional<std::string> decode_text(std::string_view bytes) {
  constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
  if (!is_utf16(bytes)) return std::string(bytes.substr(bytes.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0));
  std::string text;
  if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef(bytes.data(), bytes.size()), text)) return std::nullopt;
  return text;
}

}  // namespace gfxcheck
