#include "io/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "support/text.h"
#include "support/text_decoder.h"

namespace gfxcheck {
namespace {

void require_regular(const struct stat& status) {
  if (S_ISREG(status.st_mode)) return;
  const char* kind = "a device or socket";
  if (S_ISDIR(status.st_mode)) kind = "a folder";
  if (S_ISFIFO(status.st_mode)) kind = "a pipe";
  throw InputError(Problem::Kind::Unreadable, fmt::format("it is {}, not a regular file", kind));
}

std::pair<Descriptor, struct stat> open_regular(const std::string& path) {
  struct stat status{};
  // Opening a device can have effects, so look first; and look again, in case it was swapped in between.
  if (stat(path.c_str(), &status) != 0) throw system_error("cannot open it");
  require_regular(status);
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!file || fstat(file.get(), &status) != 0) throw system_error("cannot open it");
  require_regular(status);
  return {std::move(file), status};
}

class FileSource final : public ByteSource {
 public:
  FileSource(Descriptor file, const struct stat& status)
      : file_(std::move(file)), size_(status.st_size), has_holes_(status.st_blocks * 512 < status.st_size) {}

  uint64_t size() const override { return size_; }
  void read(uint64_t offset, std::span<char> out) override { read_at(file_.get(), offset, out); }

  uint64_t next_data(uint64_t offset) override {
    if (!has_holes_) return offset;
    const off_t data = lseek(file_.get(), static_cast<off_t>(offset), SEEK_DATA);
    if (data >= 0) return data;
    // The last byte is left to be read, which shows whether the file has shrunk.
    return errno == ENXIO ? std::max(offset, size_ - 1) : offset;
  }

 private:
  Descriptor file_;
  uint64_t size_;
  bool has_holes_;
};

class LazyFileSource final : public ByteSource {
 public:
  LazyFileSource(std::string path, uint64_t size) : path_(std::move(path)), size_(size) {}

  uint64_t size() const override { return size_; }
  void read(uint64_t offset, std::span<char> out) override { read_at(open_regular(path_).first.get(), offset, out); }

 private:
  std::string path_;
  uint64_t size_;
};

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Bytes open_file(const std::string& path) {
  auto [file, status] = open_regular(path);
  return Bytes(std::make_shared<FileSource>(std::move(file), status));
}

Bytes open_file_lazily(const std::string& path, uint64_t size) {
  return Bytes(std::make_shared<LazyFileSource>(path, size));
}

std::string read_text_file(const std::string& path, uint64_t most_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
  // Not blocking while opening makes a pipe without a writer read as empty; one with a writer is then waited for.
  if (!file || fcntl(file.get(), F_SETFL, 0) != 0) throw system_error("cannot open it");
  std::string content;
  std::array<char, 16384> piece;
  for (ssize_t count = 0; (count = read(file.get(), piece.data(), piece.size())) != 0;) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw system_error("cannot read it");
    content.append(piece.data(), count);
    if (content.size() > most_bytes) {
      throw InputError(Problem::Kind::Limit, fmt::format("it is larger than the limit of {}", human_size(most_bytes)));
    }
  }
  auto text = decode_text(content);
  if (!text) throw InputError(Problem::Kind::Unreadable, "it is UTF-16 that is damaged or cut short");
  return std::move(*text);
}

void read_at(int descriptor, uint64_t offset, std::span<char> out) {
  while (!out.empty()) {
    const ssize_t count = pread(descriptor, out.data(), out.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw system_error("cannot read it");
    if (count == 0) throw InputError(Problem::Kind::Unreadable, "it shrank while it was being read", offset);
    offset += count;
    out = out.subspan(count);
  }
}

void write_all(int descriptor, std::string_view data, std::string_view destination) {
  while (!data.empty()) {
    const ssize_t count = write(descriptor, data.data(), data.size());
    if (count < 0 && errno == EINTR) continue;
    // Whoever shares a pipe with us may have made it non-blocking.
    if (pollfd room{descriptor, POLLOUT, 0}; count < 0 && errno == EAGAIN) {
      if (poll(&room, 1, -1) >= 0 || errno == EINTR) continue;
    }
    if (count < 0) throw system_error(fmt::format("cannot write {}", destination));
    data.remove_prefix(count);
  }
}

void write_all(int descriptor, const Bytes& data, std::string_view destination) {
  constexpr uint64_t kPiece = 1U << 20U;
  for (uint64_t offset = 0; offset < data.size(); offset += kPiece) {
    write_all(descriptor, data.from(offset).first(kPiece).load().text(), destination);
  }
}

}  // namespace gfxcheck
