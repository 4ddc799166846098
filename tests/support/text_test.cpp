#include "support/text.h"

#include <gtest/gtest.h>

#include "support/paths.h"
#include "support/printable.h"
#include "support/text_decoder.h"

namespace gfxcheck {
namespace {

using namespace std::string_literals;

TEST(Text, CountsAndSizesReadAsPeopleWriteThem) {
  EXPECT_EQ(counted(1, "kernel"), "1 kernel");
  EXPECT_EQ(counted(1053095, "symbol"), "1,053,095 symbols");
  EXPECT_EQ(human_size(1023), "1023 B");
  EXPECT_EQ(human_size(1536 * 1024), "1.5 MiB");
  EXPECT_EQ(human_size(UINT64_MAX), "16.0 EiB");
  EXPECT_EQ(join_some({"a", "b", "c"}, 2, 9), "a, b and 7 more");
}

TEST(Text, SuggestsOnlyCloseMatches) {
  EXPECT_EQ(closest_match("extrct", {"list", "extract"}), "extract");
  EXPECT_EQ(closest_match("model", {"list", "extract"}), std::nullopt);
}

TEST(Paths, FoldWithoutEscapingTheRoot) {
  EXPECT_EQ(normal_path("/a/./b/../../../c//d/"), "/c/d");
  EXPECT_EQ(normal_path("../a/../../b"), "../../b");
  EXPECT_EQ(base_name("a/x!b.so"), "x!b.so");
}

TEST(Printable, KeepsTextAndDisarmsTheRest) {
  EXPECT_EQ(printable("modèle 模型"), "modèle 模型");
  EXPECT_EQ(printable("a\x1b[31m\n\xff\xc2\x9b"), R"(a\x1b[31m\x0a\xff\u009b)");
  EXPECT_EQ(printable("\xed\xa0\x80"), R"(\xed\xa0\x80)");
}

TEST(DecodeText, GoesByTheByteOrderMarkAlone) {
  EXPECT_EQ(decode_text("\xef\xbb\xbfgfx"), "gfx");
  EXPECT_EQ(decode_text("\xff\xfeg\0x\0"s), "gx");
  EXPECT_EQ(decode_text("\xfe\xff\0g\0x"s), "gx");
  EXPECT_EQ(decode_text("\xff\xfe\x3d\xd8\x00\xde"s), "\U0001F600");
  EXPECT_EQ(decode_text("g\0x\0\xe9"s), "g\0x\0\xe9"s);
}

TEST(DecodeText, RefusesDamagedUtf16) {
  EXPECT_EQ(decode_text("\xff\xfeg\0x"s), std::nullopt);
  EXPECT_EQ(decode_text("\xff\xfe\x3d\xd8g\0"s), std::nullopt);
}

}  // namespace
}  // namespace gfxcheck
