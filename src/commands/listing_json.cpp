#include "commands/listing_json.h"

#include "codeobject/demangle.h"

namespace gfxcheck {
namespace {

Json kernel_json(const Kernel& kernel) {
  return {{"name", demangle(kernel.name)},   {"symbol", kernel.name},
          {"sgprs", kernel.sgprs},           {"vgprs", kernel.vgprs},
          {"agprs", kernel.agprs},           {"lds", kernel.lds_bytes},
          {"scratch", kernel.scratch_bytes}, {"wavefront_size", kernel.wavefront_size},
          {"hostcall", kernel.hostcall}};
}

Json object_json(const ListedObject& listed) {
  const CodeObject& object = *listed.object;
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(12);
  json["path"] = listed.path().text();
  json["target"] = to_string(object.target);
  json["version"] = object.header ? object.header->version : 0;
  json["size"] = object.size;
  json["format"] = to_string(object.format);
  json["unit"] = listed.unit_index;
  json["offset"] = object.packing ? object.packing->offset : object.offset;
  json["compressed"] = object.packing.has_value();
  json["linked"] = listed.unit->kind != LoadUnit::Kind::Unlinked && object.header &&
                   object.header->type == ObjectHeader::Type::Linked;
  if (!listed.output.empty()) json["output"] = listed.output;
  if (object.contents) {
    Json& kernels = json["kernels"] = Json::array();
    for (const Kernel& kernel : object.contents->kernels) kernels.push_back(kernel_json(kernel));
  }
  return json;
}

}  // namespace

void add_size_keys(const CodeSize& code, Json& json) {
  json["objects"] = code.objects;
  json["size"] = code.size;
  json["stored_size"] = code.stored_size;
  json["download_size"] = code.download_size;
}

Json targets_json(const std::vector<TargetTotal>& totals) {
  Json targets = Json::array();
  for (const TargetTotal& total : totals) {
    Json json{{"target", to_string(total.target)}};
    add_size_keys(total.code, json);
    if (total.needed) json["needed"] = *total.needed;
    targets.push_back(std::move(json));
  }
  return targets;
}

Json listing_document(const Listing& listing) {
  Json objects = Json::array();
  for (const ListedObject& listed : listing.objects) objects.push_back(object_json(listed));
  Json document = new_document();
  // An ordered object copies its values when it grows.
  document.get_ref<Json::object_t&>().reserve(8);
  document["code_objects"] = std::move(objects);
  document["targets"] = targets_json(listing.totals);
  document["findings"] = findings_json(listing.findings);
  return document;
}

}  // namespace gfxcheck
