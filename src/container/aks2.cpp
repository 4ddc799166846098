// AOTriton's kernel packs: a header, then one xz stream with a directory and the images.
#include "container/formats.h"
#include "container/objects.h"
#include "io/cursor.h"
#include "io/inflated.h"

namespace gfxcheck {
namespace {

struct PackHeader {
  uint32_t magic;
  uint32_t inflated_size;
  uint32_t entry_count;
  uint32_t directory_size;
};

struct PackEntry {
  uint32_t shared_memory;
  uint32_t block_threads;
  uint32_t offset;
  uint32_t size;
  uint32_t name_length;
};

}  // namespace

bool is_aks2(std::string_view head) {
  return head.starts_with("AKS2") && (head.size() < 24 || codec_of(head.substr(sizeof(PackHeader))) == Codec::Xz);
}

void read_aks2(const Bytes& bytes, const ReadPlan& plan, FileContents& contents) {
  const auto header = bytes.get<PackHeader>(0, "the AKS2 header");
  enforce(plan.limits, &Limits::entries, header.entry_count, "the number of code objects");
  const Bytes compressed = bytes.from(sizeof header);
  const Bytes payload = inflate_lazily(compressed, Codec::Xz, header.inflated_size, plan.limits);

  LoadUnit unit{.kind = LoadUnit::Kind::Alternatives, .container = Container::AotritonPack};
  Cursor directory(payload.slice(0, header.directory_size, "the AKS2 directory"));
  uint64_t total = 0;
  for (uint32_t index = 0; index < header.entry_count; ++index) {
    const auto entry = directory.number<PackEntry>("the AKS2 directory");
    directory.take(entry.name_length, "the AKS2 directory");
    // A kernel that failed to compile has an entry without an image.
    if (entry.size == 0) continue;
    total += entry.size;
    if (total / 16 > payload.size()) throw bytes.corrupt(sizeof header, "the AKS2 images overlap");
    unit.objects.push_back({.offset = uint64_t{header.directory_size} + entry.offset,
                            .size = entry.size,
                            .packing = Packing{Codec::Xz, compressed.start(), compressed.size(), payload.size()}});
  }
  // Every header costs the inflating of all before it. If the first shows that the pack is for other GPUs, as its name
  // says, that is enough.
  LoadUnit first{.kind = unit.kind, .container = unit.container};
  if (plan.probably_unwanted && !unit.objects.empty()) {
    first.objects = {unit.objects.front()};
    read_in_order(first, payload, plan);
  }
  if (first.objects.empty() || plan.choose(first).front()) {
    ReadPlan wanted = plan;
    wanted.probably_unwanted = false;
    read_in_order(unit, payload, wanted);
  } else {
    unit = std::move(first);
  }
  if (plan.reads_contents() && payload.size() > 0) payload.peek(payload.size() - 1, 1);
  contents.producer = Producer::Triton;
  if (!unit.objects.empty()) contents.units.push_back(std::move(unit));
}

}  // namespace gfxcheck
