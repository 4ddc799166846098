#include <malloc.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "cli/program.h"
#include "io/file.h"
#include "io/input_error.h"
#include "output/progress_line.h"

namespace gfxcheck {
namespace {

/// Makes the signal's cause a failed write, which is reported. It is caught rather than ignored, since a program that
/// `run` starts would inherit the ignoring.
void survive(int signal) {
  if (std::signal(signal, [](int) {}) == SIG_IGN) std::signal(signal, SIG_IGN);
}

Channel channel_for(int descriptor, ProgressLine& progress) {
  const auto write = [descriptor, &progress](std::string_view text) {
    progress.finish();
    try {
      write_all(descriptor, text, "the output");
    } catch (const InputError&) {
      // A reader that has seen enough, such as head, changes nothing about the verdict.
      if (errno != EPIPE) throw;
    }
  };
  winsize size{};
  const bool is_terminal = ioctl(descriptor, TIOCGWINSZ, &size) == 0;
  return {write, is_terminal, size.ws_col};
}

}  // namespace
}  // namespace gfxcheck

int main(int argc, char** argv) try {
  using namespace gfxcheck;
  // Tables of a few megabytes come and go all the time; mapping each afresh would cost more than reading it.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  survive(SIGXFSZ);
  survive(SIGPIPE);

  const Environment environment = process_environment();
  ProgressLine line(STDERR_FILENO);
  Console console{channel_for(STDOUT_FILENO, line), channel_for(STDERR_FILENO, line)};
  if (console.err.is_terminal && variable(environment, "TERM") != "dumb" && !environment.contains("CI")) {
    console.progress = [&](std::string_view activity) { line.update(activity); };
  }
  return run_program({argv + 1, argv + argc}, environment, console);
} catch (const std::exception& error) {
  std::fprintf(stderr, "gfxcheck: %s\n", error.what());
  return 2;
}
