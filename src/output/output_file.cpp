#include "output/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <optional>

#include "io/file.h"
#include "io/input_error.h"
#include "output/held_signals.h"
#include "support/paths.h"

namespace gfxcheck {
namespace {

using Write = std::function<void(const Sink&)>;

/// The regular file that the path leads to, or where one would be made. Nothing for anything else.
std::optional<std::string> file_behind(std::string path) {
  constexpr int kMostLinks = 40;
  for (int links = 0; links < kMostLinks; ++links) {
    // The links in /proc stand for open descriptors.
    struct statfs system{};
    const std::string folder(parent_path(path));
    if (statfs(folder.empty() ? "." : folder.c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC) break;
    struct stat status{};
    if (lstat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode)) return path;
    std::array<char, PATH_MAX> target{};
    if (readlink(path.c_str(), target.data(), target.size() - 1) < 0) break;
    path = join_path(folder, target.data());
  }
  return std::nullopt;
}

void write_in_place(const std::string& path, int flags, const Write& write) {
  // Not blocking while opening makes a pipe without a reader an error, rather than a wait without end.
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK | flags, 0666));
  if (!file) throw system_error("cannot write " + path);
  write([&](std::string_view text) { write_all(file.get(), text, path); });
}

/// A new file that is to take another's place, and is removed unless it does.
class Successor {
 public:
  explicit Successor(std::string place) : place_(std::move(place)) {
    // Runs in different containers can have the same process id.
    for (int attempt = 0; !file_; ++attempt) {
      path_ = join_path(parent_path(place_), fmt::format(".gfxcheck-{}-{}", getpid(), attempt));
      const int number = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (number < 0 && errno != EEXIST) return;
      file_ = Descriptor(number);
    }
  }
  Successor(const Successor&) = delete;
  Successor& operator=(const Successor&) = delete;
  ~Successor() {
    if (file_) unlink(path_.c_str());
  }

  const Descriptor& file() const { return file_; }

  /// False if it can't be the old file's equal in owner and mode, or can't be moved there.
  bool take_place() {
    struct stat old{};
    const bool is_equal = stat(place_.c_str(), &old) != 0 || (fchown(file_.get(), old.st_uid, old.st_gid) == 0 &&
                                                              fchmod(file_.get(), old.st_mode & 0777U) == 0);
    if (!is_equal || rename(path_.c_str(), place_.c_str()) != 0) return false;
    file_ = Descriptor();
    return true;
  }

 private:
  std::string place_;
  std::string path_;
  Descriptor file_;
};

bool replace_file(const std::string& place, const std::string& shown, const Write& write) {
  if (access(place.c_str(), W_OK) != 0 && errno != ENOENT) return false;
  Successor successor(place);
  if (!successor.file()) return false;
  write([&](std::string_view text) { write_all(successor.file().get(), text, shown); });
  return successor.take_place();
}

}  // namespace

bool is_replaced_whole(const std::string& path) { return file_behind(path).has_value(); }

void write_output_file(const std::string& path, const Write& write) {
  const std::optional<std::string> place = file_behind(path);
  if (!place) return write_in_place(path, O_APPEND, write);
  const HeldSignals held;
  // A file that is mounted on its own, or lies in a folder that we may not write to, can only be written over.
  if (!replace_file(*place, path, write)) write_in_place(path, O_CREAT | O_TRUNC, write);
}

}  // namespace gfxcheck
