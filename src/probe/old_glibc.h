// The child and the driver run under whichever C library the probed runtime brings, which may be older than the one
// that they were built with. These calls got new symbol versions in glibc 2.34, when they moved into libc.so.6; the
// first versions are in every release.
#pragma once

#include <features.h>

#if defined(__x86_64__) && defined(__GLIBC__)
#define GFXCHECK_FIRST_VERSION(name) __asm__(".symver " #name "," #name "@GLIBC_2.2.5")
#else
#define GFXCHECK_FIRST_VERSION(name) struct gfxcheck_unused
#endif

GFXCHECK_FIRST_VERSION(dlerror);
GFXCHECK_FIRST_VERSION(dlopen);
GFXCHECK_FIRST_VERSION(dlsym);
GFXCHECK_FIRST_VERSION(pthread_create);
