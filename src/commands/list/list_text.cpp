#include <fmt/core.h>

#include <array>

#include "codeobject/demangle.h"
#include "commands/list/list.h"
#include "output/short_paths.h"
#include "support/printable.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string place_of(const ListedObject& listed) {
  const LoadUnit& unit = *listed.unit;
  const CodeObject& object = *listed.object;
  std::string place(to_string(unit.container));
  if (unit.kind == LoadUnit::Kind::Kpack) {
    place += " " + unit.name;
  } else if (listed.file->contents->units.size() > 1) {
    place += " " + std::to_string(listed.unit_index);
  }
  place += fmt::format(" at {:#x}", object.packing ? object.packing->offset : object.offset);
  if (object.packing) place += fmt::format(", {}", to_string(object.packing->codec));
  const bool relocatable = object.header && object.header->type == ObjectHeader::Type::Relocatable;
  if (unit.kind == LoadUnit::Kind::Unlinked || relocatable) place += ", not yet linked";
  if (object.header && object.header->target != object.target)
    place += ", but holds " + to_string(object.header->target);
  return printable(place);
}

std::string kernels_text(const ObjectContents& contents, const Style& style) {
  if (contents.kernels.empty()) return {};
  Rows rows{{style.dim("SGPRs"), style.dim("VGPRs"), style.dim("AGPRs"), style.dim("LDS"), style.dim("scratch"),
             style.dim("wave"), style.dim("kernel")}};
  for (const Kernel& kernel : contents.kernels) {
    auto& row = rows.emplace_back();
    for (const uint32_t number :
         {kernel.sgprs, kernel.vgprs, kernel.agprs, kernel.lds_bytes, kernel.scratch_bytes, kernel.wavefront_size}) {
      row.push_back(std::to_string(number));
    }
    row.push_back(printable(demangle(kernel.name)) + (kernel.hostcall ? "  [hostcall]" : ""));
  }
  return table_text(rows, "      ");
}

std::string file_text(std::span<const ListedObject> objects, const Style& style) {
  Rows rows;
  rows.reserve(objects.size());
  for (const ListedObject& listed : objects) {
    constexpr size_t kSizeWidth = 10;
    const CodeObject& object = *listed.object;
    std::string size = human_size(object.size);
    size.insert(0, kSizeWidth - std::min(kSizeWidth, size.size()), ' ');
    std::array cells{
        printable(to_string(object.target)),
        object.header ? "v" + std::to_string(object.header->version) : std::string(to_string(object.format)),
        std::move(size), place_of(listed)};
    rows.emplace_back(std::make_move_iterator(cells.begin()), std::make_move_iterator(cells.end()));
  }
  const std::string table = table_text(rows, "  ");
  const std::vector<std::string_view> lines = split(table, "\n");
  std::string text = style.bold(objects.front().path().text()) + "\n";
  for (size_t index = 0; index < objects.size(); ++index) {
    text.append(lines[index]) += '\n';
    if (objects[index].object->contents) text += kernels_text(*objects[index].object->contents, style);
  }
  return text;
}

std::string objects_text(const Listing& listing, const Style& style) {
  std::string text;
  for (std::span rest = listing.objects; !rest.empty();) {
    size_t count = 1;
    const auto same_file = [&](const ListedObject& other) {
      return other.file == rest[0].file &&
             (other.unit->name == rest[0].unit->name || other.unit->kind == LoadUnit::Kind::Kpack);
    };
    while (count < rest.size() && same_file(rest[count])) ++count;
    text += file_text(rest.first(count), style) + "\n";
    rest = rest.subspan(count);
  }
  return text;
}

std::vector<std::string> summary_row(std::string name, const std::vector<TargetTotal>& totals) {
  std::vector<std::string> targets;
  targets.reserve(totals.size());
  for (const TargetTotal& total : totals) targets.push_back(to_string(total.target));
  const CodeSize code = sum_of(totals);
  return {human_size(code.size), human_size(code.stored_size), std::move(name), printable(join(targets))};
}

std::string summary_text(const std::vector<PackageSummary>& packages, const std::vector<std::string>& inputs,
                         const Style& style) {
  if (packages.empty()) return {};
  const ShortPaths paths(style.verbose ? std::vector<std::string>() : inputs);
  Rows rows{{"Size", "Stored", "File", "Targets"}};
  for (const PackageSummary& package : packages) {
    if (!package.name.empty()) rows.push_back(summary_row(style.bold(package.name), package.totals));
    const auto name_of = [&](const ShownPath& path) {
      const bool is_within = path.is_member() && path.archive().text() == package.name;
      return printable(is_within ? path.text().substr(package.name.size() + 1) : paths.of(path.text()));
    };
    for (const FileSummary& file : package.files) {
      rows.push_back(summary_row((package.name.empty() ? "" : "  ") + name_of(file.path), file.totals));
      if (file.copy_of) rows.back().back() = "a copy of " + name_of(*file.copy_of);
    }
  }
  return headed_table(std::move(rows), style) + "\n";
}

std::string saving_words(const CodeSize& spare) {
  std::string stored = human_size(spare.stored_size);
  if (spare.download_size == spare.stored_size) return stored;
  return fmt::format("about {} of download, and {} unpacked", human_size(spare.download_size), stored);
}

std::string totals_text(const ListReport& report, const Style& style) {
  Rows rows{{"Target", "Objects", "Size", "Stored"}};
  CodeSize spare;
  for (const TargetTotal& total : report.listing.totals) {
    const CodeSize& code = total.code;
    if (total.needed == false) spare += code;
    rows.push_back({printable(to_string(total.target)), std::to_string(code.objects), human_size(code.size),
                    human_size(code.stored_size), total.needed == false ? "not needed by the GPUs named" : ""});
  }
  const CodeSize all = sum_of(report.listing.totals);
  std::string sentences = fmt::format("{}, {}.", counted(all.objects, "code object"), human_size(all.size));
  if (spare.stored_size > 0) sentences += fmt::format(" Leaving out what is not needed saves {}.", saving_words(spare));
  if (report.copies.stored_size > 0)
    sentences += fmt::format(" Links in place of the copies would save {}.", saving_words(report.copies));
  return headed_table(std::move(rows), style) + "\n" + hanging_line("", sentences, style);
}

}  // namespace

std::string list_text(const ListReport& report, const Style& style) {
  const Listing& listing = report.listing;
  std::vector<std::string> parts;
  if (!listing.objects.empty()) {
    const std::string files =
        report.summary ? summary_text(*report.summary, report.inputs, style) : objects_text(listing, style);
    parts.push_back(files + totals_text(report, style));
  } else if (listing.findings.empty()) {
    parts.emplace_back("No AMD GPU code was found.\n");
  }
  for (const Finding& finding : listing.findings) parts.push_back(finding_text(finding, style));
  return join(parts, "\n") + settings_line(report.config);
}

}  // namespace gfxcheck
