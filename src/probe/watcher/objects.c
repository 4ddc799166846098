// The tables of a loaded ELF object. We are asked about an object before the loader has linked it, when dlsym can't
// yet be used on it.
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "probe/watcher/watcher.h"

uintptr_t dynamic_address(const struct link_map* object, int tag) {
  for (const ElfW(Dyn)* entry = object->l_ld; entry != NULL && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != tag) continue;
    // The loader adds the object's base, unless the entries are read-only.
    return entry->d_un.d_ptr < object->l_addr ? object->l_addr + entry->d_un.d_ptr : entry->d_un.d_ptr;
  }
  return 0;
}

bool has_dynamic_name(const struct link_map* object, int tag, const char* prefix) {
  const char* const names = pointer_to(dynamic_address(object, DT_STRTAB));
  for (const ElfW(Dyn)* entry = object->l_ld; names != NULL && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag && strncmp(names + entry->d_un.d_val, prefix, strlen(prefix)) == 0) return true;
  }
  return false;
}

// GNU's hash table doesn't hold the count. The last symbol ends the chain that starts furthest on.
static size_t count_by_gnu_hash(const uint32_t* table) {
  const uint32_t bucket_count = table[0];
  const uint32_t first_hashed = table[1];
  const uint32_t* const buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
  const uint32_t* const chains = buckets + bucket_count;
  uint32_t last = 0;
  for (uint32_t at = 0; at < bucket_count; ++at) {
    if (buckets[at] > last) last = buckets[at];
  }
  if (last < first_hashed) return first_hashed;
  while ((chains[last - first_hashed] & 1U) == 0) ++last;
  return last + 1;
}

ElfW(Sym) * dynamic_symbols(const struct link_map* object, size_t* count) {
  const uint32_t* const gnu_hash = pointer_to(dynamic_address(object, DT_GNU_HASH));
  const uint32_t* const hash = pointer_to(dynamic_address(object, DT_HASH));
  *count = 0;
  if (hash != NULL) *count = hash[1];
  if (gnu_hash != NULL) *count = count_by_gnu_hash(gnu_hash);
  return pointer_to(dynamic_address(object, DT_SYMTAB));
}

uintptr_t find_symbol(const struct link_map* object, const char* name) {
  const char* const names = pointer_to(dynamic_address(object, DT_STRTAB));
  size_t count = 0;
  const ElfW(Sym)* const symbols = dynamic_symbols(object, &count);
  for (const ElfW(Sym)* symbol = symbols; symbol < symbols + count; ++symbol) {
    if (symbol->st_shndx != SHN_UNDEF && strcmp(names + symbol->st_name, name) == 0) {
      return object->l_addr + symbol->st_value;
    }
  }
  return 0;
}

/// The last of its segments that starts at or before this address.
static const ElfW(Phdr) * segment_at(const struct link_map* object, uintptr_t address) {
  const ElfW(Ehdr)* const header = pointer_to(object->l_addr);
  const ElfW(Phdr)* const segments = pointer_to(object->l_addr + header->e_phoff);
  const ElfW(Phdr)* found = NULL;
  for (const ElfW(Phdr)* segment = segments; segment < segments + header->e_phnum; ++segment) {
    if (segment->p_type == PT_LOAD && object->l_addr + segment->p_vaddr <= address) found = segment;
  }
  return found;
}

uintptr_t end_of_object(const struct link_map* object) {
  const ElfW(Phdr)* const last = segment_at(object, UINTPTR_MAX);
  return last != NULL ? object->l_addr + last->p_vaddr + last->p_memsz : object->l_addr;
}

bool set_symbol_address(const struct link_map* object, ElfW(Sym) * symbol, uintptr_t address) {
  const uintptr_t place = (uintptr_t)&symbol->st_value;
  const ElfW(Phdr)* const segment = segment_at(object, place);
  if (segment == NULL) return false;
  const int usual =
      PROT_READ | ((segment->p_flags & PF_W) ? PROT_WRITE : 0) | ((segment->p_flags & PF_X) ? PROT_EXEC : 0);
  const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
  void* const page = pointer_to(place - place % page_size);
  if (mprotect(page, page_size, usual | PROT_WRITE) != 0) return false;
  symbol->st_value = address - object->l_addr;
  mprotect(page, page_size, usual);
  return true;
}
