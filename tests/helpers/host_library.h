#pragma once

#include <string>
#include <vector>

#include "helpers/containers.h"

namespace gfxcheck::test {

struct HostLibrary {
  std::string soname;
  std::vector<std::string> needed;
  /// The content of `.hip_fatbin`; no such section if empty.
  std::string fatbin;
  std::string runpath;
  std::string rpath;
  /// Further sections, by name.
  Entries sections;
  unsigned machine = 62;
  std::vector<std::string> imported;
  std::vector<std::string> exported;
  /// From library to symbol version.
  Entries needed_versions;
  std::vector<std::string> defined_versions;
  bool executable_stack = false;
  bool is_program = false;
};

/// A small but well-formed ELF shared library.
std::string host_library(const HostLibrary& library);

/// One whose code is in kpack archives.
std::string kpack_library(const std::string& kernel_name, const std::vector<std::string>& search_paths, size_t bundles);

}  // namespace gfxcheck::test
