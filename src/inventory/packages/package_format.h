// Tells archives and compressed files by their content. One that went unrecognised would be searched as plain data,
// which finds nothing in compressed members and takes the others for alternatives: either way it could pass wrongly.
#pragma once

#include <optional>
#include <string_view>

#include "io/bytes.h"
#include "io/codec.h"

namespace gfxcheck {

enum class PackageFormat { Tar, Cpio, Deb, Rpm, Compressed, Zip, SevenZip, Iso, Squashfs, Sif };

/// The formats that show in the first bytes and are read from front to back, and so can be read from a stream.
std::optional<PackageFormat> streamed_format(std::string_view head, std::string_view name);

/// The name counts only for LZMA, which has no magic number.
std::optional<Codec> compression_of(std::string_view head, std::string_view name);

struct FoundArchive {
  PackageFormat format = PackageFormat::Tar;
  Bytes bytes;
  /// The program or other data that comes before the archive; usually empty.
  Bytes prefix;
};

/// Any format. Throws InputError for an archive of a kind that we don't open.
std::optional<FoundArchive> find_archive(const Bytes& file, std::string_view name);

}  // namespace gfxcheck
