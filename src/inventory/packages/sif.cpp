// SIF is the image format of Apptainer and Singularity: a header, a table of descriptors, and the objects that they
// describe. One object is the system, as SquashFS; the others are mostly labels, signatures and the build recipe.
// The layout is that of pkg/sif in github.com/sylabs/sif.
#include "inventory/packages/sif.h"

#include <fmt/core.h>

#include "inventory/packages/squashfs.h"
#include "inventory/packages/unopened_formats.h"

namespace gfxcheck {
namespace {

enum class SifObject : uint32_t { Partition = 0x4004, Data = 0x4007, OciIndex = 0x400a };
enum class SifFileSystem : uint32_t { Squashfs = 1, LastUnencrypted = 4 };
enum class SifRole : uint32_t { Data = 3 };

struct [[gnu::packed]] SifDescriptor {
  SifObject type;
  uint8_t used;
  uint32_t id;
  uint32_t group;
  uint32_t link;
  uint64_t offset;
  uint64_t size;
  char padded_size_times_and_owner[40];
  char name[128];
  // These two are for partitions.
  SifFileSystem file_system;
  SifRole role;
  char rest[376];
};
static_assert(sizeof(SifDescriptor) == 585);

}  // namespace

void list_sif(const Bytes& image, const Limits& limits, const EntryVisitor& visit) {
  const auto count = image.get<uint64_t>(88, "the SIF header");
  const Bytes table = image.from(image.get<uint64_t>(96, "the SIF header"));
  enforce(limits, &Limits::members, count, "the number of SIF objects");
  for (uint64_t index = 0; index < count; ++index) {
    const auto descriptor = table.get<SifDescriptor>(index * sizeof(SifDescriptor), "a SIF descriptor");
    if (descriptor.used == 0) continue;
    const Bytes object = image.slice(descriptor.offset, descriptor.size, "a SIF object");
    const bool is_partition = descriptor.type == SifObject::Partition;
    if (descriptor.type == SifObject::OciIndex) throw unopened("an OCI-SIF image");
    if (is_partition && descriptor.file_system > SifFileSystem::LastUnencrypted) {
      throw unopened("an encrypted SIF image");
    }
    if (is_partition && descriptor.file_system == SifFileSystem::Squashfs && descriptor.role != SifRole::Data) {
      list_squashfs(object, limits, visit);
    } else if (is_partition || descriptor.type == SifObject::Data) {
      visit({.name = fmt::format("sif-object-{}", uint32_t{descriptor.id}), .size = object.size(), .content = object});
    }
  }
}

}  // namespace gfxcheck
