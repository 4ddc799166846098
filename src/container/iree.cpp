// An IREE module (.vmfb) is a FlatBuffer, often wrapped so that it is a valid ZIP file too. Its schema changes often,
// but its code objects are stored whole, so they are searched for; the wrapping is read only to tell a cut file.
#include "container/embedded.h"
#include "container/formats.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kZipHeader = "PK\x03\x04";
constexpr size_t kZipHeaderSize = 30;

/// Where the FlatBuffer's size is, which its root offset and its identifier follow.
size_t module_start(std::string_view head) {
  if (!head.starts_with(kZipHeader) || head.size() < kZipHeaderSize) return 0;
  return kZipHeaderSize + number_at<uint16_t>(head, 26) + number_at<uint16_t>(head, 28);
}

}  // namespace

bool is_iree_module(std::string_view head) {
  const size_t start = module_start(head);
  if (start > 0 && head.substr(kZipHeaderSize, number_at<uint16_t>(head, 26)) == "module.fb") return true;
  // The high byte of the root offset is not text, as it would be in a note that mentions IREE.
  return head.size() >= start + 12 && head.substr(start + 8, 4) == "IREE" && (start > 0 || head[7] == '\0');
}

void read_iree_module(const Bytes& bytes, const ReadPlan& plan, FileContents& contents) {
  contents.producer = Producer::Iree;
  read_embedded(bytes, {bytes}, plan, contents);
  for (LoadUnit& unit : contents.units) unit.container = Container::IreeModule;
  if (contents.units.empty()) contents.other = OtherKind::OtherIree;
  if (!contents.problems.empty()) return;

  const uint64_t start = module_start(bytes.peek(0, kZipHeaderSize));
  bytes.slice(start + 4, bytes.get<uint32_t>(start, "the IREE module"), "the IREE module");
  if (start == 0) return;
  // With external data there is more than the FlatBuffer, and only the ZIP directory's end says that all is there.
  constexpr uint64_t kDirectoryEndSize = 22;
  const std::string tail = bytes.peek(bytes.size() - std::min<uint64_t>(bytes.size(), 4096), 4096);
  const size_t directory_end = tail.rfind("PK\x05\x06");
  const bool whole = directory_end != std::string::npos && directory_end + kDirectoryEndSize <= tail.size();
  if (!whole) throw bytes.corrupt(bytes.size(), "cut short: the end of its ZIP directory is missing");
}

}  // namespace gfxcheck
