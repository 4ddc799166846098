#include "io/spool.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <future>

#include "io/file.h"

namespace gfxcheck {

class TemporaryFile final : public ByteSource {
 public:
  TemporaryFile() {
    const char* chosen = std::getenv("TMPDIR");
    const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
    description_ = fmt::format("a temporary file in {} (TMPDIR names another folder)", folder);
    file_ = Descriptor(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
    if (file_) return;
    // Some network and container file systems lack O_TMPFILE.
    std::string name = folder + "/gfxcheck-XXXXXX";
    file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
    if (!file_) throw system_error("cannot create " + description_);
    unlink(name.c_str());
  }

  uint64_t size() const override { return size_; }
  void read(uint64_t offset, std::span<char> out) override { read_at(file_.get(), offset, out); }

  void append(std::string_view data) {
    size_ += data.size();
    const bool all_zero = data.empty() || (data[0] == '\0' && data.substr(1) == data.substr(0, data.size() - 1));
    if (!all_zero) return write_all(file_.get(), data, description_);
    const auto end = static_cast<off_t>(size_);
    if (ftruncate(file_.get(), end) != 0 || lseek(file_.get(), end, SEEK_SET) < 0) {
      throw system_error("cannot write " + description_);
    }
  }

 private:
  Descriptor file_;
  std::string description_;
  uint64_t size_ = 0;
};

namespace {

/// Appends pieces until `text` has `length` bytes. False at the end of the stream.
bool gather(Stream& stream, std::string& text, size_t length) {
  while (text.size() < length) {
    const std::string_view piece = stream.next();
    if (piece.empty()) return false;
    text += piece;
  }
  return true;
}

}  // namespace

Bytes spool(Stream& stream, const Workers* workers) {
  constexpr size_t kBatch = 2U << 20U;
  std::array<std::string, 2> batches;
  if (!gather(stream, batches[0], kLargestSpoolInMemory)) return memory_bytes(std::move(batches[0]));

  const auto file = std::make_shared<TemporaryFile>();
  for (bool more = true; more;) {
    const bool use_thread = workers != nullptr && workers->idle() > 0;
    const auto policy = use_thread ? std::launch::async | std::launch::deferred : std::launch::deferred;
    auto written = std::async(policy, [&] { file->append(batches[0]); });
    batches[1].clear();
    more = gather(stream, batches[1], kBatch);
    written.get();
    std::swap(batches[0], batches[1]);
  }
  file->append(batches[0]);
  return Bytes(file);
}

Bytes Store::keep(const Bytes& content) {
  const std::scoped_lock lock(mutex_);
  if (!file_) file_ = std::make_shared<TemporaryFile>();
  const uint64_t start = file_->size();
  BytesStream stream(content);
  for (std::string_view piece; !(piece = stream.next()).empty();) file_->append(piece);
  return Bytes(file_).from(start);
}

}  // namespace gfxcheck
