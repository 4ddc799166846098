// A saved image is a folder of blobs: layers (tar archives, often compressed), and JSON files that say which layers
// make up the image. Docker's older form has manifest.json. The OCI form has index.json, which leads through further
// indexes to a manifest for each platform, and names every blob by a descriptor: its digest and its size.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inventory/tree.h"

namespace gfxcheck {

/// What the image says of one of its files.
struct Blob {
  /// Within the image, and as the tree knows it.
  std::string name;
  std::string path;
  std::optional<uint64_t> size;
  /// Empty if none is given.
  std::string sha256;
  /// Docker's older form gives only the digest that a layer has when it isn't compressed.
  std::string uncompressed_sha256;
};

struct ImageManifest {
  /// The lowest first.
  std::vector<Blob> layers;
  Environment environment;
};

/// Nothing if `folder` is no image. Throws InputError.
std::optional<ImageManifest> read_image_manifest(Tree& tree, const std::string& folder);

/// Throws InputError unless the file is what the image says.
void verify_blob(const Blob& blob, const std::optional<Digest>& digest);

InputError bad_image(const std::string& message);

}  // namespace gfxcheck
