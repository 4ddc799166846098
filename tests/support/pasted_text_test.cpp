// The one cleaner of pasted text, and the one masker.
#include "machine/pasted_text.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "machine/privacy.h"

namespace gfxcheck {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(PastedLine, LosesWhatTerminalsAndBrowsersAdd) {
  const PastedLine line = clean_pasted_line("&gt; > \x1b[1;31mHSA\\_XNACK\x1b[0m=\u201c1\u201d\u00a0");
  EXPECT_EQ(line.text, "HSA_XNACK=\"1\"");
  EXPECT_EQ(line.quote_depth, 2);
  EXPECT_EQ(clean_pasted_line(R"(C:\venv\_rocm_sdk & more)").text, R"(C:\venv\_rocm_sdk & more)");
}

TEST(Masker, HidesWhatIsPrivateByItsForm) {
  for (const char* line : {
           "/home/private/lib.so",
           "LD_LIBRARY_PATH=/opt/lib:/Users/private/x",
           R"(C:\Users\Some private\x.dll)",
           R"("C:\\Users\\private\\x")",
           "/mnt/c/Users/private/x",
           "private@private-pc:~$ run",
           "Jan  2 03:04:05 private kernel: amdgpu",
           "2026-01-02T03:04:05+01:00 private ollama[7]: x",
           "private:11:12 [0] NCCL WARN",
           "Linux private 6.8.0-1-generic #1 SMP",
           "HF_TOKEN=private",
           "--api-key private",
           "Authorization: Bearer private1",
           "https://u:private@example.org/",
           "ghp_private0123456789",
           "hostname=private",
           "private is not member of \"render\" group",
       }) {
    EXPECT_THAT(Masker().line(line), Not(HasSubstr("private"))) << line;
  }
  EXPECT_EQ(Masker().line("http://192.168.1.20:8080"), "http://<address>:8080");
}

TEST(Masker, LeavesPlainWordsAndVersions) {
  const Masker masker({.users = {"test"}, .hosts = {"gpu"}});
  for (const char* line : {"libamdhip64.so.6.4.60401", "hipMalloc@hip_4.2", "/opt/rocm-6.2.0/lib", "0000:03:00.0",
                           "on Linux kernel 7.0.0", "Linux Mint 22.2.1", "rocblas@7.2.0", "driver 32.0.22032.140",
                           "Could not initialize Tensile host: No devices found", "the latest gpu test"}) {
    EXPECT_EQ(masker.line(line), line);
  }
}

TEST(Masker, HidesKnownNamesInThePathsOfALine) {
  const Masker masker({.homes = {"/nfs/g4"}, .users = {"tern"}, .hosts = {"quartz"}});
  EXPECT_EQ(masker.line("run '/nfs/g4/a.py' --out=/scratch/tern/quartz"), "run '~/a.py' --out=/scratch/<user>/<host>");
}

}  // namespace
}  // namespace gfxcheck
