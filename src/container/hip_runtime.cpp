// libamdhip64 has no version string. Its symbol versions (hip_4.2, hip_6.2, ...) give a floor, since not every release
// adds one. The exact number is the constant that hipRuntimeGetVersion stores: major * 10^7 + minor * 10^5 + patch.
#include "container/hip_runtime.h"

#include <fmt/core.h>

#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::vector<std::string> defined_versions(const ElfFile& file) {
  constexpr size_t kMostVersions = 256;
  const auto* section = file.section_of_type(elf::SHT_GNU_verdef);
  if (section == nullptr) return {};
  const Bytes definitions = file.content(*section);
  const Bytes strings = file.content(file.linked_to(*section));
  std::vector<std::string> names;
  for (uint64_t at = 0; names.size() < kMostVersions;) {
    // Elf64_Verdef ends with the distances to its name's record and to the next definition.
    const auto to_name = definitions.get<uint32_t>(at + 12, "the symbol versions");
    const auto to_next = definitions.get<uint32_t>(at + 16, "the symbol versions");
    const std::string name = strings.peek(definitions.get<uint32_t>(at + to_name, "the symbol versions"), 64);
    names.push_back(name.substr(0, name.find('\0')));
    if (to_next == 0) break;
    at += to_next;
  }
  return names;
}

RocmVersion version_of(uint32_t number) {
  return {static_cast<int>(number / 10'000'000), static_cast<int>(number / 100'000 % 100)};
}

/// Places in or near hipRuntimeGetVersion, as offsets in `code`. From 6.1 the exported symbol is only a jump through a
/// table, but the function behind it logs its own name, which x86-64 code reaches with `lea register, [rip +
/// distance]`.
std::vector<uint64_t> places_in_function(const ElfFile& file, const elf::Elf64_Shdr& text, std::string_view code) {
  constexpr size_t kMostPlaces = 32;
  using namespace std::string_view_literals;
  constexpr std::string_view kName = "hipRuntimeGetVersion\0"sv;
  std::vector<uint64_t> places;
  if (const auto* section = file.section_of_type(elf::SHT_DYNSYM)) {
    const Buffer symbols = file.table(*section);
    const Buffer names = file.table(file.linked_to(*section));
    for (size_t index = 0; index < symbols.size() / sizeof(elf::Elf64_Sym) && places.empty(); ++index) {
      const auto symbol = symbols.record<elf::Elf64_Sym>(index);
      if (names.string_at(symbol.st_name) == kName.substr(0, kName.size() - 1))
        places.push_back(symbol.st_value - text.sh_addr);
    }
  }
  const auto* constants = file.section_named(".rodata");
  if (constants == nullptr) return places;
  const Buffer strings = file.table(*constants);
  std::vector<uint64_t> addresses;
  for (size_t at = 0; (at = strings.text().find(kName, at)) != std::string_view::npos && addresses.size() < kMostPlaces;
       ++at) {
    addresses.push_back(constants->sh_addr + at);
  }
  for (size_t at = 0;
       (at = code.find('\x8d', at)) < code.size() && at + 6 <= code.size() && places.size() < kMostPlaces; ++at) {
    const uint64_t address = text.sh_addr + at + 6 + static_cast<uint64_t>(int64_t{number_at<int32_t>(code, at + 2)});
    if (has(addresses, address)) places.push_back(at);
  }
  return places;
}

/// The constant of a `mov dword [register], constant` at `at`: C7, a byte for the register, and for some one more.
std::optional<uint32_t> stored_constant(std::string_view code, size_t at) {
  // After F6 the byte C7 is the operand of a `test`.
  if (at == 0 || at + 7 > code.size() || code[at] != '\xc7' || code[at - 1] == '\xf6') return std::nullopt;
  const auto operand = static_cast<unsigned char>(code[at + 1]);
  if ((operand == 0x04 && code[at + 2] == '\x24') || (operand == 0x45 && code[at + 2] == '\0'))
    return number_at<uint32_t>(code, at + 3);
  return operand <= 7 && operand != 4 && operand != 5 ? std::optional(number_at<uint32_t>(code, at + 2)) : std::nullopt;
}

std::optional<uint32_t> stored_version(const ElfFile& file, RocmVersion floor) {
  constexpr uint64_t kFarthest = 2048;
  const auto* text = file.section_named(".text");
  if (text == nullptr || file.header().e_machine != elf::EM_X86_64) return std::nullopt;
  const Buffer code = file.table(*text);
  const std::vector<uint64_t> places = places_in_function(file, *text, code.text());
  for (uint64_t distance = 0; distance < kFarthest; ++distance) {
    for (const uint64_t place : places) {
      for (const uint64_t at : {place + distance, place - distance}) {
        const auto number = at < code.size() ? stored_constant(code.text(), at) : std::nullopt;
        if (number && version_of(*number).major == floor.major && version_of(*number) >= floor) return number;
      }
    }
  }
  return std::nullopt;
}

// Debian records the paths of source files relative to the package; other builders record whole paths.
bool built_by_debian(const ElfFile& file) {
  const auto* constants = file.section_named(".rodata");
  if (constants == nullptr) return false;
  using namespace std::string_view_literals;
  const Buffer text = file.table(*constants);
  return contains(text.text(), "\0./hipamd/src/hip_"sv) || contains(text.text(), "\0./src/hip_"sv);
}

}  // namespace

void identify_runtime(const ElfFile& file, FileContents& contents) {
  const std::string& soname = contents.host->soname;
  std::optional<RocmVersion> floor;
  contents.is_hsa_runtime = soname.starts_with("libhsa-runtime64");
  for (const std::string& name : defined_versions(file)) {
    if (name == "ROCR_1") contents.is_hsa_runtime = true;
    if (name.starts_with("hip_")) floor = std::max(floor, parse_rocm_version(name.substr(4)));
  }
  // HIP's run-time compiler has used the same symbol versions.
  if (soname.starts_with("libhiprtc") || (!floor && !soname.starts_with("libamdhip64"))) return;

  RuntimeCopy copy{.soname = soname};
  const auto major = parse_unsigned(std::string_view(soname).substr(soname.rfind('.') + 1));
  if (major && *major < 100) floor = std::max(floor.value_or(RocmVersion{}), RocmVersion{static_cast<int>(*major), 0});
  if (const auto number = floor ? stored_version(file, *floor) : std::nullopt) {
    copy.version = version_of(*number);
    copy.full_version = fmt::format("{}.{}", to_string(*copy.version), *number % 100'000);
  } else if (floor) {
    copy.version = floor;
    copy.full_version = to_string(*floor) + " or later";
    copy.is_exact = false;
  }
  copy.debian = built_by_debian(file);
  contents.hip_runtime = std::move(copy);
}

void refine_runtime_by_name(std::string_view name, FileContents& contents) {
  constexpr std::string_view kPrefix = "libamdhip64.so.";
  if (!name.starts_with(kPrefix)) return;
  if (!contents.hip_runtime) contents.hip_runtime = RuntimeCopy{.soname = contents.host->soname};
  RuntimeCopy& copy = *contents.hip_runtime;
  const auto named = parse_rocm_version(name.substr(kPrefix.size()));
  if ((copy.version && copy.is_exact) || !named || named < copy.version) return;
  copy.version = named;
  copy.is_exact = true;
  copy.full_version = split(name.substr(kPrefix.size()), "-").front();
}

}  // namespace gfxcheck
