#include "inventory/packages/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cstdio>

#include "support/text.h"

namespace gfxcheck {
namespace {

/// libarchive converts names to the locale's encoding, and drops those that the C locale can't spell.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

NodeKind kind_of(archive_entry* entry) {
  switch (archive_entry_filetype(entry)) {
    case AE_IFREG: return NodeKind::File;
    case AE_IFDIR: return NodeKind::Folder;
    case AE_IFLNK: return NodeKind::Link;
    default: return NodeKind::Special;
  }
}

// Named one by one, since "all" would link libxml2.
void support(archive* reader, PackageFormat format) {
  switch (format) {
    case PackageFormat::Zip: archive_read_support_format_zip_seekable(reader); break;
    case PackageFormat::SevenZip: archive_read_support_format_7zip(reader); break;
    case PackageFormat::Iso: archive_read_support_format_iso9660(reader); break;
    case PackageFormat::Tar: archive_read_support_format_tar(reader); break;
    case PackageFormat::Deb: archive_read_support_format_ar(reader); break;
    default: archive_read_support_format_cpio(reader); break;
  }
  if (format != PackageFormat::Rpm) return;
  // Other compression is undone before it gets here, by code that checks gzip's checksum and the end of the stream,
  // which libarchive doesn't.
  for (const auto filter :
       {archive_read_support_filter_rpm, archive_read_support_filter_gzip, archive_read_support_filter_xz,
        archive_read_support_filter_lzma, archive_read_support_filter_zstd, archive_read_support_filter_bzip2}) {
    filter(reader);
  }
}

constexpr uint64_t kTarBlock = 512;
constexpr uint64_t kLargestTarRecord = 4U << 20U;

/// tar ends with two blocks of zeros and then fills up its last record, which has 20 blocks unless -b says otherwise.
bool is_tar_padding(uint64_t length, uint64_t archive_size) {
  if (length <= 22 * kTarBlock) return true;
  // The sizes that people choose: any small one, or a power of two.
  for (uint64_t record = kTarBlock; record <= kLargestTarRecord;
       record += record < 128 * kTarBlock ? kTarBlock : record) {
    if (archive_size % record == 0 && length < record + 2 * kTarBlock) return true;
  }
  return false;
}

}  // namespace

ArchiveReader::ArchiveReader(PackageFormat format) : archive_(archive_read_new(), archive_read_free), format_(format) {
  if (!archive_) throw std::bad_alloc();
  support(archive_.get(), format);
}

ArchiveReader::ArchiveReader(Bytes file, PackageFormat format) : ArchiveReader(format) {
  file_ = std::move(file);
  archive_read_set_seek_callback(archive_.get(), [](archive*, void* data, la_int64_t offset, int whence) -> la_int64_t {
    auto& self = *static_cast<ArchiveReader*>(data);
    const uint64_t base = whence == SEEK_END ? self.file_.size() : self.position_;
    const uint64_t position = static_cast<uint64_t>(offset) + (whence == SEEK_SET ? 0 : base);
    if (position > self.file_.size()) return ARCHIVE_FATAL;
    self.position_ = position;
    self.read_size_ = 0;
    self.piece_ = {};
    return static_cast<la_int64_t>(position);
  });
  open();
}

ArchiveReader::ArchiveReader(Stream& source, PackageFormat format) : ArchiveReader(format) {
  source_ = &source;
  open();
}

void ArchiveReader::open() {
  archive_read_set_callback_data(archive_.get(), this);
  archive_read_set_read_callback(archive_.get(), [](archive*, void* data, const void** buffer) -> la_ssize_t {
    auto& self = *static_cast<ArchiveReader*>(data);
    try {
      const std::string_view piece = self.read_source();
      *buffer = piece.data();
      return static_cast<la_ssize_t>(piece.size());
    } catch (...) {
      self.source_error_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  });
  if (archive_read_open1(archive_.get()) != ARCHIVE_OK) fail();
}

std::string_view ArchiveReader::read_source() {
  if (source_ == nullptr) {
    read_size_ = std::clamp<uint64_t>(read_size_ * 2, 8 * 1024, 256 * 1024);
    buffer_ = file_.from(position_).first(read_size_).load();
  }
  piece_ = source_ != nullptr ? source_->next() : buffer_.text();
  position_ += piece_.size();
  return piece_;
}

void ArchiveReader::fail() {
  if (source_error_) std::rethrow_exception(source_error_);
  const char* text = archive_error_string(archive_.get());
  const std::string reason(trim(text != nullptr ? text : "it ends early"));
  if (format_ == PackageFormat::Zip && member_name_.empty()) {
    throw file_.corrupt(file_.size(), "cut short or damaged: the ZIP directory at its end can't be read");
  }
  const std::string where = member_name_.empty() ? "" : fmt::format(" at or after its member {}", member_name_);
  // libarchive tells these from damage only in its words.
  const std::string words = lowercase(reason);
  if (contains(words, "passphrase") || contains(words, "encrypt")) {
    throw InputError(Problem::Kind::Unreadable, fmt::format("the archive is encrypted{} ({})", where, reason));
  }
  if (contains(words, "unsupported zip compression") || contains(words, "unknown codec")) {
    throw InputError(
        Problem::Kind::Unsupported,
        fmt::format("the archive is compressed in a way that gfxcheck doesn't read{} ({})", where, reason));
  }
  throw InputError(Problem::Kind::Corrupt, fmt::format("the archive is cut short or damaged{} ({})", where, reason));
}

// To libarchive a tar file ends at its first block of zeros, or between any two members. A download that was given its
// full size first has zeros wherever nothing has arrived yet.
void ArchiveReader::check_end_of_tar() {
  const auto end = static_cast<uint64_t>(archive_read_header_position(archive_.get()));
  if (static_cast<uint64_t>(archive_filter_bytes(archive_.get(), 0)) == end) fail();
  bool has_data = false;
  bool has_header = false;
  std::string_view rest = piece_.substr(piece_.size() - std::min<uint64_t>(piece_.size(), position_ - end));
  do {
    has_data = has_data || rest.find_first_not_of('\0') != std::string_view::npos;
    has_header = has_header || contains(rest, "ustar");
  } while (position_ - end <= 2 * kLargestTarRecord && !(rest = read_source()).empty());
  if (!has_header && is_tar_padding(position_ - end, position_)) return;
  throw InputError(Problem::Kind::Corrupt,
                   fmt::format("after its member {}, the tar archive has {}", member_name_,
                               has_data ? "an end mark and then more data, which tar would pass over"
                                        : "only a long run of zeros, as an unfinished download has"));
}

std::optional<ArchiveEntry> ArchiveReader::next_entry() {
  const Utf8Locale locale;
  archive_entry* raw = nullptr;
  const int status = archive_read_next_header(archive_.get(), &raw);
  if (status == ARCHIVE_EOF) {
    if (format_ == PackageFormat::Tar) check_end_of_tar();
    return std::nullopt;
  }
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
  // Most warnings are about the encoding of a name, but with this one it has stepped over a damaged cpio header.
  const char* warning = status == ARCHIVE_WARN ? archive_error_string(archive_.get()) : nullptr;
  if (warning != nullptr && std::string_view(warning).starts_with("Skipped")) fail();

  ++count_;
  const char* name = archive_entry_pathname(raw);
  ArchiveEntry entry{name != nullptr ? name : fmt::format("(member {})", count_), kind_of(raw)};
  if (archive_entry_size_is_set(raw) != 0) entry.size = std::max<la_int64_t>(archive_entry_size(raw), 0);
  if (const char* target = archive_entry_hardlink(raw)) {
    entry.kind = NodeKind::File;
    entry.link = target;
    entry.is_hard_link = true;
  } else if (const char* link = archive_entry_symlink(raw)) {
    entry.link = link;
  }
  const bool lies_whole = format_ == PackageFormat::Tar && source_ == nullptr && archive_entry_sparse_count(raw) == 0;
  if (lies_whole && entry.kind == NodeKind::File && !entry.is_hard_link) {
    entry.content =
        file_.slice(archive_filter_bytes(archive_.get(), 0), entry.size.value_or(0), "its member " + entry.name);
  }
  member_name_ = entry.name;
  member_position_ = pending_offset_ = 0;
  pending_ = {};
  member_ended_ = false;
  return entry;
}

std::string_view ArchiveReader::next() {
  while (pending_.empty() && member_position_ >= pending_offset_ && !member_ended_) {
    const void* block = nullptr;
    size_t size = 0;
    la_int64_t offset = 0;
    const int status = archive_read_data_block(archive_.get(), &block, &size, &offset);
    // A wrong checksum is only a warning to libarchive.
    if (status != ARCHIVE_OK && status != ARCHIVE_EOF) fail();
    member_ended_ = status == ARCHIVE_EOF;
    pending_ = {static_cast<const char*>(block), size};
    pending_offset_ = std::max<la_int64_t>(offset, 0);
  }
  std::string_view piece;
  if (member_position_ < pending_offset_) {
    static const std::string zeros(size_t{256} * 1024, '\0');
    piece = std::string_view(zeros).substr(0, pending_offset_ - member_position_);
  } else {
    piece = std::exchange(pending_, {});
  }
  member_position_ += piece.size();
  return piece;
}

}  // namespace gfxcheck
