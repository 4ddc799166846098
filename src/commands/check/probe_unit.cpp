#include "commands/check/probe_unit.h"

#include <fcntl.h>

#include <algorithm>
#include <set>

#include "codeobject/demangle.h"
#include "commands/check/probe_library.h"
#include "container/objects.h"
#include "probe/probe_error.h"
#include "rules/code/selection.h"

namespace gfxcheck {
namespace {

/// The one kernel that may load and still be refused at its launch, or null.
const Kernel* kernel_worth_launching(const CodeObject* object) {
  if (object == nullptr || !object->contents || object->contents->most_lds_kernels.empty()) return nullptr;
  return &object->contents->most_lds_kernels.front();
}

ProbeNames names_asked_for(const LoadUnit& unit, const CodeObject* object) {
  ProbeNames names;
  // HIP finds no kernel of a version 2 object by name, which the rules warn of.
  if (object == nullptr || !object->contents || object->header->version == 2) return names;
  for (const Kernel& kernel : object->contents->kernels) {
    if (!kernel.name.empty()) names.kernels.push_back(kernel.name);
  }
  if (unit.expected && unit.expected->source == ExpectedNames::Source::Host) {
    const std::set<std::string> own(names.kernels.begin(), names.kernels.end());
    std::ranges::copy_if(unit.expected->kernels, std::back_inserter(names.kernels),
                         [&](const std::string& name) { return !own.contains(name); });
    names.variables = unit.expected->variables;
    names.registered = true;
  }
  return names;
}

class UnitLoader {
 public:
  UnitLoader(const ProbedDevice& device, const InventoryFile& file, const LoadUnit& unit, const InputOptions& options)
      : device_(device), file_(file), unit_(unit), opener_(file.bytes, options.limits) {
    if (const auto path = path_on_disk(file, options)) {
      on_disk_ = Descriptor(open(path->c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    }
  }

  UnitAnswer load_bundle(const CodeObject* entry) {
    if (on_disk_) return load({on_disk_.get(), unit_.offset, unit_.size, unit_.registered}, entry);
    return load_copy(file_.bytes.slice(unit_.offset, unit_.size, "a bundle"), entry);
  }

  UnitAnswer load_object(const CodeObject& object) {
    if (on_disk_ && !object.packing) return load({on_disk_.get(), object.offset, object.size}, &object);
    return load_copy(opener_.open(object), &object);
  }

 private:
  UnitAnswer load_copy(const Bytes& bytes, const CodeObject* object) {
    const Descriptor copy = memory_file();
    write_all(copy.get(), bytes, "a file in memory");
    return load({copy.get(), 0, bytes.size()}, object);
  }

  UnitAnswer load(const ProbeImage& image, const CodeObject* object) {
    ProbeNames names = names_asked_for(unit_, object);
    const Kernel* doubtful = kernel_worth_launching(object);
    if (doubtful != nullptr && device_.is_virtual) names.launched = doubtful->name;
    HipAnswer answer = device_.session.load(device_.index, image, names);
    if (!answer.symbol.empty()) answer.log.insert(answer.log.begin(), "asked for " + demangle(answer.symbol));
    return {std::move(answer), doubtful != nullptr && !device_.is_virtual};
  }

  const ProbedDevice& device_;
  const InventoryFile& file_;
  const LoadUnit& unit_;
  ObjectOpener opener_;
  Descriptor on_disk_;
};

}  // namespace

std::optional<UnitAnswer> probe_unit(const ProbedDevice& device, const UnitContext& context, const LoadUnit& unit,
                                     const InputOptions& options) try {
  const InventoryFile& file = context.inventory.files[context.file];
  if (file.contents->is_windows()) throw ProbeError("it is a Windows file, and only Linux's runtime can be asked");
  UnitLoader loader(device, file, unit, options);
  std::vector<const CodeObject*> objects = selected_objects(unit, context.situation.gpu, context.situation.release);
  // A bundle goes whole, so that HIP does the selecting. Ours only tells which kernels to look for.
  if (unit.kind == LoadUnit::Kind::Bundle) return loader.load_bundle(objects.empty() ? nullptr : objects.front());
  if (unit.kind == LoadUnit::Kind::Unlinked) return std::nullopt;
  // A program hands its one object over whether or not it fits.
  if (unit.kind == LoadUnit::Kind::Bare && !unit.objects.empty()) objects = {&unit.objects.front()};
  std::optional<UnitAnswer> whole;
  for (const CodeObject* object : objects) {
    const bool lacked_launch = whole && whole->lacks_launch;
    whole = loader.load_object(*object);
    whole->lacks_launch = whole->lacks_launch || lacked_launch;
    if (!whole->hip.succeeded()) break;
  }
  return whole;
} catch (const std::runtime_error& error) {
  return UnitAnswer{{.kind = HipAnswer::Kind::Trouble, .text = error.what()}};
}

}  // namespace gfxcheck
