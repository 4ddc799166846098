#include "commands/explain/reference.h"

#include <fmt/core.h>

#include "commands/explain/table_facts.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using Row = std::vector<std::string>;

// The first row is the heading. Every cell comes from the tables, so none needs escaping.
std::string markdown_table(const std::vector<Row>& rows) {
  std::string text;
  for (const Row& row : rows) {
    text += "| " + join(row, " | ") + " |\n";
    if (&row == rows.data()) text += "|" + join(Row(row.size(), "---"), "|") + "|\n";
  }
  return text;
}

std::vector<Topic> finding_topics() { return {catalogue().begin(), catalogue().end()}; }

std::string findings_overview() {
  std::vector<Row> rows;
  for (const CatalogueEntry& entry : catalogue()) rows.push_back({std::string(entry.name), std::string(entry.summary)});
  return table_text(rows);
}

std::string findings_page() {
  std::vector<Row> rows{{"Code", "Cause", "Verdict as an error"}};
  std::string pages;
  for (const CatalogueEntry& entry : catalogue()) {
    rows.push_back(
        {fmt::format("[`{0}`](#{0})", entry.name), std::string(entry.summary), entry.incomplete ? "unknown" : "fail"});
    pages += fmt::format("\n## {}\n\n{}.\n\n{}\n", entry.name, entry.summary, entry.page);
  }
  std::vector<Row> errors{{"Error", "Name and text", "When"}};
  for (const HipError& error : hip_errors()) {
    errors.push_back({std::to_string(error.number), fmt::format("`{}`, \"{}\"", error.name, error.text),
                      std::string(error.meaning)});
  }
  return fmt::format(R"(# Findings

`check`, `doctor` and `triage` share these codes. `gfxcheck explain CODE` prints a code's section.

{}{}
## HIP errors

`gfxcheck explain` takes an error's number, name or text.

{}
## Setting a variable

{}
)",
                     markdown_table(rows), pages, markdown_table(errors), how_to_set("NAME=VALUE"));
}

std::vector<Topic> gpu_topics() {
  std::vector<Topic> topics;
  for (const Processor& processor : all_processors()) {
    topics.emplace_back(NamedGpu{.target = with_usual_features({std::string(processor.name)})});
  }
  return topics;
}

std::string gpus_overview() {
  std::vector<Row> rows{{"Processor", "Family", "ROCm", "Products"}};
  for (const Processor& processor : all_processors()) {
    if (processor.has(kGeneric)) continue;
    rows.push_back({std::string(processor.name), std::string(processor.family), release_range(processor),
                    std::string(product_series(processor.name))});
  }
  return table_text(rows) + "\nEvery product of a processor: gfxcheck explain gfx1030\n";
}

std::string override_cell(const Processor& processor) {
  const auto fix = best_override(processor);
  return fix ? fmt::format("{}, {}", fix->value, fix->risk == OverrideRisk::Safe ? "safe" : "risky") : "";
}

constexpr std::string_view kGpuNames = R"(# GPUs

## Naming a GPU

`--gpu` and `gfxcheck explain` take these names in any letter case, separated by commas or semicolons. Blanks also
separate processors and families.

| Kind | Examples |
|---|---|
| Processor or target id | `gfx1030`, `gfx90a:xnack+`, `gfx90a-xnack+`, `amdgcn-amd-amdhsa--gfx90a` |
| Product | `RX 6800XT`, `7900 xtx`, `MI250X`, `AMD Radeon(TM) 780M Graphics` |
| CPU with integrated graphics | `Ryzen 7 7840U`, `Ryzen AI Max+ 395` |
| Code name | `Navi 21`, `Strix Halo` |
| PCI id, as `lspci -nn` prints it | `1002:73bf` |
| Family | `rdna3`, `CDNA 2`, `vega` (for `gcn5`) |

A feature that is not named takes its usual setting: xnack off, sramecc on. A name that fits several processors
(`7600`, `Vega 8`, `RX 7000`) is refused with its candidates, and a mistyped one with a suggestion. A generic target is
not a GPU, so `--gpu` refuses it.

A family stands for its processors that a known product reports: `cdna3` is gfx942 without the early gfx940 and gfx941.
`rdna3` does not include `rdna3.5`.
)";

constexpr std::string_view kGpuSources = R"(## Sources

The tables are model-compiled, and none of their rows was checked on hardware.

| Facts | Source |
|---|---|
| Processors, features, generic targets | LLVM's AMDGPU back end; a test compares the table with LLVM's tools |
| PCI ids and the names behind them | The PCI ID Repository's `pci.ids`, and libdrm's `amdgpu.ids` |
| The processor behind a PCI id, up to gfx1035 | The table in ROCm's driver library (ROCT-Thunk-Interface, `topology.c`) |
| The processor behind a newer chip | LLVM's User Guide for the AMDGPU Backend, ROCm's GPU specifications, and users' public reports |
| The graphics in each Ryzen series | The Linux kernel's amdgpu documentation |

Single CPU models are placed by their series, and a few older, Apple-only and newer products by their chip, without a
source for each. Where LLVM's guide and the runtime differ, the runtime counts: it reports every Hawaii as gfx701, every
Tonga as gfx802 and every Raven as gfx902. Sources disagree on the Ryzen AI 5 330, so it is under two processors.
`rocminfo` or `gfxcheck doctor` on the machine itself settles any doubt.
)";

