#include "container/expected_names.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "container/objects.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

/// Collects the names of one unit. A large library registers megabytes of them, and only those that some object lacks
/// can matter to a rule.
class NameCollector {
 public:
  /// `unit` is null if the objects are in other files.
  NameCollector(ExpectedNames::Source source, const LoadUnit* unit, const ReadPlan& plan)
      : names_{source}, keeps_all_(unit == nullptr || plan.all_kernels) {
    if (keeps_all_) return;
    for (const CodeObject& object : unit->objects) {
      if (object.contents) objects_.push_back(object.contents.get());
    }
  }

  bool matters(std::string_view name, bool is_kernel) const {
    const auto has_it = [&](const ObjectContents* object) {
      return (is_kernel ? object->kernel_names : object->variable_names).contains(name);
    };
    return keeps_all_ || !std::ranges::all_of(objects_, has_it);
  }

  void add(std::string name, bool is_kernel) {
    (is_kernel ? names_.kernels : names_.variables).push_back(std::move(name));
  }

  std::shared_ptr<const ExpectedNames> finish() { return std::make_shared<ExpectedNames>(std::move(names_)); }

 private:
  ExpectedNames names_;
  bool keeps_all_;
  std::vector<const ObjectContents*> objects_;
};

/// Reads NUL-terminated strings at rising addresses, many with each read.
class StringSweep {
 public:
  StringSweep(const ElfFile& file, const Limits& limits) : file_(file), limits_(limits) {}

  std::string_view at(uint64_t address) {
    constexpr uint64_t kUsualWindow = 64 * 1024;
    std::string_view text = window_.string_at(address - window_start_, SIZE_MAX);
    for (uint64_t size = kUsualWindow; address - window_start_ + text.size() >= window_.size(); size *= 2) {
      const Bytes rest = rest_of_section(address);
      if (size / 2 > std::max(rest.size(), kUsualWindow))
        throw rest.corrupt(0, "a name that it registers is not there");
      enforce(limits_, &Limits::table, size / 2, "the size of a registered name");
      window_ = rest.first(size).load();
      window_start_ = address;
      text = window_.string_at(0, SIZE_MAX);
    }
    return text;
  }

 private:
  /// No further, since the GPU code may come next, of which a package's reader keeps only some.
  Bytes rest_of_section(uint64_t address) const {
    const auto* section = find_where(file_.sections(), [&](const elf::Elf64_Shdr& each) {
      return (each.sh_flags & elf::SHF_ALLOC) != 0 && takes_room(each) && address - each.sh_addr < each.sh_size;
    });
    const Bytes rest = file_.at_address(address);
    return section != nullptr ? rest.first(section->sh_addr + section->sh_size - address) : rest;
  }

  const ElfFile& file_;
  const Limits& limits_;
  Buffer window_;
  uint64_t window_start_ = 0;
};

/// A bundle or kpack entry, and the wrappers that point to it: with -fgpu-rdc, one for each source file.
struct Registered {
  std::shared_ptr<const ExpectedNames>* result = nullptr;
  const LoadUnit* unit = nullptr;
  std::vector<size_t> wrappers;
};

std::vector<Registered> registered_bundles(const ElfFile& host, const elf::Elf64_Shdr& section, const Limits& limits,
                                           FileContents& contents) {
  std::map<uint64_t, std::vector<size_t>> wrappers_by_offset;
  const std::vector<uint64_t> targets = wrapper_targets(host, section, limits);
  for (size_t index = 0; index < targets.size(); ++index) {
    wrappers_by_offset[host.at_address(targets[index]).start()].push_back(index);
  }
  std::vector<Registered> bundles;
  for (LoadUnit& unit : contents.units) {
    const auto found = wrappers_by_offset.find(unit.offset);
    if (unit.registered && found != wrappers_by_offset.end()) bundles.push_back({&unit.expected, &unit, found->second});
  }
  return bundles;
}

std::vector<Registered> registered_kpack_entries(const std::vector<FatbinWrapper>& wrappers, KpackReference& kpack) {
  kpack.expected.resize(kpack.bundle_indexes.size());
  std::vector<Registered> entries;
  for (size_t index = 0; index < wrappers.size() && entries.size() < kpack.expected.size(); ++index) {
    if (wrappers[index].magic != FatbinWrapper::kKpackMagic) continue;
    entries.push_back({&kpack.expected[entries.size()], nullptr, {index}});
  }
  return entries;
}

