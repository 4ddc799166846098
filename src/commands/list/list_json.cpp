#include "commands/list/list.h"
#include "commands/listing_json.h"

namespace gfxcheck {
namespace {

Json with_totals(Json json, const std::vector<TargetTotal>& totals) {
  add_size_keys(sum_of(totals), json);
  json["targets"] = targets_json(totals);
  return json;
}

Json summary_document(const Listing& listing, const std::vector<PackageSummary>& summary) {
  Json files = Json::array();
  Json packages = Json::array();
  for (const PackageSummary& package : summary) {
    if (!package.name.empty()) packages.push_back(with_totals({{"name", package.name}}, package.totals));
    for (const FileSummary& file : package.files) {
      Json json{{"path", file.path.text()}};
      if (!package.name.empty()) json["package"] = package.name;
      if (file.copy_of) json["copy_of"] = file.copy_of->text();
      files.push_back(with_totals(std::move(json), file.totals));
    }
  }
  Json document = listing_document({.totals = listing.totals, .findings = listing.findings});
  document["files"] = std::move(files);
  document["packages"] = std::move(packages);
  return document;
}

}  // namespace

std::string list_json(const ListReport& report) {
  Json document = report.summary ? summary_document(report.listing, *report.summary) : listing_document(report.listing);
  if (!report.config.empty()) document["config"] = report.config;
  return document_text(document);
}

}  // namespace gfxcheck
