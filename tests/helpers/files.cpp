#include "helpers/files.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "io/packed_copy.h"
#include "support/paths.h"

namespace gfxcheck::test {

namespace fs = std::filesystem;

std::string fixture(std::string_view name) { return join_path(GFXCHECK_SOURCE_DIR "/fixtures", name); }

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

Scratch::Scratch() : root_(fs::canonical(fs::temp_directory_path()) / "scratch-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot make " + root_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Scratch::path(std::string_view name) const { return join_path(root_, name); }

std::string Scratch::write(std::string_view name, std::string_view content) const {
  fs::create_directories(parent_path(path(name)));
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string Scratch::link(std::string_view name, std::string_view target) const {
  fs::create_directories(parent_path(path(name)));
  fs::create_symlink(target, path(name));
  return path(name);
}

Bytes file_like_bytes(std::string content) {
  class Source final : public ByteSource {
   public:
    explicit Source(std::string text) : text_(std::move(text)) {}
    uint64_t size() const override { return text_.size(); }
    void read(uint64_t offset, std::span<char> out) override { text_.copy(out.data(), out.size(), offset); }

   private:
    std::string text_;
  };
  return Bytes(std::make_shared<Source>(std::move(content)));
}

std::string too_long_to_read_whole(std::string_view content) {
  return std::string(content).append(PackedCopy::kLargestReadWhole, '\0');
}

}  // namespace gfxcheck::test
