// Builds archives. A content that begins with "-> " makes a symbolic link, and one with "=> " a hard link.
#pragma once

#include <string>
#include <vector>

#include "helpers/containers.h"
#include "helpers/files.h"

namespace gfxcheck::test {

std::string tar(const Entries& members);
std::string old_tar(const Entries& members);
std::string cpio(const Entries& members);
std::string seven_zip(const Entries& members);
std::string iso_image(const Entries& members);
std::string zip(const Entries& members, bool deflated = true);
std::string wheel(Entries members, const std::string& name = "demo");
std::string deb(const Entries& members);
std::string rpm(const Entries& members);
std::string conda(const Entries& members);
std::string docker_image(const std::vector<Entries>& layers, const std::vector<std::string>& variables = {});

/// Writes the members as real files under `folder`, and returns its path.
std::string unpack(const Scratch& scratch, const std::string& folder, const Entries& members);

/// One small file of every format, by name. Each passes on gfx1030 under ROCm 7.13 unless its name says "other".
const Entries& sample_files();

}  // namespace gfxcheck::test
