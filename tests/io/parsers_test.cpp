#include "helpers/checking.h"
#include "io/elf_file.h"
#include "io/msgpack.h"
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

}  // namespace
}  // namespace gfxcheck::test
