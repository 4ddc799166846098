#include "commands/explain/explanation.h"
#include "commands/explain/table_facts.h"
#include "output/json.h"

namespace gfxcheck {
namespace {

void add_processor(Json& json, const Processor& processor) {
  json["family"] = processor.family;
  json["features"] = feature_names(processor);
  const auto name_of = [](const Release* release) { return release != nullptr ? Json(release->name) : Json(); };
  json["first_rocm"] = name_of(first_release_knowing(processor));
  json["last_rocm"] = name_of(last_release(processor));
  if (processor.has(kGeneric)) {
    json["processors"] = processors_covered_by(processor);
    return;
  }
  json["generic"] = processor.generic.empty() ? Json() : Json(processor.generic);
  json["products"] = Json::array();
  for (const Product* product : products_of(processor.name)) json["products"].push_back(product->name);
  json["pci_ids"] = pci_id_names(processor);
  const auto fix = best_override(processor);
  json["fixes"] = fixes_json(fix ? std::vector{*fix} : std::vector<Fix>());
}

Json topic_json(const Topic& topic) {
  const Explanation explanation = explain(topic);
  Json json{{"kind", explanation.kind}, {"name", explanation.name}, {"summary", explanation.summary}};
  if (const auto* error = std::get_if<HipError>(&topic)) json["hip_error"] = error->number;
  if (const auto* gpu = std::get_if<NamedGpu>(&topic)) add_processor(json, *gpu->target.info());
  if (const auto* release = std::get_if<Release>(&topic)) json["basis"] = to_string(release->basis);
  if (const auto* family = std::get_if<FamilyTopic>(&topic)) {
    for (const Processor* member : family_members(family->name)) json["processors"].push_back(member->name);
  }
  json["details"] = Json::array();
  for (const Detail& detail : explanation.details) {
    json["details"].push_back({{"label", detail.label}, {"text", detail.text}});
  }
  json["text"] = explanation.text;
  return json;
}

}  // namespace

std::string explanations_json(const std::vector<Topic>& topics) {
  Json document = new_document();
  document["topics"] = Json::array();
  for (const Topic& topic : topics) document["topics"].push_back(topic_json(topic));
  return document_text(document);
}

}  // namespace gfxcheck
