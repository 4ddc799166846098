#include "commands/list/list.h"

#include <map>

#include "support/usage_error.h"

namespace gfxcheck {
namespace {

bool have_same_bytes(const Bytes& one, const Bytes& other) {
  constexpr uint64_t kPiece = 1U << 20U;
  for (uint64_t at = 0; at < one.size(); at += kPiece) {
    if (one.from(at).first(kPiece).load().text() != other.from(at).first(kPiece).load().text()) return false;
  }
  return true;
}

/// Finds the files of one package that are the same, as a library and its links become in a wheel.
class Copies {
 public:
  const InventoryFile* original_of(const InventoryFile& file) {
    // Thousands of small kernels can share a size, and each pair would be compared.
    const size_t head = std::hash<std::string_view>()(file.bytes.first(kHead).load().text());
    std::vector<const InventoryFile*>& alike = originals_[{file.bytes.size(), head}];
    for (const InventoryFile* original : alike) {
      if (have_same_bytes(original->bytes, file.bytes)) return original;
    }
    alike.push_back(&file);
    return nullptr;
  }

 private:
  static constexpr uint64_t kHead = 64U << 10U;

  std::map<std::pair<uint64_t, size_t>, std::vector<const InventoryFile*>> originals_;
};

/// Two package files can have one name, as the wheels for two Pythons do. An image, though, is no package.
std::string package_label(const InventoryFile& file, bool in_root) {
  if (file.path.is_member() && !in_root) return file.path.archive();
  return file.package ? file.package->name : "";
}

void summarise(const std::vector<TargetId>& gpus, bool in_root, ListReport& report) {
  struct Gathered {
    std::vector<ListedObject> objects;
    std::vector<FileSummary> files;
    Copies copies;
  };
  std::map<std::string, Gathered> by_package;
  for (std::span<const ListedObject> rest = report.listing.objects; !rest.empty();) {
    const InventoryFile& file = *rest.front().file;
    size_t count = 1;
    while (count < rest.size() && rest[count].file == &file) ++count;
    Gathered& package = by_package[package_label(file, in_root)];
    package.objects.insert(package.objects.end(), rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(count));
    package.files.push_back({file.path, totals_by_target(rest.first(count), gpus)});
    if (const InventoryFile* original = package.copies.original_of(file)) {
      package.files.back().copy_of = original->path;
      const uint64_t size = file.bytes.size();
      const double download = static_cast<double>(size) * std::min(file.packed_share, 1.0);
      report.copies += {count, size, size, static_cast<uint64_t>(download)};
    }
    rest = rest.subspan(count);
  }
  report.summary.emplace();
  for (auto& [name, package] : by_package) {
    report.summary->push_back({name, totals_by_target(package.objects, gpus), std::move(package.files)});
  }
}

}  // namespace

CodeSize sum_of(const std::vector<TargetTotal>& totals) {
  CodeSize sum;
  for (const TargetTotal& total : totals) sum += total.code;
  return sum;
}

ListReport run_list(const ListRequest& request) {
  if (request.kernels && request.summary) throw UsageError("--summary leaves out the objects, and so their --kernels");
  const std::vector<TargetId> gpus = named_targets(request.gpus);
  CollectRequest reading{.keep_bytes = request.summary};
  reading.plan.depth = request.kernels ? ReadPlan::Depth::Everything : ReadPlan::Depth::Headers;
  reading.plan.all_kernels = request.kernels;
  InputOptions inputs = request.inputs;
  inputs.name_packages = request.summary;

  ListReport report{.listing = make_listing(read_inputs(inputs, std::move(reading))),
                    .inputs = inputs.root.empty() ? inputs.paths : std::vector{inputs.root}};
  report.listing.totals = totals_by_target(report.listing.objects, gpus);
  if (request.summary) summarise(gpus, !inputs.root.empty(), report);
  return report;
}

}  // namespace gfxcheck
