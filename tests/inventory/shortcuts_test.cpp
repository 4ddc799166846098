// What makes large inputs quick must never change an answer.
#include <lzma.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "container/bundle.h"
#include "container/read_file.h"
#include "helpers/checking.h"
#include "helpers/images.h"
#include "inventory/packages/largest_first.h"
#include "inventory/packages/read_again.h"
#include "inventory/packages/thinned_library.h"
#include "io/file.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

std::string noise(size_t size) {
  std::mt19937 random(size);
  std::string data;
  while (data.size() < size) data += bytes_of<uint32_t>(random());
  return data;
}

/// As `xz -T` and dpkg write it, which is the only kind that threads can share.
std::string xz_in_blocks(const std::string& data, uint64_t block_size) {
  const lzma_mt settings{.threads = 1, .block_size = block_size, .check = LZMA_CHECK_CRC32};
  std::string out(data.size() + data.size() / 8 + 4096, '\0');
  lzma_stream state{.next_in = reinterpret_cast<const uint8_t*>(data.data()),
                    .avail_in = data.size(),
                    .next_out = reinterpret_cast<uint8_t*>(out.data()),
                    .avail_out = out.size()};
  EXPECT_EQ(lzma_stream_encoder_mt(&state, &settings), LZMA_OK);
  EXPECT_EQ(lzma_code(&state, LZMA_FINISH), LZMA_STREAM_END);
  out.resize(state.total_out);
  lzma_end(&state);
  return out;
}

class Threads : public testing::Test {
 protected:
  /// Returns the report that every number of threads gives.
  static json same_with_any_number(const std::string& path, const Words& more = {}) {
    const auto report = [&](const char* jobs) {
      Words words = more;
      words.insert(words.end(), {"--jobs", jobs});
      return check(path, "gfx1030,gfx90a", "6.3", words);
    };
    json expected = report("1");
    for (const char* jobs : {"2", "7"}) EXPECT_EQ(report(jobs), expected) << path << " with " << jobs;
    return expected;
  }

