#include "output/progress_line.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>

#include "output/held_signals.h"
#include "support/printable.h"

namespace gfxcheck {

void ProgressLine::finish() {
  {
    const std::scoped_lock lock(mutex_);
    done_ = true;
  }
  finished_.notify_all();
  if (painter_.joinable()) painter_.join();
}

void ProgressLine::update(std::string_view activity) {
  const std::scoped_lock lock(mutex_);
  activity_ = activity;
  if (done_ || painter_.joinable()) return;
  // The thread inherits the mask, and so never takes a signal that the main thread holds back or waits for.
  const HeldSignals held;
  painter_ = std::thread(&ProgressLine::keep_drawing, this);
}

void ProgressLine::keep_drawing() {
  using namespace std::chrono;
  const auto draw = [&](const std::string& line) { return write(descriptor_, line.data(), line.size()) > 0; };
  const auto start = steady_clock::now();
  bool drawn = false;
  std::unique_lock lock(mutex_);
  while (!finished_.wait_for(lock, milliseconds(drawn ? 200 : 500), [&] { return done_; })) {
    winsize size{};
    const size_t width = ioctl(descriptor_, TIOCGWINSZ, &size) == 0 && size.ws_col > 8 ? size.ws_col : 80;
    const std::string line =
        fmt::format("[{} s] {}", duration_cast<seconds>(steady_clock::now() - start).count(), printable(activity_));
    // The cursor goes back to the start, so that whatever is printed next writes over the line.
    drawn = draw("\r\x1b[K" + line.substr(0, width - 1) + "\r");
  }
  if (drawn) draw("\r\x1b[K");
}

}  // namespace gfxcheck
