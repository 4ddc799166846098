#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace gfxcheck {

/// One line on a terminal that says what long work is busy with. Quick work never shows it, and it is wiped at the end.
class ProgressLine {
 public:
  explicit ProgressLine(int descriptor) : descriptor_(descriptor) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { finish(); }

  /// May be called from any thread.
  void update(std::string_view activity);
  /// Wipes it for good, so that the answer can be printed.
  void finish();

 private:
  void keep_drawing();

  int descriptor_;
  std::mutex mutex_;
  std::condition_variable finished_;
  bool done_ = false;
  std::string activity_;
  std::thread painter_;
};

}  // namespace gfxcheck
