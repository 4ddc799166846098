#include "container/bundle.h"

#include <fmt/core.h>
#include <llvm/Support/MD5.h>

#include "container/objects.h"
#include "io/cursor.h"
#include "io/inflated.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr uint64_t kLongestEntryId = 4096;
constexpr uint64_t kUsualEntries = 32;
constexpr uint64_t kSmallestEntry = 3 * sizeof(uint64_t);

EntryId entry_id(std::string_view id) { return {std::string(id), std::string(id.substr(0, id.find('-')))}; }

/// Older releases go by the ELF header for some kinds of entry, whatever machine the id names.
std::optional<CodeObject> object_under_foreign_id(std::string_view id, const Bytes& contents) {
  if (!is_code_object(contents.peek(0, kElfHeaderSize))) return std::nullopt;
  CodeObject object{.id = entry_id(id)};
  object.id->usual_triple = false;
  return object;
}

/// Fills the unit's objects, with offsets from the start of the bundle, and returns the bundle's size.
uint64_t read_entry_table(const Bytes& bundle, LoadUnit& unit, const Limits& limits) {
  Cursor cursor(bundle);
  if (cursor.text(kBundleMagic.size(), "a bundle's header") != kBundleMagic) {
    throw bundle.corrupt(0, "a compressed bundle doesn't hold a bundle");
  }
  const auto count = cursor.number<uint64_t>("a bundle's header");
  enforce(limits, &Limits::entries, count, "a bundle's number of entries");
  unit.objects.reserve(std::min(count, kUsualEntries));
  uint64_t size = 0;
  uint64_t total = 0;
  for (uint64_t index = 0; index < count; ++index) {
    const auto entry_offset = cursor.number<uint64_t>("a bundle's table");
    const auto entry_size = cursor.number<uint64_t>("a bundle's table");
    const auto id_length = cursor.number<uint64_t>("a bundle's table");
    if (id_length > kLongestEntryId) throw cursor.corrupt("a bundle entry's id has an impossible length");
    const std::string_view id = cursor.text(id_length, "a bundle's table");
    if (!bundle.holds(entry_offset, entry_size))
      bundle.slice(entry_offset, entry_size, fmt::format("the bundle entry {}", id));
    size = std::max(size, entry_offset + entry_size);
    if (std::ranges::count(id, '-') < 4) unit.malformed_id = id;
    auto object = object_for_entry_id(id);
    if (!object && unit.compression == 0) {
      object = object_under_foreign_id(id, bundle.from(entry_offset).first(entry_size));
    }
    if (object) {
      object->offset = entry_offset;
      object->size = entry_size;
      object->id->row_end = cursor.position();
      total += entry_size;
      unit.objects.push_back(std::move(*object));
    }
  }
  if (unit.objects.size() < count / 2) unit.objects.shrink_to_fit();
  // A few entries may share one object, but thousands that do would multiply the work.
  if (total / 256 > size) throw bundle.corrupt(0, "a bundle's entries overlap");
  return std::max(size, cursor.position());
}

uint64_t compressed_header_size(unsigned version) {
  if (version == 1) return 20;
  return version == 2 ? 24 : 32;
}

LocatedBundle locate_compressed(const Bytes& rest, const Limits& limits) {
  constexpr std::string_view kWhat = "a compressed bundle's header";
  Cursor cursor(rest.first(32), kCompressedBundleMagic.size());
  const unsigned version = cursor.number<uint16_t>(kWhat);
  const unsigned method = cursor.number<uint16_t>(kWhat);
  if (version == 0) throw rest.corrupt(0, "a compressed bundle's header is damaged");
  if (version > 3 || method > 1) {
    throw InputError(Problem::Kind::TooNew,
                     fmt::format("a compressed bundle of format {}, method {}, is too new to read", version, method),
                     rest.file_offset());
  }
  const auto field = [&] { return version == 3 ? cursor.number<uint64_t>(kWhat) : cursor.number<uint32_t>(kWhat); };
  const Codec codec = method == 0 ? Codec::Zlib : Codec::Zstd;
  uint64_t total = version == 1 ? 0 : field();
  const uint64_t inflated_size = field();
  const auto hash = cursor.number<uint64_t>(kWhat);
  const uint64_t header_size = cursor.position();

  enforce(limits, &Limits::inflated, inflated_size, "a compressed bundle's inflated size");
  if (version == 1) total = header_size + measure_frame(rest.from(header_size), codec, limits).compressed;
  if (total <= header_size) throw rest.corrupt(0, "a compressed bundle states an impossible size");
  return {.bytes = rest.slice(0, total, "a compressed bundle"),
          .unit = {.compression = static_cast<int>(version)},
          .packing = Packing{codec, rest.start() + header_size, total - header_size, inflated_size},
          .hash = hash};
}

