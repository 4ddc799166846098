// The files that some processes really loaded, read for the rules. Nothing is guessed here about what a program would
// load: its needs, its runtimes and what it lacked are taken from the record.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "commands/check/readings.h"
#include "commands/run/failures.h"
#include "support/progress.h"

namespace gfxcheck {

/// What the report calls each image that failed from memory, by the path of the watcher's copy.
using ImageNames = std::map<std::string, std::string>;

struct CodePlace {
  FileId file = 0;
  /// Null for the whole file.
  const LoadUnit* unit = nullptr;
};

class LoadedFiles {
 public:
  struct Contents {
    Processes processes;
    Calls failures;
    /// Those that are to be reported.
    std::vector<MissingLibrary> missing;
    Environment variables;
  };

  /// Refers to its arguments.
  LoadedFiles(const Contents& contents, const ImageNames& image_names, const std::set<TargetId>& gpus,
              const Progress& progress);

  const Inventory& inventory() const { return *inventory_; }
  const Inventory& inventory_for(const TargetId& gpu) { return readings_.covering({gpu}); }

  std::optional<FileId> find(const std::string& path) const;
  std::optional<CodePlace> place_of(const CodeSource& code) const;
  /// For an image from memory: the loaded file or side file that it is a copy of, or of a part of.
  std::optional<CodePlace> original_of(const CodeSource& code) const;
  /// False for a file that only the reading has come upon.
  bool was_loaded(FileId file) const { return loaded_.contains(file); }

 private:
  using FileIds = std::map<std::string, FileId>;

  Inventory read(const std::vector<TargetId>& gpus) const;
  void add_what_was_seen(Inventory& inventory) const;

  const Contents& contents_;
  const ImageNames& image_names_;
  const Progress& progress_;
  std::vector<std::string> paths_;
  Readings readings_;
  const Inventory* inventory_ = nullptr;
  FileIds ids_;
  std::set<FileId> loaded_;
};

}  // namespace gfxcheck