  /// Each is large enough to be given a thread. The second lacks gfx90a.
  static Entries libraries() {
    Entries members;
    for (size_t index = 0; index < 6; ++index) {
      const Words targets = index == 1 ? Words{"gfx1030"} : Words{"gfx1030", "gfx90a"};
      members.emplace_back(fmt::format("lib/{}.so", index),
                           library_for(targets, {.sections = {{".rodata", noise(140'000 + index * 1000)}}}));
    }
    return members;
  }

  Scratch scratch_;
};

TEST_F(Threads, APackageGivesOneReportWholeCutShortOrDamaged) {
  const Entries members = libraries();
  const std::vector<Entries> layers{{members[0], members[1]}, {members[2], members[3]}, {members[4], members[5]}};
  const std::string xz = xz_in_blocks(tar(members), 64 * 1024);
  const std::string deb_header = fmt::format("!<arch>\n{:<48}{:<10}`\n2.0\n", "debian-binary", 4);
  const Entries packages{{"a.whl", wheel(members)},
                         {"a.tar", tar(members)},
                         {"a.tar.xz", xz},
                         {"a.deb", deb_header + fmt::format("{:<48}{:<10}`\n", "data.tar.xz", xz.size()) + xz},
                         {"docker.tar", docker_image(layers)},
                         {"oci.tar", tar(oci_layout(layers))}};
  for (const auto& [name, content] : packages) {
    EXPECT_THAT(only_error(same_with_any_number(scratch_.write(name, content)))["path"], EndsWith("lib/1.so"));
    for (const size_t tenths : {4, 8}) {
      const size_t at = content.size() * tenths / 10;
      EXPECT_NE(same_with_any_number(scratch_.write(name, content.substr(0, at)))["verdict"], "pass");
      same_with_any_number(scratch_.write(name, patched(content, at, UINT64_MAX)));
    }
  }
}

TEST_F(Threads, LimitsHoldForTheSumOverAllOfThem) {
  const Entries members = libraries();
  Entries archives;
  for (const char* name : {"a.tar", "b.tar", "c.tar"}) archives.emplace_back(name, tar(members));
  const std::string nested = scratch_.write("nested.zip", zip(archives));
  const std::string folder = unpack(scratch_, "folder", members);
  const auto refusal = [&](const std::string& path, const Words& limit) {
    return only_error(same_with_any_number(path, limit))["message"];
  };
  EXPECT_THAT(refusal(nested, {"--max-members", "20"}), HasSubstr("--max-members"));
  EXPECT_THAT(same_with_any_number(nested, {"--max-members", "21"}), Not(Mentions("limit-exceeded")));
  EXPECT_THAT(refusal(nested, {"--max-report", "32"}), HasSubstr("--max-report"));
  EXPECT_THAT(refusal(folder, {"--max-report", "10"}), HasSubstr("--max-report"));
  EXPECT_THAT(same_with_any_number(folder, {"--max-report", "11"}), Not(Mentions("limit-exceeded")));
}

TEST_F(Threads, ReadingAheadIntoBallastDoesNotExcuseABomb) {
  const std::string zeros = xz_in_blocks(std::string(16U << 20U, '\0'), 16U << 20U);
  std::string bomb;
  for (int count = 0; count < 15; ++count) bomb += zeros;
  // The limit is passed within the last stream, by when threads have read its second block.
  bomb += xz_in_blocks(std::string(20U << 20U, '\0') + noise(2U << 20U), 20U << 20U);
  const std::string path = scratch_.write("a.xz", bomb);
  const json refusal = only_error(check(path, "gfx1030", "", {"--jobs", "1"}));
  EXPECT_THAT(refusal["message"], HasSubstr("--max-ratio"));
  EXPECT_EQ(only_error(check(path, "gfx1030", "", {"--jobs", "4"})), refusal);
}

TEST(LargestFirst, MovesOnlyLargeTasks) {
  constexpr uint64_t kGiB = uint64_t{1} << 30U;
  EXPECT_THAT(largest_first({5, kGiB, 900, 2 * kGiB, 1}), ElementsAre(3, 1, 0, 2, 4));
}

/// With its bundle at the start of a page, as a linker puts it. Each entry is a code object and then filling.
std::string library_of_large_entries(const Entries& objects, size_t entry_size) {
  Entries entries;
  for (const auto& [target, object] : objects) entries.emplace_back(target, padded(object, entry_size));
  const std::string fatbin = bundle(entries, 4096);
  const size_t start = host_library({.fatbin = fatbin.substr(0, 64)}).find(kBundleMagic);
  return host_library({.fatbin = std::string(4096 - start, '\0') + fatbin});
}

class PiecesOf final : public Stream {
 public:
  PiecesOf(std::string_view data, size_t size) : rest_(data), size_(size) {}

  std::string_view next() override {
    const std::string_view piece = rest_.substr(0, size_);
    rest_.remove_prefix(piece.size());
    return piece;
  }

 private:
  std::string_view rest_;
  size_t size_;
};

TEST(Thinning, KeepsAllButTheBodiesOfOtherGpusEntriesHoweverTheStreamIsCut) {
  constexpr size_t kEntrySize = 64 * 1024;
  constexpr size_t kOther = 2 * 4096;
  constexpr size_t kWanted = kOther + kEntrySize;
  const std::string library =
      library_of_large_entries({{"gfx900", noise(kEntrySize)}, {"gfx1030", noise(kEntrySize - 8)}}, kEntrySize);
  const ReadPlan plan{.depth = ReadPlan::Depth::Selected,
                      .select = [](const LoadUnit&) { return ReadPlan::Choice{{false, true}}; }};
  ASSERT_TRUE(can_be_thinned(library, plan));
  for (const size_t piece_size : {7, 4099, 1 << 20}) {
    PiecesOf stream(library, piece_size);
    const Bytes thinned = spool_thinned(stream, plan);
    EXPECT_EQ(thinned.size(), library.size());
    EXPECT_EQ(thinned.peek(0, kOther + 4096), library.substr(0, kOther + 4096));
    EXPECT_EQ(thinned.peek(kWanted, library.size()), library.substr(kWanted));
    EXPECT_THROW(thinned.peek(kWanted - 1, 2), ReadAgainPlainly);
    EXPECT_THROW(thinned.peek(0, kWanted), ReadAgainPlainly);
  }
}

TEST(Thinning, ALibraryInAPackageIsJudgedAsItIsAlone) {
  // The last entry's id belies it, which shows only once its header has been read.
  const std::string library = library_of_large_entries({{"gfx900", object_for("gfx900")},
                                                        {"gfx1030", object_for("gfx1030")},
                                                        {"gfx90a", broken_object_for("gfx90a")},
                                                        {"gfx906", object_for("gfx908")}},
                                                       4U << 20U);
  const Scratch scratch;
  const std::string alone = scratch.write("a.so", library);
  const std::string packed = scratch.write("a.tar.zst", compress(tar({{"a.so", library}}), Codec::Zstd));
  EXPECT_EQ(listed(packed), listed(alone));
  for (const char* gpu : {"gfx1030", "gfx90a", "gfx908", "gfx1100"}) {
    const std::string report = check(packed, gpu, "5.7,6.3")["results"].dump();
    EXPECT_EQ(replace_all(report, "a.tar.zst!", ""), check(alone, gpu, "5.7,6.3")["results"].dump()) << gpu;
  }
}

/// A library of which one byte was not kept.
class LackingAByte final : public ByteSource {
 public:
  LackingAByte(std::string content, uint64_t lacking) : content_(std::move(content)), lacking_(lacking) {}

  uint64_t size() const override { return content_.size(); }
  void read(uint64_t offset, std::span<char> out) override {
    if (lacking_ - offset < out.size()) throw ReadAgainPlainly();
    content_.copy(out.data(), out.size(), offset);
  }

 private:
  std::string content_;
  uint64_t lacking_;
};

TEST(Thinning, ReadingTheRegisteredNamesDoesNotStrayIntoOtherGpusCode) {
  const std::string path = fixture("launch/libfor_one_gpu.so");
  const json last = run_json({"list", path})["code_objects"].back();
  const uint64_t inside_last = last["offset"].get<uint64_t>() + last["size"].get<uint64_t>() / 2;
  const ReadPlan plan{.depth = ReadPlan::Depth::Selected,
                      .select = [](const LoadUnit&) { return ReadPlan::Choice{{true, false}}; }};
  const Bytes library(std::make_shared<LackingAByte>(read_file(path), inside_last));
  const FileContents contents = read_file_contents(library, "a.so", plan);
  EXPECT_THAT(contents.units.at(0).expected->kernels, ElementsAre("_Z5scalePf"));
}

TEST(Holes, CodeAfterAHoleIsFoundWithoutReadingTheHole) {
  const Scratch scratch;
  const std::string path = scratch.write("weights.bin", "weights");
  // Reading this much would outlast any test run.
  std::filesystem::resize_file(path, uint64_t{1} << 42U);
  if (open_file(path).next_data(1U << 30U) == 1U << 30U) GTEST_SKIP() << "this file system doesn't tell of holes";
  std::ofstream(path, std::ios::app) << object_for("gfx1030");
  EXPECT_THAT(listed(path), ElementsAre("gfx1030"));
}

}  // namespace
}  // namespace gfxcheck::test
