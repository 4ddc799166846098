#pragma once

#include <string>
#include <string_view>

#include "io/bytes.h"

namespace gfxcheck::test {

/// The absolute path of a file under fixtures/.
std::string fixture(std::string_view name);
std::string read_file(const std::string& path);
inline std::string read_fixture(std::string_view name) { return read_file(fixture(name)); }

/// A folder that lasts as long as the object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(std::string_view name = {}) const;
  /// These make the folders on the way, and return the full path.
  std::string write(std::string_view name, std::string_view content) const;
  std::string link(std::string_view name, std::string_view target) const;

 private:
  std::string root_;
};

/// Bytes that readers must copy out, as they do from a file.
Bytes file_like_bytes(std::string content);
/// With zeros after it, so that of an ELF file only the tables are copied.
std::string too_long_to_read_whole(std::string_view content);

}  // namespace gfxcheck::test
