// A Tensile library starts from one index for the processor. That names further indexes, one for each kind of matrix
// product, which are opened on first use; and each of those implies its code files.
#include "inventory/side_files/tensile_walk.h"

#include <array>
#include <set>

#include "rocm/known_libraries.h"
#include "rocm/names/name_tag.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr std::array kIndexEndings{".dat", ".dat.zlib", ".yaml"};

class IndexWalker {
 public:
  IndexWalker(Gatherer& gatherer, const KernelLibrary& library, const Place& base, const Place& folder,
              const TargetId& gpu)
      : gatherer_(gatherer),
        library_(library),
        base_(base),
        folder_(folder),
        processor_(gpu.processor),
        xnack_(gpu.xnack),
        names_(folder.tree->names_in(folder.path)) {}

  KernelSet walk() {
    const std::string lazy = "TensileLibrary_lazy_" + processor_;
    set_.index_path = shown(lazy + ".dat");
    for (const std::string& stem : {lazy, "TensileLibrary_" + processor_, std::string("TensileLibrary")}) {
      if (!index_named(stem)) continue;
      set_.has_index = true;
      set_.shared_index = !contains(stem, processor_);
      set_.index_path = shown(*index_named(stem));
      if (const auto index = need_index(stem)) walk_root(*index->tensile_index);
      if (library_.known == nullptr) break;
      if (stem == lazy) need_mapping(std::string(library_.known->tensile.mapping));
      for (const Extra& extra : library_.known->extras) need_extra(extra);
      break;
    }
    return std::move(set_);
  }

 private:
  Place place_of(const std::string& name) const { return {folder_.tree, join_path(folder_.path, name)}; }
  ShownPath shown(const std::string& name) const { return folder_.tree->shown(place_of(name).path); }
  bool is_there(const std::string& name) const { return std::ranges::binary_search(names_, name); }

  std::optional<std::string> index_named(const std::string& stem) const {
    for (const char* ending : kIndexEndings) {
      if (is_there(stem + ending)) return stem + ending;
    }
    return std::nullopt;
  }

  /// Adds the first of `places` that is there. If none is, the first is what is missing.
  SideFile& need(const std::vector<Place>& places) {
    const Place* found = find_where(places, [](const Place& place) { return place.tree->resolve(place.path); });
    const Place& place = found != nullptr ? *found : places.front();
    SideFile& side = set_.files.emplace_back(SideFile{place.tree->shown(place.path)});
    if (found == nullptr) return side;
    side.state = gatherer_.was_skipped(place) ? SideFile::State::Skipped : SideFile::State::There;
    if (side.state == SideFile::State::There) side.file = gatherer_.add_now(place, library_.input);
    return side;
  }

  /// Null if it is missing or can't be read.
  std::shared_ptr<const FileContents> need_index(const std::string& stem) {
    const std::optional<FileId> file = need({place_of(index_named(stem).value_or(stem + ".dat"))}).file;
    const auto contents = file ? gatherer_.inventory().files[*file].contents : nullptr;
    return contents && contents->tensile_index ? contents : nullptr;
  }

  void need_code(const std::string& stem, const char* ending) {
    const std::string off = stem + "-xnack-" + ending;
    const std::string on = stem + "-xnack+" + ending;
    std::vector<Place> places{place_of(stem + ending)};
    if (xnack_ != Feature::Any) places.push_back(place_of(xnack_ == Feature::On ? on : off));
    SideFile& side = need(places);
    if (side.state == SideFile::State::Missing && is_there(xnack_ == Feature::On ? off : on)) {
      side.state = SideFile::State::ForOtherXnack;
    }
  }

  void walk_root(const TensileIndex& root) {
    need_code(std::string(kHelperKernels) + processor_, ".hsaco");
    const bool only_source = root.has_source_kernels && !root.has_assembly_kernels;
    const bool untuned = set_.shared_index && !root.processors.empty() && !has(root.processors, processor_);
    if (root.placeholders.empty() && !only_source && !untuned) need_code("TensileLibrary_" + processor_, ".co");

    std::vector<std::string> prefixes = root.placeholders;
    std::set<std::string> seen(prefixes.begin(), prefixes.end());
    for (size_t next = 0; next < prefixes.size(); ++next) {
      const std::string prefix = prefixes[next];
      const std::vector<TargetId> named = targets_in_name(prefix);
      if (set_.shared_index && !named.empty() && named[0].processor != processor_) continue;
      const auto contents = need_index(prefix);
      if (!contents) continue;
      const TensileIndex& index = *contents->tensile_index;
      if (index.has_assembly_kernels) need_code(prefix, ".co");
      const bool shared = contains(prefix, "fallback") && named.empty();
      if (index.has_source_kernels) need_code(shared ? prefix + "_" + processor_ : prefix, ".hsaco");
      for (const std::string& deeper : index.placeholders) {
        if (seen.insert(deeper).second) prefixes.push_back(deeper);
      }
    }
  }

  /// Only some versions have the files below. The library names those that it opens, and other GPUs' files show it too.
  bool is_expected(std::string_view stem) const {
    const auto has_stem = [&](const std::string& name) { return !stem.empty() && name.starts_with(stem); };
    if (std::ranges::any_of(names_, has_stem)) return true;
    return library_.owner &&
           std::ranges::any_of(gatherer_.inventory().files[*library_.owner].contents->host->mentions, has_stem);
  }

  /// Builds have such a file once for all processors or once for each, at the top or in the processor's subfolder.
  std::vector<Place> spellings(const std::string& stem, const std::string& ending) const {
    std::vector<Place> places;
    for (const Place* folder : {&folder_, &base_}) {
      for (const std::string& name : {stem + ending, stem + "_" + processor_ + ending}) {
        places.push_back({folder->tree, join_path(folder->path, name)});
        places.push_back({folder->tree, join_path(folder->path, name + ".zlib")});
      }
    }
    return places;
  }

  /// For a table whose contents we don't judge. Gives its place if it is there.
  std::optional<Place> need_table(const std::vector<Place>& places) {
    const Place* found = find_where(places, [](const Place& place) { return place.tree->resolve(place.path); });
    if (found != nullptr) return *found;
    need(places);
    return std::nullopt;
  }

  void need_mapping(const std::string& stem) {
    if (is_expected(stem)) need_table(spellings(stem, "_Mapping.dat"));
  }

  void need_extra(const Extra& extra) {
    if (extra.ending.empty() || (!is_expected(extra.stem) && !is_expected(extra.code_stem))) return;
    const std::vector<Place> places = spellings(std::string(extra.stem), std::string(extra.ending));
    if (extra.code_stem.empty()) {
      need(places);
      return;
    }
    const std::optional<Place> table = need_table(places);
    if (!table) return;
    // Builds leave some processors out of the table on purpose. A compressed one is taken to name them all.
    const std::string code = std::string(extra.code_stem) + "_" + processor_;
    const std::string text = table->path.ends_with(".zlib") ? "" : table->tree->small_file(table->path);
    if (text.empty() || contains(text, code + ".co")) need_code(code, ".co");
  }

  Gatherer& gatherer_;
  const KernelLibrary& library_;
  const Place& base_;
  const Place& folder_;
  const std::string& processor_;
  Feature xnack_;
  std::vector<std::string> names_;
  KernelSet set_;
};

}  // namespace

KernelSet walk_tensile_index(Gatherer& gatherer, const KernelLibrary& library, const Place& base, const Place& folder,
                             const TargetId& gpu) {
  return IndexWalker(gatherer, library, base, folder, gpu).walk();
}

}  // namespace gfxcheck
