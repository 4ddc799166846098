#include <set>

#include "commands/supports/supports.h"
#include "findings/catalogue.h"
#include "output/json.h"
#include "rocm/product.h"

namespace gfxcheck {
namespace {

Json limit_json(const SupportLimit& limit) {
  Json json{{"name", limit.name}, {"code", to_string(limit.code)}};
  if (!limit.path.text().empty()) json["path"] = limit.path.text();
  if (!limit.package.empty()) json["package"] = limit.package;
  return json;
}

Json row_json(const SupportTable& table, const SupportRow& row, bool by_package) {
  Json json{{"gpu", short_name(row.gpu)},
            {"products", product_series(row.gpu.processor)},
            {"status", to_string(row.status)},
            {"rocm", row.releases}};
  if (!row.override_value.empty()) json["override"] = row.override_value;
  Json paths = Json::array();
  Json limits = Json::array();
  std::set<ShownPath> seen;
  for (const SupportLimit& limit : row.limits) {
    if (!limit.path.text().empty() && seen.insert(limit.path).second) paths.push_back(limit.path.text());
    limits.push_back(limit_json(limit));
  }
  json["limited_by"] = std::move(paths);
  json["limits"] = std::move(limits);
  if (!by_package) return json;
  json["packages"] = Json::array();
  for (const std::string& package : table.packages)
    json["packages"].push_back({{"name", package}, {"status", to_string(status_of_package(row, package))}});
  return json;
}

}  // namespace

std::string supports_json(const SupportTable& table, bool by_package) {
  Json document = new_document();
  document["gpus"] = Json::array();
  for (const SupportRow& row : table.rows) document["gpus"].push_back(row_json(table, row, by_package));
  if (!table.own_release.empty()) document["own_rocm"] = table.own_release;
  document["findings"] = findings_json(table.findings);
  document["unchecked_libraries"] = table.unchecked_libraries;
  if (!table.config.empty()) document["config"] = table.config;
  return document_text(document);
}

}  // namespace gfxcheck
