#include "probe/scratch_folder.h"

#include <unistd.h>

#include <cstdlib>

#include "probe/helpers.h"
#include "probe/probe_error.h"
#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

Deadline in_a_minute() { return std::chrono::steady_clock::now() + std::chrono::minutes(1); }

}  // namespace

ScratchFolder::ScratchFolder(const Environment& environment)
    : keeper_({.words = {probe_program_path(), "keep"},
               .environment = {{"TMPDIR", variable(environment, "TMPDIR").value_or("")}}}) {
  const auto reply = keeper_.receive(in_a_minute());
  if (!reply) throw ProbeError("the probe's program did not start: " + std::string(trim(keeper_.take_output())));
  if (reply->kind != kReplyDone) throw ProbeError(reply->text);
  path_ = reply->text;
}

std::string ScratchFolder::new_folder(std::string_view kind) const {
  std::string folder = join_path(path_, kind) + "-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw_system_failure("make a folder in " + path_);
  return folder;
}

std::string ScratchFolder::link_to(const std::string& library) const {
  std::string link = join_path(path_, base_name(library));
  if (symlink(library.c_str(), link.c_str()) != 0 && errno != EEXIST) throw_system_failure("make a link in " + path_);
  return link;
}

ScratchFolder::~ScratchFolder() { keeper_.finish(in_a_minute()); }

}  // namespace gfxcheck
