#include <unistd.h>

#include <filesystem>

#include "container/read_file.h"
#include "helpers/checking.h"
#include "io/file.h"

namespace gfxcheck::test {
namespace {

class Limited : public testing::Test {
 protected:
  void expect_refused(const std::string& content, const char* option, const Words& more = {}) {
    const json report = check(scratch_.write("input", content), "gfx1030", "", more);
    EXPECT_EQ(report["exit_code"], 2);
    EXPECT_EQ(only_error(report)["code"], "limit-exceeded");
    EXPECT_THAT(only_error(report)["message"], HasSubstr(option));
  }

  Scratch scratch_;
};

TEST_F(Limited, ClaimsAreRefusedBeforeAnythingIsAllocated) {
  const std::string plain = bundle_for({"gfx1030"});
  expect_refused(patched(plain, 24, uint64_t{1} << 60U), "--max-entries");
  expect_refused(patched(compressed_bundle(plain, 3), 16, uint64_t{1} << 40U), "--max-inflated");
  expect_refused(patched(compressed_bundle(plain, 2), 12, UINT32_MAX), "--max-ratio");
}

TEST_F(Limited, ARealBombIsRefused) {
  const std::string frame = compress(std::string(16U << 20U, '\0'), Codec::Zstd);
  std::string bomb;
  for (int count = 0; count < 1024; ++count) bomb += frame;
  expect_refused(bomb, "--max-ratio");
}

TEST_F(Limited, ABombIsWeighedAgainstWhatHasBeenReadOfIt) {
  // The ballast brings the whole file's ratio under the limit.
  const std::string frame = compress(std::string(16U << 20U, '\0'), Codec::Zstd);
  std::string bomb;
  for (int count = 0; count < 32; ++count) bomb += frame;
  constexpr uint32_t kSkippableFrame = 0x184d2a50;
  constexpr uint32_t kBallast = 8U << 20U;
  expect_refused(bomb + bytes_of(kSkippableFrame) + bytes_of(kBallast) + std::string(kBallast, 'x'), "--max-ratio");
}

TEST_F(Limited, DeepNestingIsRefusedUntilTheOptionRaisesTheLimit) {
  std::string nested = object_for("gfx1030");
  for (int depth = 0; depth < 100; ++depth) nested = depth % 2 == 0 ? tar({{"a", nested}}) : zip({{"a", nested}});
  expect_refused(nested, "--max-depth");
  EXPECT_THAT(check(scratch_.path("input"), "gfx1030", "", {"--max-depth", "100"}), Passes());
}

TEST_F(Limited, EachOtherLimitHasItsOption) {
  const std::string object = object_for("gfx1030");
  expect_refused(tar({{"a", object}, {"b", object}}), "--max-members", {"--max-members", "1"});
  expect_refused(object, "--max-table", {"--max-table", "100"});
  expect_refused(bundle_for({"gfx1030", "gfx900"}), "--max-report", {"--max-report", "1"});
}

TEST_F(Limited, AFileThatShrinksWhileItIsReadIsAProblem) {
  const std::string path = scratch_.write("a.so", read_fixture("libvector.so"));
  const Bytes bytes = open_file(path);
  std::filesystem::resize_file(path, 2000);
  EXPECT_THAT(read_file_contents(bytes, "a.so", {}).problems,
              ElementsAre(testing::Field(&Problem::message, HasSubstr("shrank"))));
}

/// The real program, with a folder of its own for temporary files.
class Process : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directory(scratch_.path("tmp")); }
  void TearDown() override { EXPECT_TRUE(std::filesystem::is_empty(scratch_.path("tmp"))); }

  ProgramResult sh(const std::string& command) {
    return shell(fmt::format("cd {0} && export TMPDIR={0}/tmp G={1} && bash -c '{2}' 2>&1", scratch_.path(),
                             GFXCHECK_PROGRAM, command));
  }

  Scratch scratch_;
};

TEST_F(Process, AFullDiskIsSaidAndLeavesNoPartOfAFile) {
  scratch_.write("a.co", object_for("gfx1030"));
  const ProgramResult output = sh("$G a.co --gpu gfx1030 >/dev/full");
  EXPECT_EQ(output.exit_code, 2);
  EXPECT_THAT(output.out, HasSubstr("No space left"));
  EXPECT_EQ(sh("ulimit -f 1; $G extract a.co --output out").exit_code, 2);
  EXPECT_TRUE(std::filesystem::is_empty(scratch_.path("out")));

  scratch_.write("big.zip", zip({{"a", std::string(16U << 20U, 'x') + object_for("gfx1030")}}));
  const ProgramResult spooled = sh("ulimit -f 1000; $G big.zip --gpu gfx1030");
  EXPECT_EQ(spooled.exit_code, 2);
  EXPECT_THAT(spooled.out, HasSubstr("TMPDIR"));
}

TEST_F(Process, AClosedPipeEndsQuietlyWithTheVerdict) {
  scratch_.write("a.co", object_for("gfx1030"));
  EXPECT_EQ(sh("exec 3> >(true); wait $!; $G a.co --gpu gfx900 >&3; echo $?").out, "1\n");
}

TEST_F(Process, AnInterruptLeavesNothingBehind) {
  const std::string frame = compress(std::string(16U << 20U, 'x'), Codec::Zstd);
  std::string endless;
  for (int count = 0; count < 256; ++count) endless += frame;
  scratch_.write("a.zst", endless);
  // Interrupted once it is seen to hold a temporary file.
  const ProgramResult result =
      sh("set -m; $G a.zst --gpu gfx1030 --max-ratio 999999 & "
         "while ! ls -l /proc/$!/fd | grep -q $TMPDIR; do kill -0 $! || exit; done; kill -INT $!; wait $!");
  EXPECT_EQ(result.exit_code, 130);
}

TEST_F(Process, AnUnreadableSubfolderIsNamed) {
  scratch_.write("in/a.co", object_for("gfx1030"));
  scratch_.write("in/locked/b.co", object_for("gfx900"));
  // Root reads anything, unless it gives up that power.
  const std::string limited = geteuid() == 0 ? "setpriv --bounding-set -dac_override,-dac_read_search " : "";
  const ProgramResult result =
      sh("chmod 0 in/locked; " + limited + "$G in --gpu gfx1030; status=$?; chmod 700 in/locked; exit $status");
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.out, HasSubstr(" locked: cannot open the folder: Permission denied"));
}

}  // namespace
}  // namespace gfxcheck::test