struct NameToCollect : RegisteredName {
  size_t collector = 0;
};

void collect_names(const ElfFile& host, std::vector<NameToCollect> names, const ReadPlan& plan,
                   std::vector<NameCollector>& collectors) {
  constexpr size_t kNamesPerTask = 2048;
  // Linkers merge and reorder strings, so one bundle's names may lie anywhere among the others. Most are in
  // order already, which a merge sort gains from.
  std::ranges::stable_sort(names, {}, &NameToCollect::address);
  std::vector<std::vector<std::pair<const NameToCollect*, std::string>>> kept(1 + names.size() / kNamesPerTask);
  std::atomic<uint64_t> total_size = 0;
  plan.for_each(kept.size(), [&](size_t task) {
    StringSweep strings(host, plan.limits);
    const auto rest = std::span(names).subspan(task * kNamesPerTask);
    for (const NameToCollect& name : rest.first(std::min(rest.size(), kNamesPerTask))) {
      const std::string_view text = strings.at(name.address);
      enforce(plan.limits, &Limits::table, total_size += text.size(), "the size of the registered names");
      if (collectors[name.collector].matters(text, name.is_kernel)) kept[task].emplace_back(&name, text);
    }
  });
  for (auto& of_task : kept) {
    for (auto& [name, text] : of_task) collectors[name->collector].add(std::move(text), name->is_kernel);
  }
}

void expect_all_entries_kernels(LoadUnit& unit, const Bytes& file, const ReadPlan& plan) {
  std::vector<const CodeObject*> entries;
  for (const CodeObject& object : unit.objects) {
    if (object.header && !object.problem) entries.push_back(&object);
  }
  if (entries.size() < 2 || std::ranges::none_of(entries, [](const CodeObject* entry) { return !!entry->contents; })) {
    return;
  }
  std::ranges::sort(entries, {}, &CodeObject::offset);
  ObjectOpener opener(file, plan.limits, file.start());
  std::set<std::string> kernels;
  for (const CodeObject* entry : entries) {
    try {
      for (std::string& name : read_kernel_names(opener.open(*entry), plan.limits)) kernels.insert(std::move(name));
    } catch (const InputError& error) {
      // Damage to an entry concerns only the GPUs that select it.
      if (error.kind() == Problem::Kind::Unreadable) throw;
    }
  }
  NameCollector collector(ExpectedNames::Source::OtherTargets, &unit, plan);
  for (const std::string& name : kernels) {
    if (collector.matters(name, true)) collector.add(name, true);
  }
  unit.expected = collector.finish();
}

}  // namespace

void expect_registered_names(const ElfFile& host, const elf::Elf64_Shdr& wrappers, const Registrations& registrations,
                             const ReadPlan& plan, FileContents& contents) {
  std::vector<Registered> targets =
      contents.kpack_reference
          ? registered_kpack_entries(read_wrappers(host.content(wrappers), plan.limits), *contents.kpack_reference)
          : registered_bundles(host, wrappers, plan.limits, contents);
  std::erase_if(targets, [&](const Registered& target) {
    return std::ranges::any_of(target.wrappers, [&](size_t index) { return !registrations[index]; });
  });

  std::vector<NameCollector> collectors;
  std::vector<NameToCollect> names;
  for (const Registered& target : targets) {
    for (const size_t index : target.wrappers) {
      for (const RegisteredName& name : *registrations[index]) names.push_back({name, collectors.size()});
    }
    collectors.emplace_back(ExpectedNames::Source::Host, target.unit, plan);
  }
  collect_names(host, std::move(names), plan, collectors);
  for (size_t index = 0; index < targets.size(); ++index) *targets[index].result = collectors[index].finish();
}

void expect_other_targets_kernels(const Bytes& file, const ReadPlan& plan, FileContents& contents) {
  std::vector<LoadUnit*> bundles;
  for (LoadUnit& unit : contents.units) {
    if (unit.kind == LoadUnit::Kind::Bundle && !unit.expected && unit.objects.size() > 1) bundles.push_back(&unit);
  }
  plan.for_each(bundles.size(), [&](size_t index) { expect_all_entries_kernels(*bundles[index], file, plan); });
}

}  // namespace gfxcheck
