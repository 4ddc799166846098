#include "triage/gpu_mentions.h"

#include <algorithm>

#include "rocm/names/gpu_name.h"
#include "support/ranges.h"
#include "support/text.h"
#include "triage/prose.h"

namespace gfxcheck::triage {
namespace {

constinit const Pattern kTarget{
    R"((gfx(?:\d{1,2}(?:-\d)?-generic| ?1\d\d[\dx]|[6-9]\d[\dacx]))((?:(?::|, )(?:xnack|sramecc)[+-]|-xnack[+-])*))"};
constinit const Pattern kListGap{R"(^(?:[\s,;'"`|/+_\[\]-]|and|or)*$)"};

struct Cue {
  Role role;
  Pattern before;
};

// What the words just before a target make of it. The first that fits counts.
constinit const Cue kCues[] = {
    {Role::Elsewhere,
     R"((?:\) as|pose as|forced to|gfx\w+ as|recompile with .*|only supports? .*|minimum required .*) ?\W?$)"},
    {Role::BuildContent,
     R"((?:(?:hipv4|hip|hcc|openmp)-|code object.* |(?:program|object's) isa \(?)amdgcn-amd-amdhsa-+$)"},
    {Role::BuildContent, R"((?:code object isa|\[image:|supported[ _]types|versions are|supported=|arch_?list)\W*$)"},
    {Role::BuildContent,
     R"(^built for  +$|flags: 0x[\da-f]+, $|amdgcn_target \W?amdgcn-amd-amdhsa--$|image\(s\): \($)"},
    {Role::Blamed,
     R"((?:gpu arch ?:|found for:?|for isa:?|(?:device|gpu) isa|gfx_target=|too old) ?\W?(?:amdgcn\S*-)?$)"},
    {Role::BuildFlag, R"((?:offload-arch|amdgpu[_-]targets?|gpu_targets?|gpu_archs?|rocm_arch|hip_architectures)\W*$)"},
    {Role::BuildFlag,
     R"((?:mcpu|march|hip-target|rocm-target|targets=hip|:string)\W*$|(?:targets|targeting|ships):? $)"},
    {Role::BuildFlag,
     R"((?:buil[dt]|compiled|made|wheels?|kernels?|code|files|binaries) (?:\w+ ){0,2}for (?:only )?\W?$)"},
    {Role::BuildFlag, R"((?:built|compiled) with (?:the )?\W?$)"},
    {Role::BuildFlag, R"((?:whl|v2|nightly|staging)/$|(?:libraries|device|dist-linux|dist-windows|rocm)[-_]$)"},
    {Role::Listed,
     R"((?:\bname: *|gcnarchname\W*|gpu_type=|compute=|\barch(?:itecture)? ?[:=]|amdhsa--|"target":) ?\W?$)"},
};
constinit const Pattern kNotFound{R"(^ - \[not found\]|^'? is not a recognized processor)"};
constinit const Pattern kFileEnding{
    R"(^[\w+*-]*(?:\.(?:dat|co|hsaco|yaml|kpack|k?db|bc|o|so|fatbin|zip|7z|whl)\b|\*|/))"};
constinit const Pattern kInName{R"(\w[:_*/\\.-]$)"};
constinit const Pattern kListing{
    R"(marketing name|device name|board name|card series|device #?\d+ ?:|^name:|description=|vga compatible)"
    R"(|display controller|gpu models and conf|device: (?:cuda|hip|rocm)|^gpu(?: \d+)?  +\S|^\[\d\] amd|rocm\d +:)"};
constinit const Pattern kSupportedList{R"((?:only supports?|supports? only|only supported on)[^.]*$)"};
constinit const Pattern kGpuField{R"(^(?:gpus?|graphics card|gpu (?:/ apu )?model(?: and memory)?)$)"};
// A bare number is a model only where the sentence says so: "my card is a 6600", "a laptop with the 780M".
constinit const Pattern kBareModel{R"(\b(?:gpu|card)(?:\W*:\W*| is an? )([5-9]\d[05]0)(?:$|[,;).]| \())"
                                   R"(|\b(?:i?gpu:?|my|an?|the) ([678]\d0m)\b(?: model)?)"};
constinit const Pattern kPciId{R"(\b(?:0x)?1002:(?:0x)?([\da-f]{4})\b)"};
constinit const Pattern kLoggedVersion{R"(gfx major/minor/stepping: (\d\d?)/(\d)/(\d\d?)\b)"};
constinit const Pattern kDriverVersion{R"(gfx_target_version\W+(\d\d?)(\d\d)(\d\d)\b)"};

bool has_error(const Line& line) {
  return line.kind == LineKind::Output &&
         std::ranges::any_of(line.signatures, [](const Signature* one) { return one->meaning.level >= Level::Error; });
}

Role role_without_cue(Place place) {
  const Line& line = *place.line;
  if (line.kind == LineKind::SourceCode) return Role::Elsewhere;
  if (line.kind == LineKind::Output && kListing.in(line.folded)) return Role::Listed;
  if (kGpuField.in(line.field)) return Role::Field;
  return is_elsewhere(place) ? Role::Elsewhere : Role::Words;
}

class MentionFinder {
 public:
  void read(const Line& line) {
    if (contains(line.folded, "gfx")) {
      read_targets(line);
      read_driver_versions(line);
    }
    read_products(line);
    for (const auto& match : kPciId.find_all(line.folded)) {
      const auto id = static_cast<uint16_t>(parse_unsigned(match[1], 16).value_or(0));
      if (const Processor* processor = processor_for_pci_id(id)) {
        mentions.push_back({{std::string(processor->name)}, Role::Listed, place_of(line, match[0]), true});
      }
    }
  }

  std::vector<GpuMention> mentions;

 private:
  // The targets of one list share a role.
  void read_targets(const Line& line) {
    const std::string_view text = line.folded;
    const std::vector<Pattern::Match> matches = kTarget.find_all(text);
    const auto end_of = [&](size_t index) { return offset_in(text, matches[index][0]) + matches[index][0].size(); };
    const auto gap_before = [&](size_t index) {
      const size_t start = index == 0 ? 0 : end_of(index - 1);
      return text.substr(start, offset_in(text, matches[index][0]) - start);
    };
    for (size_t first = 0, end = 0; first < matches.size(); first = end) {
      for (end = first + 1; end < matches.size() && kListGap.in(gap_before(end));) ++end;
      const Role role = role_of_list(place_of(line, matches[first][0]), text.substr(end_of(end - 1)), end - first);
      for (size_t index = first; index < end; ++index) {
        if (end_of(index) == text.size() || !is_digit(text[end_of(index)])) add_target(line, matches[index], role);
      }
    }
  }

  Role role_of_list(Place place, std::string_view after, size_t length) const {
    const std::string_view before = text_before(place, 80);
    const bool in_error = has_error(*place.line);
    if (kNotFound.in(after)) return Role::Blamed;
    if (const Cue* cue = find_where(kCues, [&](const Cue& row) { return row.before.in(before); })) {
      return cue->role == Role::Listed && in_error ? Role::Blamed : cue->role;
    }
    if (kInName.in(before) && !after.empty() && !after.starts_with(' ')) {
      if (!kFileEnding.in(after)) return Role::BuildFlag;
      if (in_error) return after.starts_with('/') ? Role::Elsewhere : Role::Blamed;
      // In a sentence, a file is as often named because it is missing.
      if (place.line->kind == LineKind::Prose) return Role::Elsewhere;
      return contains(before, "tensile") ? Role::BuildContent : Role::BuildFlag;
    }
    if (length > 2) return in_error ? Role::BuildContent : Role::BuildFlag;
    if (kListGap.in(before) && kListGap.in(after) && place.line->field.empty()) return Role::Listed;
    return in_error && !kListing.in(place.line->folded) ? Role::Blamed : role_without_cue(place);
  }

  void add_target(const Line& line, const Pattern::Match& match, Role role) {
    const std::string name = replace_all(match[1], " ", "");
    const Place place = place_of(line, match[0]);
    // "gfx110X" names the build for several processors.
    if (name.ends_with('x')) {
      for (const Processor& processor : all_processors()) {
        if (processor.name.size() == name.size() && processor.name.starts_with(name.substr(0, name.size() - 1))) {
          mentions.push_back({{std::string(processor.name)}, Role::BuildFlag, place});
        }
      }
      return;
    }
    const auto target = parse_target_id(name + replace_all(replace_all(match[2], ", ", ":"), "-xnack", ":xnack"));
    // rocminfo lists a generic target beside each GPU's own.
    if (!target || (name.ends_with("generic") && role < Role::BuildFlag)) return;
    if (target->info() != nullptr || name.starts_with("gfx1")) mentions.push_back({*target, role, place});
  }

  void read_driver_versions(const Line& line) {
    for (const Pattern* pattern : {&kLoggedVersion, &kDriverVersion}) {
      const auto match = pattern->find(line.folded);
      if (!match) continue;
      const auto part = [&](size_t at) { return static_cast<unsigned>(parse_unsigned((*match)[at]).value_or(0)); };
      const std::string name = processor_name({part(1), part(2), part(3)});
      if (find_processor(name) == nullptr) continue;
      mentions.push_back({{name}, Role::Listed, place_of(line, match->front()), pattern == &kDriverVersion});
    }
  }

  static std::vector<ProductMention> products_in(std::string_view text) {
    std::vector<ProductMention> found = find_product_mentions(text);
    const auto bare = found.empty() ? kBareModel.find(text) : std::nullopt;
    if (!bare || bare->front().ends_with(" model")) return found;
    const std::string_view model = (*bare)[1].empty() ? (*bare)[2] : (*bare)[1];
    found = find_product_mentions((model.ends_with('m') ? "radeon " : "radeon rx ") + std::string(model));
    for (ProductMention& mention : found) mention.offset = offset_in(text, model);
    return found;
  }

  void read_products(const Line& line) {
    for (const ProductMention& mention : products_in(line.folded)) {
      const Place place{&line, mention.offset};
      const std::string_view before = text_before(place, 80);
      // The image tag "rocm6.3_mi300_ubuntu" says nothing of the machine.
      if (before.ends_with('_') || kSupportedList.in(before)) continue;
      for (const Product* product : mention.products) {
        // "Ryzen 7 7840U w/ Radeon 780M Graphics" is the CPU's name.
        const bool in_cpu_name = product->kind == ProductKind::Integrated && contains(before, "ryzen") &&
                                 (contains(before, " w/ ") || contains(before, " with "));
        const Role role = product->kind == ProductKind::Cpu || in_cpu_name ? Role::Cpu : role_without_cue(place);
        mentions.push_back({{std::string(product->processor)}, role, place, true, mention.products.size() > 1});
      }
    }
  }
};

}  // namespace

std::vector<GpuMention> find_gpu_mentions(const std::vector<Line>& lines) {
  constexpr size_t kMostMentions = 20000;
  MentionFinder finder;
  for (const Line& line : lines) {
    if (finder.mentions.size() < kMostMentions) finder.read(line);
  }
  std::ranges::stable_sort(finder.mentions, {},
                           [](const GpuMention& one) { return std::pair(one.place.line, one.place.offset); });
  return std::move(finder.mentions);
}

}  // namespace gfxcheck::triage
