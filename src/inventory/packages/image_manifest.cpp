#include "inventory/packages/image_manifest.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using nlohmann::json;

std::string sha256_in(const std::string& digest) { return digest.starts_with("sha256:") ? digest.substr(7) : ""; }

std::string blob_name(const json& descriptor) {
  return "blobs/" + replace_all(descriptor.at("digest").get<std::string>(), ":", "/");
}

void require_one_image(size_t count) {
  if (count != 1) {
    throw InputError(Problem::Kind::Unreadable, fmt::format("it holds {} images; save one at a time", count));
  }
}

/// The most wanted first.
enum class Platform { LinuxX86, OtherLinux, OtherSystem, NoImage };

Platform platform_of(const json& descriptor) {
  const json platform = descriptor.value("platform", json::object());
  const std::string architecture = platform.value("architecture", "amd64");
  // Attestations and signatures are listed beside the images.
  const bool is_attestation = descriptor.value("annotations", json::object()).contains("vnd.docker.reference.type");
  const std::string artifact = descriptor.value("artifactType", "");
  const bool is_artifact = !artifact.empty() && artifact != "application/vnd.oci.image.config.v1+json";
  if (architecture == "unknown" || is_attestation || is_artifact) return Platform::NoImage;
  if (platform.value("os", "linux") != "linux") return Platform::OtherSystem;
  return architecture == "amd64" ? Platform::LinuxX86 : Platform::OtherLinux;
}

Environment environment_of(const json& config) {
  Environment environment;
  const json::json_pointer list("/config/Env");
  if (!config.contains(list) || !config.at(list).is_array()) return environment;
  for (const json& item : config.at(list)) {
    const auto text = item.get<std::string>();
    const size_t equals = text.find('=');
    if (equals != std::string::npos) environment[text.substr(0, equals)] = text.substr(equals + 1);
  }
  return environment;
}

class ImageFolder {
 public:
  ImageFolder(Tree& tree, std::string folder) : tree_(tree), folder_(std::move(folder)) {}

  std::optional<ImageManifest> manifest() {
    const json docker = read_if_there("manifest.json");
    if (docker.is_array() && !docker.empty() && docker[0].contains("Layers")) {
      require_one_image(docker.size());
      return docker_manifest(docker[0]);
    }
    if (!find("oci-layout") || !find("index.json")) return std::nullopt;
    return oci_manifest();
  }

 private:
  std::optional<std::string> find(const std::string& name) {
    return tree_.resolve_as(folder_ + normal_path("/" + name), NodeKind::File);
  }

  json read_if_there(const std::string& name) {
    const auto path = find(name);
    return path ? json::parse(tree_.small_file(*path), nullptr, false) : json();
  }

  Blob blob_named(const std::string& name) {
    const auto path = find(name);
    if (!path) throw bad_image(fmt::format("lacks its file {}", name));
    return {
        .name = name, .path = *path, .sha256 = std::string(parent_path(name) == "blobs/sha256" ? base_name(name) : "")};
  }

  Blob blob_of(const json& descriptor) {
    Blob blob = blob_named(blob_name(descriptor));
    if (descriptor.contains("size")) blob.size = descriptor.at("size").get<uint64_t>();
    return blob;
  }

  json read(const Blob& blob) {
    verify_blob(blob, tree_.digest(blob.path));
    return json::parse(tree_.small_file(blob.path));
  }

  ImageManifest docker_manifest(const json& image) {
    const json config = image.contains("Config") ? read(blob_named(image.at("Config"))) : json::object();
    const json sums = config.value(json::json_pointer("/rootfs/diff_ids"), json::array());
    ImageManifest manifest{.environment = environment_of(config)};
    for (const json& name : image.at("Layers")) {
      const size_t index = manifest.layers.size();
      manifest.layers.push_back(blob_named(name));
      if (index < sums.size()) manifest.layers.back().uncompressed_sha256 = sha256_in(sums.at(index));
    }
    return manifest;
  }

  ImageManifest oci_manifest() {
    constexpr int kDeepestIndex = 4;
    json document = read_if_there("index.json");
    for (int level = 0; level < kDeepestIndex && document.contains("manifests"); ++level) {
      document = read(blob_of(choose_image(document.at("manifests"))));
    }
    ImageManifest manifest;
    if (document.contains("config")) manifest.environment = environment_of(read(blob_of(document.at("config"))));
    for (const json& layer : document.at("layers")) manifest.layers.push_back(blob_of(layer));
    return manifest;
  }

  const json& choose_image(const json& descriptors) {
    // Images by name, under their rank. An index lists every platform, though only some may have been saved.
    std::map<std::tuple<bool, bool, Platform>, std::map<std::string, const json*>> images;
    for (const json& descriptor : descriptors) {
      const Platform platform = platform_of(descriptor);
      if (platform == Platform::NoImage) continue;
      const std::string name = blob_name(descriptor);
      const bool is_absent_platform = descriptor.contains("platform") && !find(name);
      images[{platform == Platform::OtherSystem, is_absent_platform, platform}].emplace(name, &descriptor);
    }
    require_one_image(images.empty() ? 0 : images.begin()->second.size());
    return *images.begin()->second.begin()->second;
  }

  Tree& tree_;
  std::string folder_;
};

}  // namespace

InputError bad_image(const std::string& message) { return {Problem::Kind::Corrupt, "the saved image " + message}; }

void verify_blob(const Blob& blob, const std::optional<Digest>& digest) {
  if (!digest) {
    if (!blob.sha256.empty()) throw bad_image(fmt::format("has a file that can't be verified: {}", blob.name));
    return;
  }
  if (blob.size && *blob.size != digest->size) {
    throw bad_image(fmt::format("says that {} has {}, but it has {}", blob.name, counted(*blob.size, "byte"),
                                counted(digest->size, "byte")));
  }
  const std::string& stated = blob.sha256.empty() && !digest->is_compressed ? blob.uncompressed_sha256 : blob.sha256;
  if (!stated.empty() && stated != digest->sha256) {
    throw bad_image(fmt::format("has a file that doesn't match its SHA-256 digest: {}", blob.name));
  }
}

std::optional<ImageManifest> read_image_manifest(Tree& tree, const std::string& folder) {
  try {
    return ImageFolder(tree, folder).manifest();
  } catch (const json::exception&) {
    throw bad_image("has a manifest that can't be read");
  }
}

}  // namespace gfxcheck
