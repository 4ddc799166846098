#include "inventory/packages/unopened_formats.h"

#include <fmt/core.h>

#include "container/ruined_file.h"
#include "io/bytes.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view what;
  std::string_view magic;
  size_t offset = 0;
};

// Each is long enough that weights and other arbitrary data don't match by chance.
constexpr Signature kSignatures[] = {
    {"a RAR archive", "Rar!\x1a\x07"},
    {"a Windows cabinet", "MSCF\0\0\0\0"sv},
    {"a Windows image (WIM)", "MSWIM\0\0\0"sv},
    {"a xar archive", "xar!\0\x1c"sv},
    {"a Nix archive", "\x0d\0\0\0\0\0\0\0nix-archive-1"sv},
    {"an LHA archive", "-lh5-", 2},
    {"a ZPAQ archive", "7kSt\xa0\x31\x83\xd3"},
    {"one part of a split ZIP archive", "PK\x07\x08PK\x03\x04"},
    {"compressed with lzop", "\x89LZO\0\r\n\x1a\n"sv},
    {"compressed with lrzip", "LRZI\0"sv},
    {"compressed with Snappy", "\xff\x06\0\0sNaPpY"sv},
    {"compressed in lz4's legacy format", "\x02\x21\x4c\x18"},
    {"a big-endian SquashFS image", "sqsh\0"sv},
    {"an EROFS image", "\xe2\xe1\xf5\xe0", 1024},
    {"a cramfs image", "Compressed ROMFS", 16},
    {"a DwarFS image", "DWARFS\x02"},
    {"an XFS image", "XFSB\0\0"sv},
    {"a disk image with a partition table", "EFI PART", 512},
    {"a QEMU disk image", "QFI\xfb\0\0\0"sv},
    {"a VMware disk image", "KDMV"},
    {"a Hyper-V disk image", "vhdxfile"},
    {"an encrypted disk image (LUKS)", "LUKS\xba\xbe"},
};

/// Its magic number has two bytes only, so its block size and revision must be possible too.
bool is_ext_image(std::string_view head) {
  constexpr size_t kSuperblock = 1024;
  return head.size() >= kSuperblock + 80 && number_at<uint16_t>(head, kSuperblock + 56) == 0xef53 &&
         number_at<uint32_t>(head, kSuperblock + 24) <= 6 && number_at<uint32_t>(head, kSuperblock + 76) <= 1;
}

/// The third byte is the width of its codes, with the top bit set.
bool is_unix_compress(std::string_view head) {
  const unsigned width = head.size() > 2 ? static_cast<unsigned char>(head[2]) ^ 0x80U : 0;
  return head.starts_with("\x1f\x9d") && width >= 12 && width <= 16;
}

bool is_installer_script(std::string_view head) {
  if (!head.starts_with("#!")) return false;
  // The programs that write these scripts hold the same words, but not at their top.
  const std::string_view top = head.substr(0, 128);
  return contains(top, "\n# This script was generated using Makeself") || contains(top, "\n# Created by constructor");
}

/// Recipes and snapshots of tests have such names too, but are text. Zeros are reported as a failed download.
bool is_named_as_an_archive(std::string_view head, std::string_view name) {
  // macOS keeps the attributes of a.zip in a file called ._a.zip.
  if (name.starts_with("._")) return false;
  const bool is_binary = head.find('\0') != std::string_view::npos;
  return is_binary && head.find_first_not_of('\0') != std::string_view::npos && named_like_a_package(name);
}

}  // namespace

std::optional<std::string_view> unopened_format(std::string_view head, std::string_view name) {
  for (const Signature& row : kSignatures) {
    if (head.size() > row.offset && head.substr(row.offset).starts_with(row.magic)) return row.what;
  }
  if (is_ext_image(head)) return "an ext2, ext3 or ext4 image";
  if (is_unix_compress(head)) return "compressed with compress (.Z)";
  if (is_installer_script(head)) return "a self-extracting installer";
  if (is_named_as_an_archive(head, name)) return "named as an archive, but in a damaged or unknown format";
  return std::nullopt;
}

InputError unopened(std::string_view what_it_is) {
  return {Problem::Kind::Unsupported,
          fmt::format("it is {}, which gfxcheck doesn't open; unpack it and check the folder", what_it_is)};
}

}  // namespace gfxcheck
