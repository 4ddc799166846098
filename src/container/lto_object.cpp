// With -flto a host's object file is LLVM bitcode, and its GPU code is one of the constants in it. Bitcode packs a
// constant's bytes one after another, but from any bit, so the file is searched at each of the eight shifts. Only the
// targets are kept: the code has no place in the file that could be handed on.
#include "container/bundle.h"
#include "container/formats.h"
#include "container/offloading.h"
#include "io/search.h"

namespace gfxcheck {
namespace {

std::string shifted(std::string_view data, unsigned bits) {
  std::string result(data.size() - 1, '\0');
  for (size_t at = 0; at < result.size(); ++at) result[at] = static_cast<char>(number_at<uint16_t>(data, at) >> bits);
  return result;
}

void read_constants(const Bytes& data, const ReadPlan& plan, FileContents& found) {
  MagicSearch search(data, {kBundleMagic, kCompressedBundleMagic, kOffloadingMagic, kBundleMagic});
  uint64_t from = 0;
  while (const auto hit = search.find(from)) {
    uint64_t size = 1;
    if (is_plausible_offloading_record(hit->head)) {
      size = number_at<uint64_t>(hit->head, 8);
      read_offloading(data.slice(hit->offset, size, "an offloading record"), plan, found);
    } else if (is_plausible_bundle(hit->head)) {
      size = found.units.emplace_back(read_bundle(locate_bundle(data.from(hit->offset), plan.limits), plan)).size;
    }
    from = hit->offset + size;
    enforce(plan.limits, &Limits::entries, found.units.size(), "the number of code objects");
  }
}

/// The table of symbols and sections at the end of a bitcode file is plain text.
bool names_a_gpu_section(const Bytes& bytes) {
  return MagicSearch(bytes, {".hip_fatbin", ".hipFatBinSegment", ".llvm.offloading", "llvm.embedded.object"})
      .find(0)
      .has_value();
}

}  // namespace

bool is_bitcode(std::string_view head) {
  return head.starts_with("BC\xc0\xde") || head.starts_with("\xde\xc0\x17\x0b");
}

void read_bitcode(const Bytes& bytes, const ReadPlan& plan, FileContents& contents) {
  contents.other = OtherKind::Bitcode;
  if (!names_a_gpu_section(bytes)) return;
  enforce(plan.limits, &Limits::table, bytes.size(), "the size of the -flto object");
  const Buffer data = bytes.load();
  const ReadPlan headers_only{.limits = plan.limits};
  FileContents found;
  for (unsigned bits = 0; bits < 8; ++bits)
    read_constants(memory_bytes(shifted(data.text(), bits)), headers_only, found);

  for (const LoadUnit& source : found.units) {
    LoadUnit unit{.kind = LoadUnit::Kind::Unlinked, .container = Container::LtoObject, .loader = source.loader};
    for (const CodeObject& object : source.objects) {
      unit.objects.push_back({.format = CodeObject::Format::Bitcode,
                              .target = object.target,
                              .offset = bytes.start(),
                              .size = bytes.size()});
    }
    if (!unit.objects.empty()) contents.units.push_back(std::move(unit));
  }
  if (found.other != OtherKind::None) contents.other = found.other;
  if (contents.units.empty()) return;
  contents.other = OtherKind::None;
  contents.producer = found.producer == Producer::Unknown ? Producer::Hipcc : found.producer;
}

}  // namespace gfxcheck
