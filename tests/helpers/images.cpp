#include "helpers/images.h"

#include <fmt/core.h>

#include <cstdlib>

#include "helpers/packages.h"
#include "inventory/packages/digest.h"

namespace gfxcheck::test {

std::string squashfs(const Entries& members, const std::string& options) {
  const Scratch scratch;
  const std::string command = fmt::format(
      "mksquashfs '{}' '{}' -quiet -no-progress -processors 1 -mem 64M -nopad -all-root -all-time 0 "
      "-mkfs-time 0 {}",
      unpack(scratch, "files", members), scratch.path("image"), options);
  // NOLINTNEXTLINE(bugprone-command-processor): the tests' own command
  if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
  return read_file(scratch.path("image"));
}

std::string sif(const std::string& system, uint32_t file_system) {
  constexpr uint64_t kDescriptorAt = 128;
  constexpr uint64_t kDataAt = 1024;
  constexpr uint32_t kPartition = 0x4004;
  constexpr uint32_t kPrimarySystem = 2;
  std::string head = padded(padded("#!/usr/bin/env run-singularity\n", 32) + "SIF_MAGIC", kDataAt);
  head = patched(head, 88, uint64_t{1});
  head = patched(head, 96, kDescriptorAt);
  head = patched(head, kDescriptorAt, kPartition);
  head = patched(head, kDescriptorAt + 4, true);
  head = patched(head, kDescriptorAt + 17, kDataAt);
  head = patched(head, kDescriptorAt + 25, uint64_t{system.size()});
  head = patched(head, kDescriptorAt + 201, file_system);
  return patched(head, kDescriptorAt + 205, kPrimarySystem) + system;
}

nlohmann::json OciLayout::add_blob(const std::string& content) {
  const std::string digest = digest_of(memory_bytes(content)).sha256;
  blobs_.emplace_back("blobs/sha256/" + digest, content);
  return {{"digest", "sha256:" + digest}, {"size", content.size()}};
}

nlohmann::json OciLayout::add_image(const std::vector<Entries>& layers, const std::vector<std::string>& variables) {
  nlohmann::json manifest;
  for (const Entries& layer : layers) manifest["layers"].push_back(add_blob(compress(tar(layer), Codec::Gzip)));
  manifest["config"] = add_blob(nlohmann::json{{"config", {{"Env", variables}}}}.dump());
  return add_blob(manifest.dump());
}

Entries OciLayout::files(const std::vector<nlohmann::json>& images) const {
  Entries all = blobs_;
  all.emplace_back("oci-layout", "{}");
  all.emplace_back("index.json", nlohmann::json{{"manifests", images}}.dump());
  return all;
}

Entries oci_layout(const std::vector<Entries>& layers, const std::vector<std::string>& variables) {
  OciLayout layout;
  const nlohmann::json image = layout.add_image(layers, variables);
  return layout.files({image});
}

}  // namespace gfxcheck::test
