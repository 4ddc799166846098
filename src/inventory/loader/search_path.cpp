#include "inventory/loader/search_path.h"

#include <fnmatch.h>

#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::string read_small(Tree& system, const std::string& path) {
  const auto real = system.resolve_as(path, NodeKind::File);
  return real ? system.small_file(*real) : std::string();
}

std::vector<std::string> configured_folders(Tree& system) {
  constexpr size_t kMostFiles = 256;
  std::vector<std::string> folders;
  std::vector<std::string> files{"/etc/ld.so.conf"};
  for (size_t next = 0; next < std::min(files.size(), kMostFiles); ++next) {
    for (const std::string& whole_line : split_list(read_small(system, files[next]), "\n")) {
      const std::string_view line = trim(split(whole_line, "#").front());
      if (line.starts_with('/') && folders.size() < kMostFiles) add_unique(folders, line);
      if (!line.starts_with("include ")) continue;
      const std::string pattern = join_path("/etc", trim(line.substr(8)));
      const std::string folder(parent_path(pattern));
      for (const std::string& name : system.names_in(folder)) {
        if (fnmatch(pattern.c_str(), join_path(folder, name).c_str(), 0) == 0)
          add_unique(files, join_path(folder, name));
      }
    }
  }
  return folders;
}

}  // namespace

std::multimap<std::string, std::string> parse_loader_cache(std::string_view data) {
  constexpr size_t kHeaderSize = 48;
  constexpr size_t kEntrySize = 24;
  constexpr size_t kLongestPath = 512;
  // An older table may come first; string offsets count from the newer one's header.
  data.remove_prefix(std::min(data.find("glibc-ld.so.cache1.1"), data.size()));
  std::multimap<std::string, std::string> cache;
  if (data.size() < kHeaderSize) return cache;
  const Buffer strings(nullptr, data);
  const size_t count = std::min<size_t>(number_at<uint32_t>(data, 20), (data.size() - kHeaderSize) / kEntrySize);
  for (size_t at = kHeaderSize; at < kHeaderSize + count * kEntrySize; at += kEntrySize) {
    cache.emplace(strings.string_at(number_at<uint32_t>(data, at + 4), kLongestPath),
                  strings.string_at(number_at<uint32_t>(data, at + 8), kLongestPath));
  }
  return cache;
}

SearchPath read_search_path(Tree& system, const Environment& environment) {
  SearchPath search{.cache = parse_loader_cache(read_small(system, "/etc/ld.so.cache"))};
  if (const std::string list = variable(environment, "LD_LIBRARY_PATH").value_or(""); !list.empty()) {
    for (const std::string_view folder : split(list, ":;"))
      search.library_path.emplace_back(folder.empty() ? "." : folder);
  }
  if (search.cache.empty()) search.default_folders = configured_folders(system);
  for (const char* folder : {"/lib/x86_64-linux-gnu", "/usr/lib/x86_64-linux-gnu", "/lib/aarch64-linux-gnu",
                             "/usr/lib/aarch64-linux-gnu", "/lib64", "/usr/lib64", "/lib", "/usr/lib"}) {
    if (system.resolve_as(folder, NodeKind::Folder)) add_unique(search.default_folders, folder);
  }
  return search;
}

}  // namespace gfxcheck
