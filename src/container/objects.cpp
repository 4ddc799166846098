#include "container/objects.h"

#include <algorithm>
#include <numeric>

#include "container/formats.h"
#include "io/inflated.h"

namespace gfxcheck {
namespace {

CodeObject::Format format_of(std::string_view head) {
  if (is_code_object(head)) return CodeObject::Format::Elf;
  if (head.starts_with("\177ELF")) return CodeObject::Format::ForeignElf;
  if (is_bitcode(head)) return CodeObject::Format::Bitcode;
  return head.starts_with("\x03\x02\x23\x07") ? CodeObject::Format::Spirv : CodeObject::Format::Other;
}

template <class Read>
void noting_damage(CodeObject& object, Read read) {
  try {
    read();
  } catch (const InputError& error) {
    if (error.kind() == Problem::Kind::Unreadable) throw;
    object.problem = error.problem();
  }
}

}  // namespace

void identify(CodeObject& object, const Bytes& bytes, const Limits& limits) {
  object.offset = bytes.start();
  object.size = bytes.size();
  const std::string head = bytes.peek(0, kElfHeaderSize);
  object.format = format_of(head);
  if (object.format == CodeObject::Format::Elf) {
    noting_damage(object, [&] { object.header = read_object_header(head, bytes, limits); });
  }
  if (object.target.processor.empty()) object.target = object.header ? object.header->target : TargetId{"unknown"};
}

void inspect(CodeObject& object, const Bytes& bytes, const ReadPlan& plan) {
  if (!object.header) return;
  noting_damage(object, [&] {
    object.contents =
        std::make_shared<ObjectContents>(read_object_contents(bytes, *object.header, plan.all_kernels, plan.limits));
  });
}

void inspect_chosen(LoadUnit& unit, const Bytes& range, const ReadPlan& plan) {
  std::vector<CodeObject>& objects = unit.objects;
  const std::vector<bool> chosen = plan.choose(unit);
  std::vector<CodeObject*> work;
  for (size_t index = 0; index < objects.size(); ++index) {
    if (chosen[index]) work.push_back(&objects[index]);
  }
  plan.for_each(work.size(), [&](size_t index) {
    inspect(*work[index], range.from(work[index]->offset - range.start()).first(work[index]->size), plan);
  });
}

void read_in_order(LoadUnit& unit, const Bytes& payload, const ReadPlan& plan) {
  std::vector<CodeObject>& objects = unit.objects;
  std::vector<size_t> order(objects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t index) { return objects[index].offset; });
  const std::vector<bool> chosen = plan.choose(unit);
  for (const size_t index : order) {
    CodeObject& object = objects[index];
    // Without a target from the container there is no telling beforehand whether it is wanted.
    const bool wanted = chosen[index] || (object.target.processor.empty() && plan.reads_contents());
    payload.done_before(object.offset);
    const Bytes bytes = payload.slice(object.offset, object.size, "a code object");
    identify(object, bytes, plan.limits);
    if (wanted) inspect(object, bytes, plan);
  }
}

LoadUnit bare_unit(const Bytes& bytes, Container container, const ReadPlan& plan) {
  LoadUnit unit{.kind = LoadUnit::Kind::Bare, .container = container, .offset = bytes.start(), .size = bytes.size()};
  CodeObject& object = unit.objects.emplace_back();
  identify(object, bytes, plan.limits);
  if (object.problem) throw InputError(*object.problem);
  inspect_chosen(unit, bytes, plan);
  return unit;
}

Bytes ObjectOpener::open(const CodeObject& object) {
  if (!object.packing) return file_.slice(object.offset - origin_, object.size, "a code object");
  if (object.packing != packing_) {
    const Packing& packing = *object.packing;
    inflated_ = inflate_lazily(file_.slice(packing.offset - origin_, packing.size, "compressed data"), packing.codec,
                               packing.inflated_size, limits_);
    packing_ = packing;
  }
  inflated_.done_before(object.offset);
  return inflated_.slice(object.offset, object.size, "a code object");
}

}  // namespace gfxcheck
