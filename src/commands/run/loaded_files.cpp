#include "commands/run/loaded_files.h"

#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "commands/inputs.h"
#include "support/ranges.h"
#include "verdict/reading_plan.h"

namespace gfxcheck {
namespace {

std::string bytes_at(const std::string& path, uint64_t offset, uint64_t size) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(size, '\0');
  file.seekg(static_cast<std::streamoff>(offset));
  return file.read(bytes.data(), static_cast<std::streamsize>(size)) ? bytes : "";
}

/// Where in a library, which the loader has accepted, the byte at this address comes from.
std::optional<uint64_t> offset_of_address(const std::string& path, uint64_t address) {
  std::ifstream file(path, std::ios::binary);
  Elf64_Ehdr header{};
  Elf64_Phdr segment{};
  file.read(reinterpret_cast<char*>(&header), sizeof header).seekg(static_cast<std::streamoff>(header.e_phoff));
  for (int at = 0; at < header.e_phnum && file.read(reinterpret_cast<char*>(&segment), sizeof segment); ++at) {
    const uint64_t within = address - segment.p_vaddr;
    if (segment.p_type == PT_LOAD && within < segment.p_filesz) return segment.p_offset + within;
  }
  return std::nullopt;
}

/// The inventory has a file once, under one of its names.
std::map<std::string, FileId> ids_by_path(const Inventory& inventory, const std::vector<std::string>& paths,
                                          const ImageNames& image_names) {
  using Inode = std::pair<dev_t, ino_t>;
  const auto inode_of = [](const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 ? std::optional(Inode{status.st_dev, status.st_ino}) : std::nullopt;
  };
  std::map<Inode, FileId> by_inode;
  std::map<std::string, FileId> by_shown_path;
  for (FileId id = 0; id < inventory.files.size(); ++id) {
    by_shown_path[inventory.files[id].path.text()] = id;
    if (const auto inode = inode_of(inventory.files[id].path.text())) by_inode.emplace(*inode, id);
  }
  std::map<std::string, FileId> ids;
  for (const std::string& path : paths) {
    const auto name = image_names.find(path);
    const auto inode = inode_of(path);
    if (name != image_names.end() && by_shown_path.contains(name->second)) ids[path] = by_shown_path[name->second];
    if (inode && by_inode.contains(*inode)) ids[path] = by_inode[*inode];
  }
  return ids;
}

}  // namespace

LoadedFiles::LoadedFiles(const Contents& contents, const ImageNames& image_names, const std::set<TargetId>& gpus,
                         const Progress& progress)
    : contents_(contents),
      image_names_(image_names),
      progress_(progress),
      readings_([this](const std::vector<TargetId>& wanted) { return read(wanted); }) {
  std::set<std::string> paths;
  for (const WatchedProcess* process : contents.processes) {
    for (const LoadedObject& object : process->objects) paths.insert(object.path);
  }
  for (const WatchedCall* call : contents.failures) paths.insert(call->code.path);
  // A program may have removed what it built for itself.
  for (const std::string& path : paths) {
    struct stat status{};
    if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) paths_.push_back(path);
  }
  inventory_ = &readings_.covering(gpus);
  ids_ = ids_by_path(*inventory_, paths_, image_names);
  for (const auto& [path, id] : ids_) loaded_.insert(id);
}

Inventory LoadedFiles::read(const std::vector<TargetId>& gpus) const {
  if (paths_.empty()) return {};
  CollectRequest request{.plan = reading_plan_for(gpus), .follow_references = true, .environment = contents_.variables};
  Inventory inventory = read_inputs({.paths = paths_, .progress = progress_}, std::move(request));
  add_what_was_seen(inventory);
  return inventory;
}

void LoadedFiles::add_what_was_seen(Inventory& inventory) const {
  const FileIds ids = ids_by_path(inventory, paths_, image_names_);
  // Nobody named them, so optional parts stay optional, and it is no fault of theirs to hold no GPU code.
  for (InventoryFile& file : inventory.files) file.named = false;
  for (Input& input : inventory.inputs) input.paths.clear();
  for (const auto& [copy, name] : image_names_) {
    if (ids.contains(copy)) inventory.files[ids.at(copy)].path = name;
  }

  inventory.unmet_needs.clear();
  for (const MissingLibrary& missing : contents_.missing) {
    if (!ids.contains(missing.seeker)) continue;
    inventory.unmet_needs.push_back({.name = missing.name, .needer = ids.at(missing.seeker), .searched_system = true});
  }

  inventory.runtime.reset();
  inventory.clashes.clear();
  for (const WatchedProcess* process : contents_.processes) {
    std::vector<FileId> copies;
    for (const LoadedObject& object : process->objects) {
      if (object.runtime == kHipRuntime && object.is_open && ids.contains(object.path)) {
        add_unique(copies, ids.at(object.path));
      }
    }
    if (!copies.empty() && !inventory.runtime) inventory.runtime = copies.front();
    if (copies.size() > 1 && inventory.clashes.empty() && ids.contains(process->objects.front().path)) {
      inventory.clashes.push_back({ids.at(process->objects.front().path), copies});
    }
  }
}

std::optional<FileId> LoadedFiles::find(const std::string& path) const {
  const auto found = ids_.find(path);
  return found != ids_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<CodePlace> LoadedFiles::place_of(const CodeSource& code) const {
  const auto file = find(code.path);
  if (!file) return std::nullopt;
  const auto offset = code.address ? offset_of_address(code.path, *code.address) : std::nullopt;
  if (!offset) return CodePlace{*file, nullptr};
  return CodePlace{*file, find_where(inventory_->files[*file].contents->units,
                                     [&](const LoadUnit& unit) { return unit.registered && unit.offset == *offset; })};
}

std::optional<CodePlace> LoadedFiles::original_of(const CodeSource& code) const {
  struct stat status{};
  if (!code.in_memory || stat(code.path.c_str(), &status) != 0 || status.st_size == 0) return std::nullopt;
  const auto size = static_cast<uint64_t>(status.st_size);
  for (FileId id = 0; id < inventory_->files.size(); ++id) {
    const InventoryFile& file = inventory_->files[id];
    const auto is_copied = [&](const auto& part) {
      return part.size == size && bytes_at(file.path.text(), part.offset, size) == bytes_at(code.path, 0, size);
    };
    for (const LoadUnit& unit : file.contents->units) {
      if (is_copied(unit) || std::ranges::any_of(unit.objects, is_copied)) return CodePlace{id, &unit};
    }
  }
  return std::nullopt;
}

}  // namespace gfxcheck