std::string gpus_page() {
  std::vector<Row> processors{{"Processor", "Family", "Features", "ROCm", "Override"}};
  std::vector<Row> generics{{"Target", "Covers", "ROCm"}};
  std::vector<Row> products{{"Processor", "Products", "Code names", "PCI device ids"}};
  for (const Processor& processor : all_processors()) {
    const std::string name(processor.name);
    if (processor.has(kGeneric)) {
      generics.push_back({name, join(processors_covered_by(processor)), release_range(processor)});
      continue;
    }
    processors.push_back({name, std::string(processor.family), join(feature_names(processor)), release_range(processor),
                          override_cell(processor)});
    const Row row{name, join(product_lines(processor), "; "), join(code_names_of(name)),
                  replace_all(join(pci_id_names(processor), " "), "1002:", "")};
    if (!row[1].empty() || !row[2].empty()) products.push_back(row);
  }
  return fmt::format(R"({}
## Processors

"ROCm" gives the releases, from 5.0 on, whose runtime knows the processor. That is neither official support nor a
promise that the libraries have code for it. "Override" is the first value of `HSA_OVERRIDE_GFX_VERSION` to try where a
file has no code for the processor.

{}
## Generic targets

{}
## Products

A Ryzen PRO is listed without that word. Ryzen F models have no graphics. The RX 6750 GRE 10GB is gfx1032
on Linux, and gfx1031 on Windows.

{}
{})",
                     kGpuNames, markdown_table(processors), markdown_table(generics), markdown_table(products),
                     kGpuSources);
}

std::vector<Topic> release_topics() { return {all_releases().begin(), all_releases().end()}; }

std::vector<Row> release_rows(std::vector<Detail> (*facts)(const Release&)) {
  std::vector<Row> rows{{"Release"}};
  for (const Detail& fact : facts(all_releases().front())) rows.front().push_back(fact.label);
  for (const Release& release : all_releases()) {
    rows.push_back({release.name});
    for (const Detail& fact : facts(release)) rows.back().push_back(fact.text);
  }
  return rows;
}

std::vector<Detail> basis_and_processors(const Release& release) {
  std::vector<std::string> gained;
  std::vector<std::string> lost;
  const Release* before = nullptr;
  for (const Release& other : all_releases()) {
    if (other.name == release.name) break;
    if (!other.debian) before = &other;
  }
  for (const Processor& processor : all_processors()) {
    if (processor.has(kGeneric) || processor.has(kSinceUnconfirmed)) continue;
    const bool was_known = before != nullptr && before->knows(processor);
    if (release.knows(processor) != was_known) (was_known ? lost : gained).emplace_back(processor.name);
  }
  const bool first = before == nullptr;
  return {{"HIP", to_string(release.hip_version)},
          {"Basis", std::string(to_string(release.basis))},
          {"Gains", first ? fmt::format("most from {} to {}", gained.front(), gained.back()) : join(gained)},
          {"Loses", join(lost)}};
}

std::string releases_overview() { return table_text(release_rows(basis_and_processors)); }

std::string releases_page() {
  return fmt::format(R"(# ROCm releases

`--rocm` and `gfxcheck explain` take these names. A patch level (`6.2.4`) is accepted and changes no rule. A `-debian`
release is Debian's build; its 5.7 is patched to load code for some related processors. `7.x` is the newest 7. A release
from 7.0 on that is not listed takes the rules of its nearest older neighbour, as assumed. [Load rules](load-rules.md)
explains the rules and gives the evidence.

## Basis and processors

"HIP" is the version that the runtime reports, which from 7.9 is not the release's. [GPUs](gpus.md) has every processor.

| Basis | The rules were |
|---|---|
| measured | compared with a real HIP runtime of that release, running on a stand-in for the GPU |
| measured in part | compared with that release's HIP, built over the compiler library of 7.2 |
| taken from a near build | compared with a development commit close to the release, or with Debian's build of it |
| read from source | read in that release's source |
| assumed | carried over from a neighbouring release |

{}
## What each loads

"Objects" are code object versions. "Compressed" is the format of a compressed bundle.
An unconfirmed rule gives a warning, never an error.

{}
## How each fails

Numbers are [HIP errors](findings.md#hip-errors). "Load" is `hipModuleLoadData`, and "launch" is the launch of a kernel
in a library that was opened before HIP started; "opened late" is after it. "No entry" means that nothing in a bundle
fits the GPU, and "refused" that the chosen code object is rejected. The last column is about a machine with several
visible GPUs and plain bundles.

{})",
                     markdown_table(release_rows(basis_and_processors)), markdown_table(release_rows(release_formats)),
                     markdown_table(release_rows(release_failures)));
}

constexpr Reference kReferences[] = {
    {"findings", finding_topics, findings_overview, findings_page},
    {"gpus", gpu_topics, gpus_overview, gpus_page},
    {"releases", release_topics, releases_overview, releases_page},
};

}  // namespace

std::span<const Reference> all_references() { return kReferences; }

std::string reference_markdown(const Reference& reference) {
  return fmt::format("<!-- Generated: gfxcheck explain {0} --format markdown > docs/{0}.md -->\n{1}", reference.name,
                     reference.page());
}

}  // namespace gfxcheck
