// HIP is handed an image without a size, so the size must be read from the image's own tables, which may be wrong.
// Each part is therefore written to the file before it is looked at: the kernel refuses a write from memory that isn't
// there, where a read of ours would crash the program.
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probe/watcher/watcher.h"

static const char kBundleMagic[] = "__CLANG_OFFLOAD_BUNDLE__";
static const uint64_t kLargestImage = 4ULL << 30U;

struct Copy {
  const char* image;
  long file;
  uint64_t size;
};

/// Extends the copy to hold this range. Only then may the range be read.
static bool copy_through(struct Copy* copy, uint64_t offset, uint64_t size) {
  if (offset > kLargestImage || size > kLargestImage - offset) return false;
  while (copy->size < offset + size) {
    const long written = syscall(SYS_write, copy->file, copy->image + copy->size, offset + size - copy->size);
    if (written <= 0) return false;
    copy->size += (uint64_t)written;
  }
  return true;
}

static bool read_part(struct Copy* copy, uint64_t offset, void* part, size_t size) {
  if (!copy_through(copy, offset, size)) return false;
  memcpy(part, copy->image + offset, size);
  return true;
}

static void copy_elf(struct Copy* copy) {
  Elf64_Ehdr header;
  if (!read_part(copy, 0, &header, sizeof header)) return;
  Elf64_Phdr segment;
  for (size_t at = 0; at < header.e_phnum; ++at) {
    if (!read_part(copy, header.e_phoff + at * sizeof segment, &segment, sizeof segment)) break;
    copy_through(copy, segment.p_offset, segment.p_filesz);
  }
  Elf64_Shdr section;
  for (size_t at = 0; at < header.e_shnum; ++at) {
    if (!read_part(copy, header.e_shoff + at * sizeof section, &section, sizeof section)) break;
    if (section.sh_type != SHT_NOBITS) copy_through(copy, section.sh_offset, section.sh_size);
  }
}

static void copy_bundle(struct Copy* copy) {
  uint64_t count = 0;
  uint64_t at = strlen(kBundleMagic);
  if (!read_part(copy, at, &count, sizeof count)) return;
  struct {
    uint64_t offset, size, id_size;
  } row;
  for (at += sizeof count; count > 0 && read_part(copy, at, &row, sizeof row); --count) {
    if (!copy_through(copy, at + sizeof row, row.id_size) || !copy_through(copy, row.offset, row.size)) return;
    at += sizeof row + row.id_size;
  }
}

// The whole size has 32 bits in version 2 and 64 in version 3. Version 1 has none, and HIP too reads that field.
static void copy_compressed_bundle(struct Copy* copy) {
  uint16_t version = 0;
  uint64_t size = 0;
  if (read_part(copy, 4, &version, sizeof version) && read_part(copy, 8, &size, version < 3 ? 4 : 8)) {
    copy_through(copy, 0, size);
  }
}

static bool starts_with(struct Copy* copy, const char* magic) {
  return copy_through(copy, 0, strlen(magic)) && memcmp(copy->image, magic, strlen(magic)) == 0;
}

uint64_t save_image(const void* image, const char* path) {
  struct Copy copy = {image, syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), 0};
  if (copy.file < 0) return 0;
  if (starts_with(&copy, ELFMAG)) {
    copy_elf(&copy);
  } else if (starts_with(&copy, "CCOB")) {
    copy_compressed_bundle(&copy);
  } else if (starts_with(&copy, kBundleMagic)) {
    copy_bundle(&copy);
  }
  syscall(SYS_close, copy.file);
  return copy.size;
}
