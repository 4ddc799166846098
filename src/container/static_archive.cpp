// `ar` archives of object files, with GNU, Microsoft or BSD names. Only LLVM's structures are used, for the reason
// that windows.cpp gives.
#include <fmt/core.h>
#include <llvm/Object/Archive.h>
#include <llvm/Support/Endian.h>

#include "container/formats.h"
#include "container/read_file.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using MemberHeader = llvm::object::UnixArMemHdrType;
constexpr std::string_view kMagic = "!<arch>\n";
constexpr std::string_view kThinMagic = "!<thin>\n";

struct Member {
  std::string name;
  Bytes bytes;
};

// An archive has no end mark, so only its symbol index can show that members are missing from the end.
void require_indexed_members(const Bytes& archive, const Bytes& index, const Limits& limits) {
  const auto big_endian = [](uint32_t value) { return llvm::byteswap(value); };
  const uint64_t count = big_endian(index.get<uint32_t>(0, "the symbol index"));
  enforce(limits, &Limits::table, count * 4, "the size of the symbol index");
  const Buffer offsets = index.slice(4, count * 4, "the symbol index").load();
  for (size_t at = 0; at < count; ++at) {
    archive.slice(big_endian(offsets.record<uint32_t>(at)), sizeof(MemberHeader), "a member that the index names");
  }
}

std::vector<Member> list_members(const Bytes& archive, const Limits& limits) {
  std::vector<Member> members;
  Bytes long_names;
  for (uint64_t at = kMagic.size(), count = 0; at < archive.size(); ++count) {
    enforce(limits, &Limits::members, count, "the number of members");
    const auto header = archive.get<MemberHeader>(at, "a member's header");
    const auto size = parse_unsigned(trim({header.Size, sizeof header.Size}));
    if (!size || header.Terminator[0] != '`') throw archive.corrupt(at, "a member's header is damaged");
    Member member{std::string(trim({header.Name, sizeof header.Name})),
                  archive.slice(at + sizeof header, *size, "a member")};
    at = align_up(at + sizeof header + *size, 2);

    if (member.name == "/" && count == 0) require_indexed_members(archive, member.bytes, limits);
    if (member.name == "//") long_names = member.bytes;
    if (member.name.starts_with("#1/")) {
      const uint64_t length = parse_unsigned(member.name.substr(3)).value_or(0);
      member = {member.bytes.first(length).peek(0, 256), member.bytes.from(length)};
    } else if (member.name.starts_with('/')) {
      const auto offset = parse_unsigned(member.name.substr(1));
      if (!offset) continue;
      member.name = long_names.peek(*offset, 256);
    }
    member.name.resize(std::min(member.name.find_first_of(std::string_view("\n\0", 2)), member.name.size()));
    if (member.name.ends_with('/')) member.name.pop_back();
    members.push_back(std::move(member));
  }
  return members;
}

void adopt(const std::string& name, FileContents member, FileContents& archive) {
  for (LoadUnit& unit : member.units) {
    unit.name = name;
    // What is in a library is there to be linked.
    const bool device_object =
        unit.kind == LoadUnit::Kind::Bare && unit.objects[0].header->type == ObjectHeader::Type::Relocatable;
    const bool bitcode =
        !unit.registered && !unit.objects.empty() && unit.objects[0].format == CodeObject::Format::Bitcode;
    if (device_object || bitcode) unit.kind = LoadUnit::Kind::Unlinked;
    archive.units.push_back(std::move(unit));
  }
  for (Problem& problem : member.problems) {
    problem.message = fmt::format("in its member {}: {}", name, problem.message);
    archive.problems.push_back(std::move(problem));
  }
  if (member.is_windows()) archive.host = HostBinary{.windows = true};
  if (archive.producer == Producer::Unknown) archive.producer = member.producer;
  if (archive.other == OtherKind::None) archive.other = member.other;
  if (!archive.built_with) archive.built_with = member.built_with;
}

}  // namespace

bool is_static_archive(std::string_view head) { return head.starts_with(kMagic) || head.starts_with(kThinMagic); }

void read_static_archive(const Bytes& bytes, const ReadPlan& plan, FileContents& contents) {
  if (bytes.peek(0, kThinMagic.size()) == kThinMagic) {
    throw InputError(Problem::Kind::Unreadable,
                     "it is a thin archive, which only names its members; check those files");
  }
  ReadPlan inner = plan;
  enforce(plan.limits, &Limits::depth, ++inner.archive_depth, "the nesting of archives");
  const std::vector<Member> members = list_members(bytes, plan.limits);
  std::vector<FileContents> read(members.size());
  plan.for_each(members.size(),
                [&](size_t index) { read[index] = read_file_contents(members[index].bytes, "", inner); });
  for (size_t index = 0; index < members.size(); ++index) adopt(members[index].name, std::move(read[index]), contents);
}

}  // namespace gfxcheck
