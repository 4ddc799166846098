#include "container/ruined_file.h"

#include <algorithm>
#include <array>

#include "container/bundle.h"
#include "container/formats.h"
#include "io/search.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

bool named_like_a_binary(std::string_view name) {
  const size_t version = name.find(".so.");
  const bool versioned = version != std::string_view::npos && name.size() > version + 4 &&
                         is_digit(name[version + 4]) && !is_letter(name.back());
  return versioned || is_tensile_index_name(name) ||
         ends_with_any(name, {".so", ".dll", ".pyd", ".hsaco", ".co", ".hipfb", ".vmfb", ".kpack", ".aks2"});
}

/// Two blocks of zeros end a tar file, and tools round that up to twenty.
bool is_empty_tar(const Bytes& bytes, std::string_view name) {
  return name.ends_with(".tar") && bytes.size() % 512 == 0 && bytes.size() >= 1024 && bytes.size() <= 10240;
}

/// Servers refuse in HTML, XML or JSON, or in a few plain words. A linker script called libc.so looks like none.
bool is_server_answer(std::string_view head) {
  constexpr std::string_view kOpenings[] = {"<?xml",
                                            "<error",
                                            "<head",
                                            "<body",
                                            "{\"",
                                            "not found",
                                            "access denied",
                                            "entry not found",
                                            "forbidden",
                                            "unauthorized",
                                            "invalid username",
                                            "repository not found"};
  const std::string start = lowercase(trim(head).substr(0, 32));
  const bool status_code = start.size() > 4 && (start[0] == '4' || start[0] == '5') && is_digit(start[1]) &&
                           is_digit(start[2]) && (start[3] == ' ' || start[3] == ':');
  const bool indented_json = start.starts_with('{') && trim(std::string_view(start).substr(1)).starts_with('"');
  const bool is_text = !contains(head, std::string_view("\0", 1));
  return is_text &&
         (is_web_page(head) || status_code || indented_json ||
          std::ranges::any_of(kOpenings, [&](std::string_view opening) { return start.starts_with(opening); }));
}

void reject_failed_download(const Bytes& bytes, std::string_view head, std::string_view name) {
  const auto ruined = [](const char* message) { return InputError(Problem::Kind::Corrupt, message); };
  if (head.starts_with("version https://git-lfs.github.com/spec/")) {
    throw ruined("it is a Git LFS pointer, not the file itself; run git lfs pull");
  }
  const bool may_be_package = named_like_a_package(name) || ends_with_any(name, {".tar", ".snap", ".AppImage"});
  if (!named_like_a_binary(name) && !may_be_package) return;
  if (head.empty()) throw ruined("it is empty");
  // A Tensile index in YAML may be written as JSON.
  if (is_server_answer(head) && !name.ends_with(".yaml")) {
    throw ruined("it holds a web page or a server's error message, as a failed download leaves");
  }
  if (head.find_first_not_of('\0') != std::string_view::npos || is_empty_tar(bytes, name)) return;
  throw ruined(skip_zeros(bytes, 0) == bytes.size()
                   ? "it holds only zeros, as an interrupted download or copy leaves"
                   : "it begins with zeros, as an interrupted download or copy leaves");
}

/// Whether all but the magic number is as a bundle has it.
bool is_bundle_but_for_magic(std::string_view head) {
  const auto mended = [&](std::string_view magic) {
    return std::string(magic).append(head.substr(std::min(magic.size(), head.size()), 64));
  };
  const std::string plain = mended(kBundleMagic);
  if (is_plausible_bundle(plain) && contains(head, "-amd-amdhsa")) return true;
  const std::string compressed = mended(kCompressedBundleMagic);
  // zlib's one byte of header is too little to tell by alone.
  const auto right_bytes = std::ranges::count_if(
      std::array{0, 1, 2, 3}, [&](size_t at) { return at < head.size() && head[at] == compressed[at]; });
  return is_plausible_bundle(compressed) && (right_bytes >= 2 || contains(compressed, "\x28\xb5\x2f\xfd"));
}

}  // namespace

bool named_like_a_package(std::string_view name) {
  return ends_with_any(name, {".whl", ".deb", ".rpm", ".conda", ".zip", ".7z", ".tgz", ".tar.gz", ".tar.xz", ".tar.zst",
                              ".tar.bz2", ".tar.lz", ".tar.lz4", ".tar.br", ".sif", ".sqsh", ".squashfs"});
}

bool is_web_page(std::string_view head) {
  if (head.starts_with("\xef\xbb\xbf")) head.remove_prefix(3);
  const std::string start = lowercase(trim(head).substr(0, 14));
  return start.starts_with("<!doctype html") || start.starts_with("<html");
}

void reject_ruined_file(const Bytes& bytes, std::string_view head, std::string_view name) {
  reject_failed_download(bytes, head, name);
  if (head.size() > 4 && kBundleMagic.starts_with(head)) {
    throw bytes.corrupt(head.size(), "cut short inside a bundle's header");
  }
  if (!head.empty() && std::string_view("\177ELF\2").starts_with(head)) {
    throw bytes.corrupt(head.size(), "cut short inside the ELF header");
  }
  if (is_bundle_but_for_magic(head)) throw bytes.corrupt(0, "it is a bundle whose magic number is damaged");
  constexpr size_t kAfterByteOrder = 6;
  if (head.size() >= kElfHeaderSize &&
      is_plausible_code_object(std::string("\177ELF\2\1").append(head.substr(kAfterByteOrder, kElfHeaderSize)))) {
    throw bytes.corrupt(0, "it is a code object whose magic number is damaged");
  }
}

}  // namespace gfxcheck
