// A function is redirected by changing its address in this process's copy of its library's symbol table, before
// anything is linked to it. The audit interface has a callback for that, la_symbind, but it misses code built with
// -fno-plt, and before glibc 2.35 also code that is bound at start-up.
#include <string.h>

#include "probe/watcher/watcher.h"

typedef uintptr_t Word;
typedef Word AnyFunction(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

struct Hook {
  /// Null while the hook is free.
  const struct link_map* object;
  const struct WatchedFunction* function;
  uintptr_t target;
};

// Enough for three copies each of HIP and HSA in one process. The loader's lock guards changes.
enum { kMostHooks = 192 };
static struct Hook hooks[kMostHooks];

// Each hook has an entry point of its own, by which we know what was called. A function that takes fewer words leaves
// the rest undefined, and ignores them when they are passed on.
// clang-format off
#define ENTRY(n) \
  static Word entry_##n(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, \
                        Word l, Word m, Word o) { \
    const struct Call call = {hooks[n].function, hooks[n].object, hooks[n].target, \
                              (uintptr_t)__builtin_return_address(0), {a, b, c, d, e, f, g, h, i, j, k, l, m, o}}; \
    return call.function->wrapper(&call); \
  }
#define ADDRESS(n) entry_##n,
// These count in octal.
#define EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define SIXTY_FOUR(each, n) \
  EIGHT(each, n##0) EIGHT(each, n##1) EIGHT(each, n##2) EIGHT(each, n##3) \
  EIGHT(each, n##4) EIGHT(each, n##5) EIGHT(each, n##6) EIGHT(each, n##7)
#define EVERY_HOOK(each) SIXTY_FOUR(each, 00) SIXTY_FOUR(each, 01) SIXTY_FOUR(each, 02)

EVERY_HOOK(ENTRY)
static AnyFunction* const entries[kMostHooks] = {EVERY_HOOK(ADDRESS)};
// clang-format on

uintptr_t pass_on(const struct Call* call) {
  AnyFunction* const target = pointer_to(call->target);
  const Word* const w = call->words;
  return target(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13]);
}

static bool hook_symbol(const struct link_map* object, ElfW(Sym) * symbol, const struct WatchedFunction* function) {
  size_t at = 0;
  while (at < kMostHooks && hooks[at].object != NULL) ++at;
  if (at == kMostHooks) return false;
  hooks[at] = (struct Hook){object, function, object->l_addr + symbol->st_value};
  return set_symbol_address(object, symbol, (uintptr_t)entries[at]);
}

bool hook_functions(const struct link_map* object, const struct WatchedFunction* functions) {
  const char* const names = pointer_to(dynamic_address(object, DT_STRTAB));
  size_t count = 0;
  ElfW(Sym)* const symbols = dynamic_symbols(object, &count);
  bool all = true;
  for (ElfW(Sym)* symbol = symbols; symbol < symbols + count; ++symbol) {
    if (symbol->st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) != STT_FUNC) continue;
    const struct WatchedFunction* function = functions;
    while (function->name != NULL && strcmp(function->name, names + symbol->st_name) != 0) ++function;
    if (function->name != NULL && !hook_symbol(object, symbol, function)) all = false;
  }
  return all;
}

void forget_hooks(const struct link_map* object) {
  for (size_t at = 0; at < kMostHooks; ++at) {
    if (hooks[at].object == object) hooks[at].object = NULL;
  }
}
