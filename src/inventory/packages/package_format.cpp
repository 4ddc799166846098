#include "inventory/packages/package_format.h"

#include <algorithm>

#include "container/formats.h"
#include "inventory/packages/unopened_formats.h"
#include "io/elf_file.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kZipMember = "PK\x03\x04";
constexpr std::string_view kZipEnd = "PK\x05\x06";

bool has_at(std::string_view head, size_t offset, std::string_view magic) {
  return head.size() >= offset && head.substr(offset).starts_with(magic);
}

// The oldest tar format has no magic number, only a checksum of its header, in which that field counts as blanks.
bool is_tar(std::string_view head) {
  if (has_at(head, 257, "ustar")) return true;
  const auto stated = head.size() < 512 ? std::nullopt : parse_unsigned(trim(head.substr(148, 6)), 8);
  if (!stated) return false;
  uint64_t sum = 0;
  for (size_t at = 0; at < 512; ++at) sum += at >= 148 && at < 156 ? ' ' : static_cast<unsigned char>(head[at]);
  return stated == sum;
}

bool is_text_cpio(std::string_view head) {
  constexpr size_t kShortestHeader = 76;
  const bool has_magic = head.starts_with("070701") || head.starts_with("070702") || head.starts_with("070707");
  const size_t digits = head.find_first_not_of("0123456789abcdefABCDEF");
  // The name that follows the header ends in a zero byte, which a file of digits lacks.
  return has_magic && digits >= kShortestHeader && head.find('\0') != std::string_view::npos;
}

// Two bytes of magic are too few, so the first name must also have the length that the header gives.
bool is_binary_cpio(std::string_view head) {
  constexpr size_t kHeaderSize = 26;
  if (!head.starts_with("\xc7\x71") || head.size() <= kHeaderSize) return false;
  const size_t name_size = number_at<uint16_t>(head, 20);
  return name_size > 1 && head.find('\0', kHeaderSize) == kHeaderSize + name_size - 1;
}

/// Its magic number is four letters, so the version must follow too.
bool is_squashfs(std::string_view head) {
  return head.starts_with("hsqs") && head.size() >= 30 && number_at<uint16_t>(head, 28) <= 4;
}

/// Linkers write the section headers last.
std::optional<uint64_t> end_of_elf(std::string_view head) {
  if (head.size() < sizeof(elf::Elf64_Ehdr) || !is_elf64(head)) return {};
  const auto header = number_at<elf::Elf64_Ehdr>(head, 0);
  return header.e_shoff + uint64_t{header.e_shentsize} * header.e_shnum;
}

struct ZipPlace {
  /// What the offsets in its directory count from: the start of the file if the writer knew of the prefix.
  uint64_t origin = 0;
  uint64_t first_member = 0;
};

/// A ZIP file is known by its end, where a record gives the size and the offset of the directory just before it.
std::optional<ZipPlace> zip_at_end(const Bytes& file) {
  constexpr size_t kEndSize = 22;
  constexpr size_t kEnd64Size = 56 + 20;
  constexpr size_t kDirectoryEntrySize = 46;
  const uint64_t tail_start = file.size() - std::min<uint64_t>(file.size(), 2048);
  const std::string tail = file.peek(tail_start, file.size() - tail_start);
  size_t end = tail.rfind(kZipEnd);
  if (end == std::string::npos || end + kEndSize > tail.size()) return std::nullopt;
  if (end + kEndSize + number_at<uint16_t>(tail, end + 20) != tail.size()) return std::nullopt;

  uint64_t size = number_at<uint32_t>(tail, end + 12);
  uint64_t offset = number_at<uint32_t>(tail, end + 16);
  if (end >= kEnd64Size && has_at(tail, end - kEnd64Size, "PK\x06\x06")) {
    end -= kEnd64Size;
    size = number_at<uint64_t>(tail, end + 40);
    offset = number_at<uint64_t>(tail, end + 48);
  }
  if (size > tail_start + end) return std::nullopt;
  const uint64_t directory = tail_start + end - size;
  const std::string entry = file.peek(directory, kDirectoryEntrySize);
  if (offset > directory || entry.size() < kDirectoryEntrySize || !entry.starts_with("PK\x01\x02")) return std::nullopt;
  return ZipPlace{directory - offset, directory - offset + number_at<uint32_t>(entry, 42)};
}

std::optional<FoundArchive> zip_behind_prefix(const Bytes& file, std::string_view head) {
  const auto zip = zip_at_end(file);
  if (!zip) return std::nullopt;
  // A program's own headers may count the archive as part of it.
  const bool is_program = head.starts_with(kElfMagic) || head.starts_with("MZ");
  return FoundArchive{PackageFormat::Zip, file.from(zip->origin), is_program ? file : file.first(zip->first_member)};
}

