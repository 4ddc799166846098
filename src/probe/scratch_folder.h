#pragma once

#include <string>
#include <string_view>

#include "probe/child_process.h"

namespace gfxcheck {

/// A temporary folder that goes when this object does, or when the process does, even by SIGKILL: a helper process
/// waits for that. Throws ProbeError.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Environment& environment);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }
  /// Makes a folder in it whose name starts with `kind`, and returns its path.
  std::string new_folder(std::string_view kind) const;
  /// A path in it for a library, which LD_PRELOAD and LD_AUDIT can hold even if the library's own has a space.
  std::string link_to(const std::string& library) const;
  /// A child that holds this descriptor keeps the folder until it has ended too.
  int lease() const { return keeper_.channel(); }

 private:
  ChildProcess keeper_;
  std::string path_;
};

}  // namespace gfxcheck
