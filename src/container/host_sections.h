// The sections that hold GPU code have the same meaning in ELF, COFF and PE files.
#pragma once

#include <string>
#include <vector>

#include "container/file_contents.h"
#include "container/read_plan.h"
#include "io/bytes.h"

namespace gfxcheck {

struct HostSection {
  enum class Role { Data, Instructions, Bookkeeping };

  std::string name;
  Bytes bytes;
  Role role = Role::Data;
};

/// Reads the sections meant for GPU code, and searches the rest of `file` for embedded code. `embedded_loader` is what
/// loads the bare code objects found there. `contents.host` is set already.
void read_host_sections(const Bytes& file, const std::vector<HostSection>& sections, Loader embedded_loader,
                        const ReadPlan& plan, FileContents& contents);

}  // namespace gfxcheck