// The runtime inflates the whole bundle, so damage after the entries that were read matters too. It ignores the hash,
// and MD5 is several times slower than zstd, so that is checked only where it costs next to nothing.
void verify_whole(const Bytes& payload, const LocatedBundle& bundle) {
  constexpr uint64_t kLargestHashed = 128 * 1024;
  if (payload.size() > kLargestHashed) {
    payload.done_before(payload.size() - 1);
    payload.peek(payload.size() - 1, 1);
    return;
  }
  llvm::MD5 md5;
  md5.update(llvm::StringRef(payload.load().text()));
  if (bundle.hash != 0 && md5.final().low() != bundle.hash) {
    throw bundle.bytes.corrupt(0, "a compressed bundle's contents don't match its checksum");
  }
}

void read_compressed(LocatedBundle& bundle, const ReadPlan& plan) {
  const Packing& packing = *bundle.packing;
  const bool whole = plan.reads_contents();
  const Bytes payload = (whole ? inflate_whole : inflate_lazily)(bundle.bytes.from(bundle.bytes.size() - packing.size),
                                                                 packing.codec, packing.inflated_size, plan.limits);
  read_entry_table(payload, bundle.unit, plan.limits);
  read_in_order(bundle.unit, payload, plan);
  for (CodeObject& object : bundle.unit.objects) object.packing = packing;
  const auto inspected = [](const CodeObject& object) { return object.contents != nullptr; };
  if (whole || std::ranges::any_of(bundle.unit.objects, inspected)) verify_whole(payload, bundle);
}

}  // namespace

bool is_bundle(std::string_view head) {
  // A text file may well begin with these four letters, but not go on with a zero.
  const bool compressed = head.starts_with(kCompressedBundleMagic) && (head.size() < 6 || head[5] == '\0');
  return compressed || (head.starts_with(kBundleMagic) && !head.substr(kBundleMagic.size()).starts_with("__"));
}

bool is_plausible_bundle(std::string_view head) {
  if (head.starts_with(kBundleMagic)) {
    constexpr size_t kFirstId = kBundleMagic.size() + sizeof(uint64_t) + kSmallestEntry;
    if (head.size() < kFirstId + 4) return false;
    const auto count = number_at<uint64_t>(head, kBundleMagic.size());
    const auto id_length = number_at<uint64_t>(head, kFirstId - sizeof(uint64_t));
    return count > 0 && count <= UINT16_MAX && id_length >= 8 && id_length <= 256 && is_letter(head[kFirstId]);
  }
  if (!head.starts_with(kCompressedBundleMagic) || head.size() < 36) return false;
  const auto version = number_at<uint16_t>(head, 4);
  const auto method = number_at<uint16_t>(head, 6);
  if (version < 1 || version > 3) return false;
  const std::string_view payload = head.substr(compressed_header_size(version));
  return (method == 0 && payload[0] == '\x78') || (method == 1 && codec_of(payload) == Codec::Zstd);
}

LocatedBundle locate_bundle(const Bytes& rest, const Limits& limits) {
  LocatedBundle bundle;
  if (rest.peek(0, kCompressedBundleMagic.size()) == kCompressedBundleMagic) {
    bundle = locate_compressed(rest, limits);
  } else {
    bundle.bytes = rest.first(read_entry_table(rest, bundle.unit, limits));
  }
  bundle.unit.kind = LoadUnit::Kind::Bundle;
  bundle.unit.container = Container::Bundle;
  bundle.unit.offset = bundle.bytes.start();
  bundle.unit.size = bundle.bytes.size();
  return bundle;
}

LoadUnit read_bundle(LocatedBundle bundle, const ReadPlan& plan) {
  if (bundle.packing) {
    read_compressed(bundle, plan);
  } else {
    for (CodeObject& object : bundle.unit.objects) {
      identify(object, bundle.bytes.from(object.offset).first(object.size), plan.limits);
    }
    inspect_chosen(bundle.unit, bundle.bytes, plan);
  }
  return std::move(bundle.unit);
}

std::optional<CodeObject> object_for_entry_id(std::string_view id) {
  const size_t dash = id.find('-');
  if (dash == std::string_view::npos) return std::nullopt;
  const std::string_view triple = id.substr(dash + 1);
  CodeObject object{.id = entry_id(id)};
  if (triple.starts_with("spirv64-amd-amdhsa")) {
    object.target.processor = kSpirvTarget;
    return object;
  }
  if (!triple.starts_with("amdgcn-")) return std::nullopt;

  const size_t name = triple.find("gfx");
  object.id->usual_triple = triple.substr(0, name) == "amdgcn-amd-amdhsa--";
  // An id that can't be parsed stays whole, and so matches no GPU.
  const std::string_view target = name == std::string_view::npos ? triple : triple.substr(name);
  object.target = parse_target_id(target).value_or(TargetId{std::string(target)});
  return object;
}

}  // namespace gfxcheck
