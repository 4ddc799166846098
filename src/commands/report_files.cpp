#include "commands/report_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "io/file.h"
#include "io/input_error.h"
#include "output/output_file.h"
#include "support/paths.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

std::string folder_of(const std::string& path) {
  return parent_path(path).empty() ? "." : std::string(parent_path(path));
}

bool is_same_file(const std::string& one, const std::string& other) {
  struct stat first{};
  struct stat second{};
  return stat(one.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

/// Whether or not a file is there yet.
bool is_same_place(const std::string& one, const std::string& other) {
  return is_same_file(one, other) ||
         (base_name(one) == base_name(other) && is_same_file(folder_of(one), folder_of(other)));
}

/// Which files inside folders and search paths will be read isn't known beforehand, but all of them are binary.
bool holds_binary_data(const std::string& path) {
  if (!is_replaced_whole(path)) return false;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::array<char, 4096> head{};
  const ssize_t count = file ? read(file.get(), head.data(), head.size()) : 0;
  // MessagePack may have no zero byte, but its first is never one that a report begins with.
  const bool opens_map = (static_cast<unsigned char>(head[0]) & 0xf0U) == 0x80;
  return count > 0 && (opens_map || std::find(head.begin(), head.begin() + count, '\0') != head.begin() + count);
}

void require_no_input(const std::string& path, const std::vector<std::string>& sources,
                      const std::vector<std::string>& source_folders) {
  const auto is_it = [&](const std::string& source) { return is_same_place(path, source); };
  const auto holds_it = [&](const std::string& folder) { return is_same_file(folder_of(path), folder); };
  if (std::ranges::any_of(sources, is_it) || std::ranges::any_of(source_folders, holds_it))
    throw UsageError(fmt::format("--report won't write to {}, which is an input", path));
  if (holds_binary_data(path))
    throw UsageError(fmt::format("--report won't write over {}, which is a binary file and may be an input", path));
}

bool is_open_as(const std::string& path, int descriptor) {
  struct stat named{};
  struct stat opened{};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_dev == opened.st_dev &&
         named.st_ino == opened.st_ino;
}

}  // namespace

void ReportFiles::declare(Options& options) {
  options.texts("--report", "FORMAT=PATH", requests_,
                "Also write the answer to a file, in any format; - is standard output");
}

ReportFiles::File::Kind ReportFiles::kind_of(const std::string& path) {
  // Opened a second time, a redirected stream would be written from two positions at once.
  if (path == "-" || is_open_as(path, STDOUT_FILENO)) return File::Kind::StandardOutput;
  if (is_open_as(path, STDERR_FILENO)) return File::Kind::StandardError;
  return is_replaced_whole(path) ? File::Kind::Replaced : File::Kind::Appended;
}

void ReportFiles::prepare(std::span<const Format> allowed, const std::vector<std::string>& sources,
                          const std::vector<std::string>& source_folders) {
  for (const std::string& request : std::exchange(requests_, {})) {
    try {
      const size_t equals = request.find('=');
      if (equals == std::string::npos || equals + 1 == request.size())
        throw UsageError(fmt::format("--report takes FORMAT=PATH, such as junit=report.xml, not \"{}\"", request));
      const std::string path = request.substr(equals + 1);
      File file{parse_format(request.substr(0, equals), allowed), path, kind_of(path)};
      if (path != "-") require_no_input(path, sources, source_folders);
      const auto is_it = [&](const File& other) { return is_same_place(path, other.path); };
      if (file.kind == File::Kind::Replaced && std::ranges::any_of(files_, is_it))
        throw UsageError(fmt::format("--report names {} twice", path));
      files_.push_back(std::move(file));
    } catch (const UsageError& error) {
      if (!refusal_) refusal_ = error.what();
    }
  }
  // Streams come last, since what is sent there can't be taken back if a file then fails.
  std::ranges::stable_sort(files_, {}, &File::kind);
}

void ReportFiles::write_draft(const Render& render) const {
  if (refusal_) throw UsageError(*refusal_);
  for (const File& file : files_) {
    if (file.kind == File::Kind::Replaced) write_one(file, render, {});
  }
}

void ReportFiles::write(const Render& render, const Invocation& invocation) {
  if (refusal_) throw UsageError(*refusal_);
  for (File& file : files_) {
    file.is_spent = file.kind != File::Kind::Replaced;
    write_one(file, render, invocation);
  }
}

void ReportFiles::write_refusal(const Render& render, const Invocation& invocation) const {
  for (const File& file : files_) {
    try {
      if (!file.is_spent) write_one(file, render, invocation);
    } catch (const UsageError&) {
      // The run fails already, for a reason that is given on standard error.
      continue;
    }
  }
}

void ReportFiles::write_one(const File& file, const Render& render, const Invocation& invocation) try {
  if (file.kind == File::Kind::StandardOutput) return render(file.format, invocation.out);
  if (file.kind == File::Kind::StandardError) return render(file.format, invocation.err);
  write_output_file(file.path, [&](const Sink& sink) { render(file.format, sink); });
} catch (const InputError& error) {
  throw UsageError(error.what());
}

}  // namespace gfxcheck
