#include "inventory/packages/image.h"

#include <fmt/core.h>

#include "inventory/packages/image_manifest.h"
#include "inventory/packages/largest_first.h"
#include "support/paths.h"

namespace gfxcheck {
namespace {

void remove_below(Package& files, const std::string& folder) {
  const std::string stem = folder == "/" ? "" : folder;
  files.members.erase(files.members.lower_bound(stem + "/"), files.members.lower_bound(stem + "0"));
}

void apply_layer(const Package& layer, Package& files) {
  constexpr std::string_view kWhiteout = ".wh.";
  const auto own_name = [](const std::string& path) { return std::string_view(path).substr(path.rfind('/') + 1); };
  // Deletions apply to the layers below, wherever they stand among this layer's own files.
  for (const auto& [path, member] : layer.members) {
    const std::string folder(parent_path(path));
    const std::string_view name = own_name(path);
    if (name == ".wh..wh..opq") {
      remove_below(files, folder);
    } else if (name.starts_with(kWhiteout) || member.kind != NodeKind::Folder) {
      const std::string gone = join_path(folder, name.substr(name.starts_with(kWhiteout) ? kWhiteout.size() : 0));
      files.members.erase(gone);
      remove_below(files, gone);
    }
  }
  for (const auto& [path, member] : layer.members) {
    if (!own_name(path).starts_with(kWhiteout)) files.members[path] = member;
  }
}

struct ReadLayer {
  std::shared_ptr<const Examined> examined;
  std::optional<Digest> digest;
};

std::vector<ReadLayer> read_layers(const std::vector<Blob>& blobs, const Tree& tree, Examiner& examiner) {
  std::vector<ReadLayer> layers(blobs.size());
  std::vector<uint64_t> sizes;
  sizes.reserve(blobs.size());
  for (const Blob& blob : blobs) sizes.push_back(blob.size.value_or(0));
  const std::vector<size_t> order = largest_first(sizes);
  // The digests come last: they are shorter tasks, which fill the time that the last layer takes.
  examiner.request().plan.for_each(2 * blobs.size(), [&](size_t task) {
    const size_t index = order[task % blobs.size()];
    if (task < blobs.size()) {
      layers[index].examined = tree.examine(blobs[index].path, examiner, false);
    } else {
      layers[index].digest = tree.digest(blobs[index].path);
    }
  });
  return layers;
}

void add_layer(const Blob& blob, const ReadLayer& layer, Package& files) {
  verify_blob(blob, layer.digest);
  if (layer.digest && layer.digest->is_empty_tar) return;
  const Package* package = layer.examined ? layer.examined->package.get() : nullptr;
  if (layer.examined) {
    const std::vector<Problem>& problems = package != nullptr ? package->problems : layer.examined->contents.problems;
    if (!problems.empty()) {
      throw InputError(problems[0].kind, fmt::format("in its layer {}: {}", blob.name, problems[0].message));
    }
  }
  if (package != nullptr && package->kind == Package::Kind::Archive) return apply_layer(*package, files);
  // A layer without files, once compressed, looks like one compressed file with nothing in it.
  const bool is_empty =
      package != nullptr && package->kind == Package::Kind::SingleFile && !package->members.begin()->second.examined;
  if (!is_empty) throw bad_image(fmt::format("has a layer that is not an archive: {}", blob.name));
}

}  // namespace

std::shared_ptr<const Package> read_image(Tree& tree, const std::string& folder, Examiner& examiner) {
  const auto files = std::make_shared<Package>();
  try {
    const auto manifest = read_image_manifest(tree, folder);
    if (!manifest) return nullptr;
    files->environment = manifest->environment;
    const std::vector<ReadLayer> layers = read_layers(manifest->layers, tree, examiner);
    for (size_t index = 0; index < layers.size(); ++index) add_layer(manifest->layers[index], layers[index], *files);
  } catch (const InputError& error) {
    files->problems.push_back(error.problem());
    // The layers above might have replaced or deleted any file, so none is known to be in the image.
    files->members.clear();
  }
  return files;
}

}  // namespace gfxcheck
