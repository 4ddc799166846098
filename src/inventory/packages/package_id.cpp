#include "inventory/packages/package_id.h"

#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// NAME-VERSION-MORE, where only the name of an rpm or a conda package may hold dashes; or Debian's NAME_VERSION_MORE.
size_t end_of_package_name(PackageId::Kind kind, std::string_view stem) {
  if (kind == PackageId::Kind::Deb && contains(stem, "_")) return stem.find('_');
  const size_t last = stem.rfind('-');
  const size_t last_but_one = last == 0 || last == std::string_view::npos ? last : stem.rfind('-', last - 1);
  const bool counts_from_end = kind == PackageId::Kind::Rpm || kind == PackageId::Kind::Conda;
  for (size_t at = counts_from_end && last_but_one < last ? last_but_one : 1; at + 1 < stem.size(); ++at) {
    if (stem[at] == '-' && is_digit(stem[at + 1])) return at;
  }
  return stem.size();
}

}  // namespace

std::shared_ptr<const PackageId> id_from_name(PackageId::Kind kind, std::string_view name) {
  const std::string_view stem = name.substr(0, name.rfind('.'));
  const size_t end = end_of_package_name(kind, stem);
  PackageId id{kind, std::string(stem.substr(0, end))};
  if (end < stem.size()) id.version = split(stem.substr(end + 1), stem.substr(end, 1)).front();
  if (kind == PackageId::Kind::Wheel) {
    // As pip spells it. A wheel saved from a link keeps the link's escape for "+".
    id.name = replace_all(replace_all(lowercase(id.name), "_", "-"), ".", "-");
    id.version = replace_all(id.version, "%2B", "+");
  }
  return std::make_shared<const PackageId>(std::move(id));
}

std::shared_ptr<const PackageId> id_from_control(std::string_view control) {
  PackageId id{PackageId::Kind::Deb};
  for (const std::string_view line : split(control, "\n")) {
    const size_t colon = line.find(':');
    const std::string field = lowercase(line.substr(0, colon));
    if (field == "package") id.name = trim(line.substr(colon + 1));
    if (field == "version") id.version = trim(line.substr(colon + 1));
  }
  return id.name.empty() ? nullptr : std::make_shared<const PackageId>(std::move(id));
}

void install_if_wheel(Package& package, std::string_view name) {
  if (name.ends_with(".whl")) package.id = id_from_name(PackageId::Kind::Wheel, name);
  std::vector<std::pair<std::string, std::string>> moves;
  for (const auto& [path, member] : package.members) {
    const auto parts = split(path, "/");
    if (parts.size() == 3 && parts[1].ends_with(".dist-info") && !package.id) {
      package.id = id_from_name(PackageId::Kind::Wheel, parts[1]);
    }
    // pip installs NAME.data/platlib/X as X.
    if (parts.size() > 3 && parts[1].ends_with(".data") && (parts[2] == "platlib" || parts[2] == "purelib")) {
      moves.emplace_back(path, path.substr(parts[1].size() + parts[2].size() + 2));
    }
  }
  if (!package.id) return;
  for (const auto& [stored, installed] : moves) {
    // Where two members would meet, both are kept and judged.
    if (package.members.contains(installed)) continue;
    auto member = package.members.extract(stored);
    member.key() = installed;
    member.mapped().stored_name = stored.substr(1);
    package.members.insert(std::move(member));
  }
}

}  // namespace gfxcheck