/// A disc image leaves its first 32 KiB free for a boot loader.
bool is_iso_image(const Bytes& file) {
  constexpr uint64_t kDescriptorAt = 32768;
  const std::string descriptor = file.peek(kDescriptorAt, 132);
  if (has_at(descriptor, 1, "BEA01\x01")) throw unopened("a UDF disc image");
  if (!has_at(descriptor, 1, "CD001\x01")) return false;
  const bool states_size = descriptor.size() == 132 && descriptor[0] == 1;
  if (states_size) {
    file.slice(0, uint64_t{number_at<uint32_t>(descriptor, 80)} * number_at<uint16_t>(descriptor, 128), "the disc");
  }
  return true;
}

std::optional<PackageFormat> format_by_magic(std::string_view head, std::string_view name) {
  if (const auto format = streamed_format(head, name)) return format;
  if (head.starts_with(kZipMember) || head.starts_with(kZipEnd)) return PackageFormat::Zip;
  if (head.starts_with("7z\xbc\xaf\x27\x1c")) return PackageFormat::SevenZip;
  if (is_squashfs(head)) return PackageFormat::Squashfs;
  if (has_at(head, 32, {"SIF_MAGIC\0", 10})) return PackageFormat::Sif;
  return std::nullopt;
}

/// A self-extracting script has its archive at the start of a line. Every format has a zero byte among its first few
/// hundred, and a script has none.
std::optional<uint64_t> payload_of_script(const Bytes& file) {
  constexpr size_t kLongestScript = 256U << 10U;
  constexpr size_t kFarthestZero = 1024;
  const std::string text = file.peek(0, kLongestScript);
  const size_t zero = text.find('\0');
  if (zero == std::string::npos) return std::nullopt;
  size_t line = text.rfind('\n', zero);
  for (; line != std::string::npos && zero - line < kFarthestZero; line = text.rfind('\n', line - 1)) {
    if (format_by_magic(std::string_view(text).substr(line + 1), "")) return line + 1;
  }
  return std::nullopt;
}

std::optional<FoundArchive> archive_at(const Bytes& file, uint64_t start) {
  const auto format = format_by_magic(file.peek(start, kUnopenedHeadSize), "");
  return format ? std::optional(FoundArchive{*format, file.from(start), file.first(start)}) : std::nullopt;
}

}  // namespace

std::optional<Codec> compression_of(std::string_view head, std::string_view name) {
  if ((name.ends_with(".lzma") || name.ends_with(".tlz")) && may_be_lzma(head)) return Codec::Lzma;
  return codec_of(head);
}

std::optional<PackageFormat> streamed_format(std::string_view head, std::string_view name) {
  if (is_tar(head)) return PackageFormat::Tar;
  if (head.starts_with("!<arch>\ndebian-binary")) return PackageFormat::Deb;
  if (head.starts_with("\xed\xab\xee\xdb")) return PackageFormat::Rpm;
  if (is_text_cpio(head) || is_binary_cpio(head)) return PackageFormat::Cpio;
  if (compression_of(head, name)) return PackageFormat::Compressed;
  return std::nullopt;
}

std::optional<FoundArchive> find_archive(const Bytes& file, std::string_view name) {
  const std::string head = file.peek(0, kUnopenedHeadSize);
  const auto elf_end = end_of_elf(head);
  if (elf_end == file.size() || is_iree_module(head)) return std::nullopt;
  if (const auto format = format_by_magic(head, name)) return FoundArchive{*format, file};

  // An archive that is stored at the end of the file may itself end in a ZIP file.
  const auto prefix_end = head.starts_with("#!") ? payload_of_script(file) : elf_end;
  auto appended = prefix_end ? archive_at(file, *prefix_end) : std::nullopt;
  if (appended && appended->format != PackageFormat::Zip) return appended;
  if (is_iso_image(file)) return FoundArchive{PackageFormat::Iso, file};
  if (auto zip = zip_behind_prefix(file, head)) return zip;
  // Where its beginning shows, one that has lost its end is reported as cut short.
  if (appended) return appended;
  if (elf_end && *elf_end < file.size() && has_at(head, elf::EI_ABIVERSION, "AI\x02")) {
    throw unopened("an AppImage whose files are not in SquashFS");
  }
  if (const auto kind = elf_end ? std::nullopt : unopened_format(head, name)) throw unopened(*kind);
  return std::nullopt;
}

}  // namespace gfxcheck
