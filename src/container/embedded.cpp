#include "container/embedded.h"

#include "container/bundle.h"
#include "container/formats.h"
#include "container/objects.h"
#include "container/registrations.h"
#include "container/tvm.h"
#include "io/elf_file.h"
#include "io/search.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

/// Whether the data has a record of the kind that registers a bundle with HIP.
bool holds_wrapper(const std::vector<Bytes>& ranges) {
  constexpr FatbinWrapper kWrapper{FatbinWrapper::kBundleMagic, 1};
  const std::string_view opening(reinterpret_cast<const char*>(&kWrapper), offsetof(FatbinWrapper, address));
  return std::ranges::any_of(ranges, [&](const Bytes& range) { return !texts_in(range, {opening}).empty(); });
}

Producer producer_for(Loader loader) {
  if (loader == Loader::LibGomp) return Producer::OpenMpGcc;
  return loader == Loader::Sycl ? Producer::Sycl : Producer::OpenMp;
}

class Scanner {
 public:
  Scanner(const Bytes& file, Loader loader, const ReadPlan& plan, FileContents& contents)
      : file_(file), loader_(loader), plan_(plan), contents_(contents) {}

  void scan(const Bytes& range) {
    constexpr size_t kMostProblems = 16;
    MagicSearch search(range, {kElfMagic, kBundleMagic, kCompressedBundleMagic, kTvmFormat});
    for (uint64_t from = 0; contents_.problems.size() < kMostProblems;) {
      const auto hit = search.find(from);
      if (!hit) break;
      from = hit->offset + 1;
      try {
        from = hit->offset + std::max<uint64_t>(take(range, *hit), 1);
      } catch (const InputError& error) {
        if (error.kind() != Problem::Kind::Corrupt) throw;
        contents_.problems.push_back(error.problem());
        open_module_.reset();
      }
      enforce(plan_.limits, &Limits::entries, loose_.objects.size() + bundled_, "the number of code objects");
    }
    close_module(range);
  }

  void finish(const std::vector<Bytes>& ranges) {
    // They are a fat binary's, whose section has another name or is not listed, or whose file is not whole here.
    const bool registered = !bundles_.empty() && !has_fat_binary_ && loader_ != Loader::Sycl && holds_wrapper(ranges);
    if (registered && contents_.producer == Producer::Unknown) contents_.producer = Producer::Hipcc;
    if (!loose_.objects.empty()) {
      loose_.loader = loader_;
      if (loader_ != Loader::Hip) loose_.container = Container::OpenMpImage;
      inspect_chosen(loose_, file_, plan_);
      bundles_.push_back(std::move(loose_));
    }
    for (LoadUnit& unit : bundles_) {
      if (loader_ == Loader::Sycl) unit.container = Container::SyclImage;
      if (unit.loader != Loader::Hip) contents_.producer = producer_for(unit.loader);
      unit.registered = registered && unit.kind == LoadUnit::Kind::Bundle;
      // Nothing says which of the others the program uses, so they are judged together.
      unit.one_of_several = !unit.registered;
      contents_.units.push_back(std::move(unit));
    }
  }

 private:
  /// Returns how many bytes the thing found takes up.
  uint64_t take(const Bytes& range, const MagicSearch::Hit& hit) {
    if (hit.magic == kTvmFormat) {
      if (!begins_tvm_module(range, hit.offset)) return 0;
      close_module(range);
      open_module_ = hit.offset;
      return 0;
    }
    if (is_plausible_code_object(hit.head)) return take_object(range, hit.offset);
    if (is_plausible_elf64(hit.head)) return take_host(range.from(hit.offset));
    return is_plausible_bundle(hit.head) ? take_bundle(range, hit.offset) : 0;
  }

  /// A program or library in a container that we don't know. Each has units of its own, which all must load.
  uint64_t take_host(const Bytes& rest) {
    constexpr size_t kMostFalseStarts = 64;
    if (rest.start() == file_.start() || false_starts_ > kMostFalseStarts) return 0;
    ReadPlan inner = plan_;
    enforce(plan_.limits, &Limits::depth, ++inner.archive_depth, "the nesting of embedded files");
    FileContents host;
    uint64_t extent = 0;
    try {
      extent = object_extent(rest, plan_.limits);
      read_host_elf(rest.first(extent), inner, host);
    } catch (const InputError& error) {
      if (error.kind() != Problem::Kind::Corrupt) throw;
      // A file system may store a file in pieces. The search goes on inside, and finds what GPU code is whole.
      ++false_starts_;
      return 0;
    }
    if (host.is_runtime()) return extent;
    bundled_ += host.units.size();
    if (contents_.producer == Producer::Unknown) contents_.producer = host.producer;
    append(contents_.units, std::move(host.units));
    append(contents_.problems, std::move(host.problems));
    return extent;
  }

  uint64_t take_bundle(const Bytes& range, uint64_t offset) {
    LocatedBundle bundle = locate_bundle(range.from(offset), plan_.limits);
    if (loader_ == Loader::Sycl) bundle.unit.loader = loader_;
    LoadUnit unit = read_bundle(std::move(bundle), plan_);
    const uint64_t size = unit.size;
    inflated_ += unit.objects.empty() ? 0 : unit.objects.front().packing.value_or(Packing{}).inflated_size;
    enforce_inflation(plan_.limits, inflated_, range.size(), "the compressed data");
    bundled_ += std::max<size_t>(unit.objects.size(), 1);
    unit.container = Container::EmbeddedBundle;
    if (!unit.objects.empty()) bundles_.push_back(std::move(unit));
    return size;
  }

  uint64_t take_object(const Bytes& range, uint64_t offset) {
    const uint64_t extent = object_extent(range.from(offset), plan_.limits);
    if (const auto module = open_module_ ? tvm_code_object(range, offset, extent) : std::nullopt) {
      open_module_.reset();
      ++bundled_;
      contents_.producer = Producer::Tvm;
      contents_.units.push_back(bare_unit(*module, Container::TvmModule, plan_));
      return module->size();
    }
    CodeObject object;
    identify(object, range.from(offset).first(extent), plan_.limits);
    if (object.problem) throw InputError(*object.problem);
    loose_.objects.push_back(std::move(object));
    return extent;
  }

  void close_module(const Bytes& range) {
    if (open_module_)
      contents_.problems.push_back(range.corrupt(*open_module_, "a TVM module lacks its code object").problem());
    open_module_.reset();
  }

  const Bytes& file_;
  Loader loader_;
  const ReadPlan& plan_;
  FileContents& contents_;
  const bool has_fat_binary_ = contents_.kpack_reference || std::ranges::any_of(contents_.units, &LoadUnit::registered);
  LoadUnit loose_{.kind = LoadUnit::Kind::Alternatives, .container = Container::EmbeddedCode};
  std::vector<LoadUnit> bundles_;
  uint64_t bundled_ = 0;
  uint64_t inflated_ = 0;
  size_t false_starts_ = 0;
  /// Where the TVM module begins whose code object comes next.
  std::optional<uint64_t> open_module_;
};

}  // namespace

void read_embedded(const Bytes& file, const std::vector<Bytes>& ranges, const ReadPlan& plan, FileContents& contents,
                   Loader loader) {
  Scanner scanner(file, loader, plan, contents);
  for (const Bytes& range : ranges) scanner.scan(range);
  scanner.finish(ranges);
}

}  // namespace gfxcheck
