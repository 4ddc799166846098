// Nothing is lost between the answer and the file, log or pipe that it is meant for.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "helpers/checking.h"
#include "output/output_file.h"

namespace gfxcheck::test {
namespace {

class WayOut : public testing::Test {
 protected:
  void SetUp() override { scratch_.write("a.so", read_fixture("libvector.so")); }

  /// `check` fails for the GPU, with exit code 1.
  std::string sh(const std::string& script) {
    return shell(fmt::format("cd {} && bash -c 'check() {{ {} a.so --gpu gfx900 \"$@\"; }}; {}' 2>&1", scratch_.path(),
                             GFXCHECK_PROGRAM, script))
        .out;
  }

  std::string content(std::string_view name) const { return read_file(scratch_.path(name)); }

  Scratch scratch_;
};

TEST_F(WayOut, AReportToADescriptorKeepsTheLogBehindIt) {
  const std::string text = sh("check");
  const std::string page = sh("check --format markdown");
  for (const char* call :
       {"--report markdown=/dev/stderr >>log 2>&1", "--report markdown=/dev/stdout >>log", "--report markdown=- >>log",
        "--report markdown=/dev/fd/3 3>>log >>log", "--report markdown=log >>log"}) {
    sh(fmt::format("echo earlier >log; check {}", call));
    EXPECT_EQ(content("log"), "earlier\n" + page + text) << call;
  }
  sh("check --report markdown=/dev/stdout >log");
  EXPECT_EQ(content("log"), page + text);
  sh("echo earlier >log; check --report markdown=/dev/fd/3 3>>log");
  EXPECT_EQ(content("log"), "earlier\n" + page);
  EXPECT_FALSE(std::filesystem::exists(scratch_.path("-")));
}

TEST_F(WayOut, AReplacedFileKeepsItsModeAndItsLink) {
  EXPECT_EQ(sh("echo old >real; chmod 640 real; ln -s real link; check --report json=link >/dev/null; "
               "stat -c %a real; readlink link; ls -A"),
            "640\nreal\na.so\nlink\nreal\n");
  EXPECT_EQ(json::parse(content("real"))["verdict"], "fail");
}

TEST_F(WayOut, AFileIsNeverSeenHalfWritten) {
  const std::string path = scratch_.write("report", "old");
  write_output_file(path, [&](const Sink& sink) {
    sink("first ");
    write_output_file(path, [](const Sink& other) { other("another run"); });
    EXPECT_EQ(content("report"), "another run");
    sink("run");
  });
  EXPECT_EQ(content("report"), "first run");
}

TEST_F(WayOut, ASignalWaitsUntilTheFileIsWhole) {
  const auto write_through_a_signal = [&] {
    write_output_file(scratch_.path("report"), [](const Sink& sink) {
      sink("before ");
      raise(SIGTERM);
      sink("after");
    });
  };
  EXPECT_EXIT(write_through_a_signal(), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(sh("cat report; ls -A"), "before aftera.so\nreport\n");
}

TEST_F(WayOut, AClosedPipeIsNoCrash) {
  const std::string closed = "exec 3> >(true); wait $!; ";
  EXPECT_EQ(sh(closed + "check --report json=/dev/stdout >&3; echo $?"), "1\n");
  EXPECT_THAT(sh(closed + "check --report json=/dev/fd/3; echo $?"),
              testing::AllOf(HasSubstr("cannot write /dev/fd/3"), EndsWith("\n2\n")));
}

TEST_F(WayOut, APipeThatDoesNotBlockGetsAll) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_NONBLOCK), 0);
  const int capacity = fcntl(ends[0], F_SETPIPE_SZ, 4096);
  ASSERT_EQ(fcntl(ends[0], F_SETFL, 0), 0);
  const pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDOUT_FILENO);
    execl(GFXCHECK_PROGRAM, "gfxcheck", "explain", "gpus", "--format", "json", nullptr);
    _exit(127);
  }
  close(ends[1]);
  // Nothing is read until the pipe is full.
  for (int held = 0; held < capacity && waitpid(child, nullptr, WNOHANG) == 0; ioctl(ends[0], FIONREAD, &held))
    std::this_thread::yield();
  std::string received;
  std::array<char, 512> piece{};
  for (ssize_t count = 0; (count = read(ends[0], piece.data(), piece.size())) > 0;)
    received.append(piece.data(), count);
  close(ends[0]);
  waitpid(child, nullptr, 0);
  EXPECT_GT(received.size(), static_cast<size_t>(capacity));
  EXPECT_TRUE(received == run({"explain", "gpus", "--format", "json"}).out);
}

TEST_F(WayOut, AnEmptyValueLeavesNoGreenReport) {
  sh("echo green >report; check --rocm \"\" --report junit=report");
  EXPECT_THAT(content("report"), HasSubstr("<error type=\"bad-usage\""));
}

}  // namespace
}  // namespace gfxcheck::test
