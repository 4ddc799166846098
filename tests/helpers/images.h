// Builds images of file systems and of containers. Members are written as in packages.h.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "helpers/containers.h"

namespace gfxcheck::test {

/// Made by mksquashfs, with these options.
std::string squashfs(const Entries& members, const std::string& options = "");
/// Apptainer's image around a file system: 1 is SquashFS, and 5 an encrypted one.
std::string sif(const std::string& system, uint32_t file_system = 1);

/// The files of an OCI layout, put together piece by piece.
class OciLayout {
 public:
  /// These add a blob and return its descriptor.
  nlohmann::json add_blob(const std::string& content);
  nlohmann::json add_image(const std::vector<Entries>& layers, const std::vector<std::string>& variables = {});

  /// With an index of these descriptors. The blobs come first, in the order in which they were added.
  Entries files(const std::vector<nlohmann::json>& images) const;

 private:
  Entries blobs_;
};

Entries oci_layout(const std::vector<Entries>& layers, const std::vector<std::string>& variables = {});

}  // namespace gfxcheck::test
