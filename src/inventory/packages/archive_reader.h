#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "inventory/packages/archive_entry.h"
#include "inventory/packages/package_format.h"
#include "io/stream.h"

struct archive;

namespace gfxcheck {

/// libarchive, reading only. As a Stream it gives the current member's content. Throws InputError.
class ArchiveReader final : public Stream {
 public:
  /// ZIP, 7z, ISO or tar. A member that isn't read costs little, and those of a tar come with their `content`.
  ArchiveReader(Bytes file, PackageFormat format);
  /// tar, cpio, deb or rpm.
  ArchiveReader(Stream& source, PackageFormat format);

  std::optional<ArchiveEntry> next_entry();
  /// How many entries it has given.
  uint64_t count() const { return count_; }
  std::string_view next() override;

 private:
  explicit ArchiveReader(PackageFormat format);
  void open();
  std::string_view read_source();
  void check_end_of_tar();
  [[noreturn]] void fail();

  std::unique_ptr<archive, int (*)(archive*)> archive_;
  PackageFormat format_;
  /// Null if `file_` is read instead.
  Stream* source_ = nullptr;
  Bytes file_;
  uint64_t read_size_ = 0;
  Buffer buffer_;
  /// What libarchive was given last, and where that ends.
  std::string_view piece_;
  uint64_t position_ = 0;
  /// Thrown by the source inside a callback, and carried past libarchive's C frames.
  std::exception_ptr source_error_;

  uint64_t count_ = 0;
  std::string member_name_;
  uint64_t member_position_ = 0;
  /// A block that follows a hole in a sparse member.
  std::string_view pending_;
  uint64_t pending_offset_ = 0;
  bool member_ended_ = true;
};

}  // namespace gfxcheck
