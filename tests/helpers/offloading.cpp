#include "helpers/offloading.h"

namespace gfxcheck::test {

std::string offloading_record(const Entries& images, const std::string& triple, uint32_t version) {
  constexpr uint64_t kHeaderSize = 32;
  constexpr uint64_t kEntrySize = 40;
  constexpr uint32_t kHipObject = 4U << 16U | 1U;
  const uint64_t data_start = kHeaderSize + kEntrySize * images.size();
  std::string entries;
  std::string data;
  const auto add = [&](const std::string& content) {
    const std::string offset = bytes_of<uint64_t>(data_start + data.size());
    data = padded(data + content + '\0', 8);
    return offset;
  };
  const auto row = [&](const std::string& key, const std::string& value) {
    const std::string key_offset = add(key);
    return key_offset + add(value) + (version == 1 ? "" : bytes_of<uint64_t>(value.size()));
  };
  for (const auto& [processor, image] : images) {
    std::string rows = row("triple", triple);
    rows += row("arch", processor);
    entries += bytes_of<uint32_t>(kHipObject) + bytes_of<uint32_t>(0) + add(rows) + bytes_of<uint64_t>(2);
    entries += add(image) + bytes_of<uint64_t>(image.size());
  }
  return "\x10\xff\x10\xad" + bytes_of<uint32_t>(version) + bytes_of<uint64_t>(data_start + data.size()) +
         bytes_of<uint64_t>(kHeaderSize) + bytes_of<uint64_t>(version == 1 ? kEntrySize : images.size()) + entries +
         data;
}

}  // namespace gfxcheck::test
