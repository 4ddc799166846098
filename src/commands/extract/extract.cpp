#include "commands/extract/extract.h"

#include <fmt/core.h>

#include "container/objects.h"
#include "findings/fault.h"
#include "io/output_folder.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

const char* ending_for(const CodeObject& object) {
  switch (object.format) {
    case CodeObject::Format::Elf: return ".co";
    case CodeObject::Format::Bitcode: return ".bc";
    case CodeObject::Format::Spirv: return ".spv";
    case CodeObject::Format::ForeignElf:
    case CodeObject::Format::Other: break;
  }
  return ".bin";
}

}  // namespace

Listing run_extract(const ExtractRequest& request) {
  if (request.output.empty()) throw UsageError("name the folder to write to: --output DIR");
  const std::vector<TargetId> gpus = named_targets(request.gpus);
  Listing listing = make_listing(read_inputs(request.inputs, {.keep_bytes = true}));
  if (!gpus.empty()) {
    std::erase_if(listing.objects,
                  [&](const ListedObject& listed) { return !runs_on_any(listed.object->target, gpus); });
  }

  OutputFolder folder(request.output);
  const InventoryFile* current = nullptr;
  std::optional<ObjectOpener> opener;
  for (ListedObject& listed : listing.objects) {
    if (std::exchange(current, listed.file) != listed.file) opener.emplace(listed.file->bytes, request.inputs.limits);
    if (request.inputs.progress) request.inputs.progress(listed.file->path.text());
    const std::string stem = fmt::format("{}.{}.{}", listed.path().name().substr(0, 160), listed.unit_index,
                                         to_string(listed.object->target).substr(0, 48));
    try {
      listed.output = folder.write(stem, ending_for(*listed.object), opener->open(*listed.object));
    } catch (const InputError& error) {
      listing.findings.push_back(problem_finding(listed.path(), error.problem()));
      if (error.kind() == Problem::Kind::Unreadable) break;
    }
  }
  std::erase_if(listing.objects, [](const ListedObject& listed) { return listed.output.empty(); });
  listing.totals = totals_by_target(listing.objects, {});
  return listing;
}

}  // namespace gfxcheck
