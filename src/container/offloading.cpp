#include "container/offloading.h"

#include <fmt/core.h>

#include "container/objects.h"
#include "io/search.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kWhat = "an offloading record";
constexpr uint32_t kNewestRecordVersion = 2;

struct RecordHeader {
  uint32_t magic;
  uint32_t version;
  uint64_t size;
  uint64_t entries_offset;
  /// Version 1 has one entry, and gives its size here.
  uint64_t entry_count;
};

struct RecordEntry {
  uint16_t image_kind;
  uint16_t offload_kind;
  uint32_t flags;
  uint64_t strings_offset;
  uint64_t string_count;
  uint64_t image_offset;
  uint64_t image_size;
};

/// Each row holds the offsets of a key and its value, and from version 2 the value's length.
std::string string_value(const Bytes& record, uint32_t version, const RecordEntry& entry, std::string_view key) {
  constexpr uint64_t kMostStrings = 64;
  const uint64_t words_in_row = version == 1 ? 2 : 3;
  const auto string_at = [&](uint64_t word) {
    const std::string text = record.peek(record.from(entry.strings_offset).get<uint64_t>(word * 8, kWhat), 256);
    return text.substr(0, text.find('\0'));
  };
  for (uint64_t row = 0; row < std::min(entry.string_count, kMostStrings); ++row) {
    if (string_at(row * words_in_row) == key) return string_at(row * words_in_row + 1);
  }
  return {};
}

class OffloadingReader {
 public:
  OffloadingReader(const ReadPlan& plan, FileContents& contents) : plan_(plan), contents_(contents) {}

  /// Returns the record's size.
  uint64_t read_record(const Bytes& rest) {
    const auto header = rest.get<RecordHeader>(0, kWhat);
    if (header.magic != number_at<uint32_t>(kOffloadingMagic, 0) || header.version == 0) {
      throw rest.corrupt(0, "there is data that is neither an offloading record nor padding");
    }
    if (header.version > kNewestRecordVersion) {
      throw too_new(fmt::format("an offloading record of version {}", header.version), rest);
    }
    if (header.size < sizeof header) throw rest.corrupt(0, "an offloading record states an impossible size");
    const Bytes record = rest.slice(0, header.size, kWhat);
    const Bytes entries = record.from(header.entries_offset);
    for (uint64_t index = 0; index < (header.version == 1 ? 1 : header.entry_count); ++index) {
      enforce(plan_.limits, &Limits::entries, ++entries_, "the number of offloading records");
      read_entry(record, header.version, entries.get<RecordEntry>(index * sizeof(RecordEntry), kWhat));
    }
    return header.size;
  }

  void finish(const Bytes& range) {
    inspect_chosen(linked_, range, plan_);
    for (LoadUnit* unit : {&linked_, &unlinked_}) {
      if (!unit->objects.empty()) contents_.units.push_back(std::move(*unit));
    }
  }

 private:
  static InputError too_new(const std::string& what, const Bytes& record) {
    return {Problem::Kind::TooNew, fmt::format("{} is too new to read", what), record.file_offset()};
  }

  void read_entry(const Bytes& record, uint32_t version, const RecordEntry& entry) {
    constexpr uint16_t kOpenMp = 1;
    const std::string triple = string_value(record, version, entry, "triple");
    if (triple.starts_with("nvptx")) contents_.other = OtherKind::CudaBuild;
    if (!triple.starts_with("amdgcn") && !triple.starts_with("spirv64-amd")) {
      const bool is_amd = triple.starts_with("amdgpu") || contains(triple, "-amdhsa");
      // It may be the code for the GPU, so the other images must not be judged as all that there is.
      if (is_amd) throw too_new("an offloading record for " + triple, record);
      return;
    }
    const std::string arch = string_value(record, version, entry, "arch");
    CodeObject object{.target = parse_target_id(arch).value_or(TargetId{arch})};
    identify(object, record.slice(entry.image_offset, entry.image_size, "an offloading image"), plan_.limits);
    if (entry.offload_kind == kOpenMp) {
      contents_.producer = Producer::OpenMp;
      linked_.loader = unlinked_.loader = Loader::LibOmpTarget;
    }
    const bool is_linked = object.header && object.header->type == ObjectHeader::Type::Linked;
    (is_linked ? linked_ : unlinked_).objects.push_back(std::move(object));
  }

  const ReadPlan& plan_;
  FileContents& contents_;
  LoadUnit linked_{.kind = LoadUnit::Kind::Alternatives, .container = Container::OffloadingSection};
  LoadUnit unlinked_{.kind = LoadUnit::Kind::Unlinked, .container = Container::OffloadingSection};
  uint64_t entries_ = 0;
};

}  // namespace

bool is_plausible_offloading_record(std::string_view head) {
  if (!head.starts_with(kOffloadingMagic) || head.size() < sizeof(RecordHeader)) return false;
  const auto header = number_at<RecordHeader>(head, 0);
  return header.version >= 1 && header.version <= UINT8_MAX && header.size >= sizeof header;
}

void read_offloading(const Bytes& range, const ReadPlan& plan, FileContents& contents) {
  OffloadingReader reader(plan, contents);
  for (uint64_t at = skip_zeros(range, 0); at < range.size();) {
    at = skip_zeros(range, at + reader.read_record(range.from(at)));
  }
  reader.finish(range);
}

}  // namespace gfxcheck
