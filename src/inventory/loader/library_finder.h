#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inventory/gatherer.h"
#include "inventory/loader/search_path.h"

namespace gfxcheck {

/// Finds one needed library.
class LibraryFinder {
 public:
  LibraryFinder(Gatherer& gatherer, Tree* system, const Environment& environment);

  /// `chain` runs from the program to the file that has the need. Appends the places tried to `searched`.
  std::optional<FileId> find(const std::string& name, const std::vector<FileId>& chain,
                             std::vector<std::string>& searched);

  /// What `import torch` has loaded before an extension of it is: libtorch's own needs, through its RUNPATH.
  std::optional<FileId> torch_for(FileId extension);

  /// Remembers what a program has loaded, by name, for the plug-ins that it may open.
  void note_program(FileId program, const std::map<std::string, FileId>& loaded);

 private:
  std::vector<Place> folders_of(const std::string& list, FileId file) const;
  std::optional<FileId> try_place(const Place& place, FileId needer);
  std::optional<FileId> among_inputs(const std::string& name, FileId needer) const;
  std::optional<FileId> in_site_packages(const std::string& name, FileId root, FileId needer);
  std::optional<FileId> loaded_by_host(const std::string& name, FileId plugin, FileId needer);
  bool suits(FileId library, FileId needer) const;

  Gatherer& gatherer_;
  Inventory& inventory_;
  Tree* system_;
  SearchPath search_;
  std::map<std::string, std::vector<FileId>> inputs_by_name_;
  std::map<std::pair<Tree*, std::string>, std::vector<std::string>> library_folders_;
  /// From a library's name to each program that has loaded it, and the file that it got.
  std::multimap<std::string, std::pair<FileId, FileId>> loaded_by_programs_;
};

}  // namespace gfxcheck
