// The option `--report FORMAT=PATH`.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/command.h"

namespace gfxcheck {

class ReportFiles {
 public:
  using Render = std::function<void(Format, const Sink&)>;

  void declare(Options& options);
  bool empty() const { return requests_.empty() && files_.empty(); }

  /// Keeps the requests that are sound even if another is not, so that their files can say what went wrong.
  /// `sources` are the files that the run is told to read, and `source_folders` those whose text files it reads.
  /// A second call does nothing.
  void prepare(std::span<const Format> allowed, const std::vector<std::string>& sources,
               const std::vector<std::string>& source_folders);

  /// Throws UsageError if a request was refused or a file can't be written.
  void write(const Render& render, const Invocation& invocation);
  /// The same, but only to the files that `write` will replace.
  void write_draft(const Render& render) const;
  /// Writes wherever it still can, and doesn't mind where it can't.
  void write_refusal(const Render& render, const Invocation& invocation) const;

 private:
  struct File {
    enum class Kind { Replaced, Appended, StandardError, StandardOutput };

    Format format = Format::Text;
    std::string path;
    Kind kind = Kind::Replaced;
    /// A stream that has had its one document.
    bool is_spent = false;
  };

  static File::Kind kind_of(const std::string& path);
  static void write_one(const File& file, const Render& render, const Invocation& invocation);

  std::vector<std::string> requests_;
  std::vector<File> files_;
  std::optional<std::string> refusal_;
};

}  // namespace gfxcheck
