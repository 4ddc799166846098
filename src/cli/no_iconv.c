// For the static program only. glibc's iconv opens converters of the machine's own C library, and aborts if that is of
// another version. libarchive, its one caller, then converts between UTF-16 and UTF-8 itself.
#include <errno.h>
#include <iconv.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chooses the name.
iconv_t __wrap_iconv_open(const char* to, const char* from) {
  (void)to;
  (void)from;
  errno = EINVAL;
  return (iconv_t)-1;  // NOLINT(performance-no-int-to-ptr): iconv_open's own value for a failure.
}
