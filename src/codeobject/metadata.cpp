#include "codeobject/metadata.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "io/msgpack.h"
#include "io/yaml.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

struct NumberField {
  std::string_view key;
  std::string_view yaml_key;
  uint32_t Kernel::* member = nullptr;
};

constexpr NumberField kNumberFields[] = {
    {".sgpr_count", "NumSGPRs", &Kernel::sgprs},
    {".vgpr_count", "NumVGPRs", &Kernel::vgprs},
    {".agpr_count", "NumAGPRs", &Kernel::agprs},
    {".group_segment_fixed_size", "GroupSegmentFixedSize", &Kernel::lds_bytes},
    {".private_segment_fixed_size", "PrivateSegmentFixedSize", &Kernel::scratch_bytes},
    {".wavefront_size", "WavefrontSize", &Kernel::wavefront_size},
};

/// The arguments are nine tenths of the metadata, and only one word in them matters. Most kernels are instances of a
/// template, and have the very bytes of one shortly before them.
class ArgumentReader {
 public:
  /// Reads one kernel's arguments.
  bool has_hostcall(MsgPack& reader) {
    const std::string_view start = reader.rest();
    for (const Arguments& known : recent_) {
      if (!known.bytes.empty() && reader.skip_if_next(known.bytes)) return known.hostcall;
    }
    bool hostcall = false;
    for (uint64_t left = 1; left > 0; --left) {
      const MsgPack::Token token = reader.token();
      left += token.children();
      hostcall = hostcall || token.text == "hidden_hostcall_buffer";
    }
    std::shift_right(recent_.begin(), recent_.end(), 1);
    recent_.front() = {start.substr(0, start.size() - reader.rest().size()), hostcall};
    return hostcall;
  }

 private:
  struct Arguments {
    std::string_view bytes;
    bool hostcall = false;
  };

  std::array<Arguments, 8> recent_;
};

KernelRecord read_kernel(MsgPack& reader, ArgumentReader& arguments) {
  KernelRecord kernel{.has_workgroup_size = false};
  reader.map([&](std::string_view key) {
    if (key == ".max_flat_workgroup_size") {
      kernel.has_workgroup_size = reader.number() != 0;
      return true;
    }
    if (key == ".name" || key == ".symbol") {
      (key == ".name" ? kernel.name : kernel.symbol) = reader.text();
      return true;
    }
    if (key == ".args") {
      kernel.resources.hostcall = arguments.has_hostcall(reader);
      return true;
    }
    for (const NumberField& field : kNumberFields) {
      if (key != field.key) continue;
      kernel.resources.*field.member = static_cast<uint32_t>(reader.number());
      return true;
    }
    return false;
  });
  return kernel;
}

struct NoteSummary {
  /// Empty unless it is a list of two numbers or more.
  std::vector<uint64_t> version;
  bool has_printf = false;
  bool has_kernels = false;
};

std::vector<uint64_t> read_version(MsgPack& reader) {
  const MsgPack::Token list = reader.token();
  if (list.type != MsgPack::Type::Array || list.number < 2) {
    reader.skip(list.children());
    return {};
  }
  std::vector<uint64_t> version{reader.number(), reader.number()};
  reader.skip(list.number - 2);
  return version;
}

/// As comgr does it, which passes over a later note that doesn't fit the first.
bool merge(NoteSummary& first, const NoteSummary& later) {
  if (later.has_printf && std::exchange(first.has_printf, true)) return false;
  return first.version == later.version && first.has_kernels && later.has_kernels;
}

NoteSummary read_msgpack_note(const ElfNote& note, Metadata& metadata, const Limits& limits) {
  NoteSummary summary;
  MsgPack reader(note.data, "the metadata note", note.file_offset);
  reader.map([&](std::string_view key) {
    summary.has_printf = summary.has_printf || key == "amdhsa.printf";
    if (key == "amdhsa.kernels") {
      summary.has_kernels = true;
      ArgumentReader arguments;
      reader.array([&] {
        metadata.kernels.push_back(read_kernel(reader, arguments));
        enforce(limits, &Limits::report, metadata.kernels.size(), "the number of kernels");
      });
    } else if (key == "amdhsa.version") {
      summary.version = read_version(reader);
    }
    return key == "amdhsa.kernels" || key == "amdhsa.version";
  });
  return summary;
}

void read_yaml_note(const ElfNote& note, Metadata& metadata, const Limits& limits) {
  // Each kernel opens with its name. An argument's name lies one key deeper.
  const auto visit = [&](std::span<const std::string> keys, std::string_view value) {
    if (keys.empty() || keys.front() != "Kernels") return;
    if (keys.size() == 2 && keys.back() == "Name") {
      const std::string& name = metadata.yaml_names.emplace_back(value);
      metadata.kernels.push_back({name, name});
      enforce(limits, &Limits::report, metadata.kernels.size(), "the number of kernels");
    }
    if (metadata.kernels.empty()) return;
    Kernel& kernel = metadata.kernels.back().resources;
    kernel.hostcall = kernel.hostcall || value == "HiddenHostcallBuffer";
    for (const NumberField& field : kNumberFields) {
      if (keys.back() != field.yaml_key) continue;
      kernel.*field.member = static_cast<uint32_t>(parse_unsigned(value).value_or(0));
    }
  };
  walk_yaml(note.data.substr(0, note.data.find('\0')), "the metadata note", note.file_offset, limits, visit);
}

}  // namespace

Metadata read_metadata(const std::vector<ElfNote>& notes, const Limits& limits) {
  Metadata metadata;
  std::optional<NoteSummary> merged;
  for (const ElfNote& note : notes) {
    if (note.owner == "AMD" && note.type == elf::NT_AMD_HSA_METADATA) {
      read_yaml_note(note, metadata, limits);
      return metadata;
    }
    if (note.owner != "AMDGPU" || note.type != elf::NT_AMDGPU_METADATA) continue;
    const size_t earlier_kernels = metadata.kernels.size();
    const NoteSummary summary = read_msgpack_note(note, metadata, limits);
    if (!merged) {
      merged = summary;
    } else if (!merge(*merged, summary)) {
      for (KernelRecord& kernel : std::span(metadata.kernels).subspan(earlier_kernels)) kernel.merged = false;
    }
  }
  for (const KernelRecord& kernel : metadata.kernels) {
    if (!kernel.merged) continue;
    if (!kernel.has_workgroup_size) metadata.fault = MetadataFault::KernelWithoutWorkgroupSize;
    if (kernel.name.empty()) metadata.fault = MetadataFault::KernelWithoutName;
  }
  if (!merged) {
    metadata.fault = MetadataFault::NoNote;
  } else if (merged->version.empty()) {
    metadata.fault = MetadataFault::NoVersion;
  }
  return metadata;
}

}  // namespace gfxcheck
