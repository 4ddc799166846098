// What every container does with the objects that it finds.
#pragma once

#include <optional>
#include <vector>

#include "container/load_unit.h"
#include "container/read_plan.h"
#include "io/bytes.h"

namespace gfxcheck {

/// Sets the object's place, format and header, and its target if the container gave none. Damage to this object alone
/// is recorded in it.
void identify(CodeObject& object, const Bytes& bytes, const Limits& limits);

/// Reads the contents of an object that has a header.
void inspect(CodeObject& object, const Bytes& bytes, const ReadPlan& plan);

/// Inspects those that the plan chooses, all of which lie uncompressed within `range`.
void inspect_chosen(LoadUnit& unit, const Bytes& range, const ReadPlan& plan);

/// Identifies and inspects objects whose places are set, in one pass from front to back, as compressed data needs.
/// Their offsets count from the start of `payload`.
void read_in_order(LoadUnit& unit, const Bytes& payload, const ReadPlan& plan);

LoadUnit bare_unit(const Bytes& bytes, Container container, const ReadPlan& plan);

/// Gives the bytes of objects of one file, decompressed. Cheapest if asked in the order of their offsets.
class ObjectOpener {
 public:
  /// `origin` is the offset that objects give for the file's first byte: not 0 for a member of a static archive.
  ObjectOpener(Bytes file, const Limits& limits, uint64_t origin = 0)
      : file_(std::move(file)), limits_(limits), origin_(origin) {}

  Bytes open(const CodeObject& object);

 private:
  Bytes file_;
  Limits limits_;
  uint64_t origin_;
  std::optional<Packing> packing_;
  Bytes inflated_;
};

}  // namespace gfxcheck
