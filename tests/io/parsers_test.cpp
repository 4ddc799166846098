#include "helpers/checking.h"
#include "io/elf_file.h"
#include "io/msgpack.h"
#include "io/packed_copy.h"
#include "io/reused_memory.h"
#include "io/yaml.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

TEST(MsgPack, StepsOverEveryKindOfValueAndStopsAtTheEnd) {
  const json values{nullptr,
                    true,
                    5,
                    -5,
                    200,
                    -100,
                    300,
                    -300,
                    1 << 20,
                    -(1 << 20),
                    1LL << 40,
                    -(1LL << 40),
                    0.5,
                    0.1,
                    "short",
                    std::string(40, 'x'),
                    std::string(70000, 'x'),
                    json::binary({1, 2}),
                    json::binary({1, 2, 3}, 7),
                    std::vector<int>(20),
                    std::vector<int>(70000),
                    {{"key", 1}}};
  for (const json& value : values) {
    std::string data;
    json::to_msgpack(value, data);
    EXPECT_THROW(MsgPack(data.substr(0, data.size() - 1), "", 0).skip(), InputError) << value.type_name();
    data += "\xa3\x65nd";
    MsgPack reader(data, "", 0);
    reader.skip();
    EXPECT_EQ(reader.text(), "end") << value.type_name();
  }
}

Words scalars_in(const std::string& text, const Limits& limits = {}) {
  Words scalars;
  walk_yaml(text, "it", 0, limits, [&](std::span<const std::string> keys, std::string_view value) {
    scalars.push_back(fmt::format("{}={}", join(Words(keys.begin(), keys.end()), "."), value));
  });
  return scalars;
}

TEST(Yaml, EveryStyleGivesTheSameScalars) {
  for (const char* text :
       {"a:\n  - b: x\n  - y\n", "---\r\na:\r\n- b: 'x' # why\r\n- \"y\"\r\n...\r\n", "\xef\xbb\xbf{a: [{b: x}, y]}"}) {
    EXPECT_THAT(scalars_in(text), ElementsAre("a.b=x", "a=y")) << text;
  }
}

TEST(Yaml, DamageAndExcessAreRefused) {
  EXPECT_THROW(scalars_in("a: [b, c"), InputError);
  EXPECT_THROW(scalars_in(std::string(100'000, '[')), InputError);
  EXPECT_THROW(scalars_in("[a, b, c, d]", {.table = 64}), InputError);
}

/// A file whose tail is 64 GiB of zeros.
class HugeFile : public ByteSource {
 public:
  explicit HugeFile(std::string head) : head_(std::move(head)) {}

  uint64_t size() const override { return uint64_t{1} << 36U; }
  void read(uint64_t offset, std::span<char> out) override {
    bytes_read += out.size();
    std::ranges::fill(out, '\0');
    if (offset < head_.size()) head_.copy(out.data(), out.size(), offset);
  }

  uint64_t bytes_read = 0;

 private:
  std::string head_;
};

TEST(ElfFile, OnlyTheTablesThatAreAskedForAreRead) {
  const auto source = std::make_shared<HugeFile>(read_fixture("libvector.so"));
  const ElfFile file(Bytes(source), {});
  EXPECT_FALSE(file.symbols(*file.section_named(".dynsym")).empty());
  EXPECT_LT(source->bytes_read, 4096U);
}

/// All that the tables hold, or the error and its place.
std::string tables_in(const Bytes& bytes) try {
  const ElfFile file(bytes, {});
  std::string text;
  for (const ElfNote& note : file.notes()) text += fmt::format("{} {}\n", note.file_offset, note.data);
  for (const ElfDynamicEntry& entry : file.dynamic_entries()) text += fmt::format("{}\n", entry.getVal());
  for (const auto& section : file.sections()) {
    text += fmt::format("{} {}\n", file.name_of(section), section.sh_offset);
    if (section.sh_type != elf::SHT_SYMTAB && section.sh_type != elf::SHT_DYNSYM) continue;
    for (const ElfSymbol& symbol : file.symbols(section)) text += file.symbol_names(section).string_at(symbol.st_name);
  }
  return text;
} catch (const InputError& error) {
  return fmt::format("{} at {}", error.problem().message, error.problem().offset.value_or(0));
}

TEST(ElfFile, ACopyOfTheTablesReadsLikeTheWholeFileWhateverByteIsDamaged) {
  const std::string object = too_long_to_read_whole(object_for("gfx1030"));
  EXPECT_THAT(tables_in(file_like_bytes(object)), testing::HasSubstr("scale.kd"));
  for (size_t at = 0; at < object.size() - PackedCopy::kLargestReadWhole; ++at) {
    for (const char value : {'\0', '\x41'}) {
      const std::string damaged = patched(object, at, value);
      ASSERT_EQ(tables_in(file_like_bytes(damaged)), tables_in(memory_bytes(damaged))) << at;
    }
  }
}

TEST(ElfFile, TheFirstSectionMayHoldTheNumberOfSections) {
  const std::string object = too_long_to_read_whole(object_for("gfx1030"));
  const auto header = number_at<elf::Elf64_Ehdr>(object, 0);
  const std::string extended = patched(patched(object, offsetof(elf::Elf64_Ehdr, e_shnum), uint16_t{0}),
                                       header.e_shoff + offsetof(elf::Elf64_Shdr, sh_size), uint64_t{header.e_shnum});
  EXPECT_EQ(tables_in(file_like_bytes(extended)), tables_in(memory_bytes(object)));
}

TEST(ReusedMemory, IsPassedOnOnlyOnceItIsFree) {
  constexpr size_t kSize = 40U << 20U;
  std::optional<ReusedMemory> first(kSize);
  char* const start = first->get();
  std::memset(start, 1, kSize);
  EXPECT_NE(ReusedMemory(kSize).get(), start);
  first.reset();
  EXPECT_EQ(ReusedMemory(kSize / 2).get(), start);
}

}  // namespace
}  // namespace gfxcheck::test
