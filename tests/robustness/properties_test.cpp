// Seeded, so that a failure repeats.
#include <filesystem>
#include <random>

#include "helpers/checking.h"
#include "helpers/fuzz_targets.h"
#include "helpers/images.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

/// Packs objects into containers at random, and remembers their targets.
class RandomPacker {
 public:
  explicit RandomPacker(unsigned seed) : random_(seed) {}

  std::string file(int depth) {
    if (depth > 0 && pick(3) != 0) return archive(depth);
    switch (pick(6)) {
      case 0: return object();
      case 1: return some_bundle();
      case 2: return host_library({.fatbin = padded(some_bundle(), 1 + pick(300)) + some_bundle()});
      case 3: return "x" + std::string(pick(200), 'x') + object() + std::string(pick(9), 'y') + some_bundle();
      case 4:
        return host_library(
            {.sections = {{".rodata", tvm_blob({object(), object()}, static_cast<TvmLayout>(pick(3)))}}});
      default: return iree_module({object(), object()}, pick(2) == 0);
    }
  }

  std::multiset<std::string> targets;

 private:
  size_t pick(size_t count) { return random_() % count; }

  std::string target() {
    constexpr std::array kTargets{"gfx900", "gfx90a:xnack-", "gfx1030", "gfx1100"};
    return *targets.emplace(kTargets.at(pick(kTargets.size())));
  }

  std::string object() { return object_for(target()); }

  std::string some_bundle() {
    const std::string plain = bundle_for({target(), target()});
    const size_t version = pick(4);
    return version == 0 ? plain
                        : compressed_bundle(plain, static_cast<int>(version), pick(2) == 0 ? Codec::Zlib : Codec::Zstd);
  }

  std::string archive(int depth) {
    Entries members;
    // Named apart across all archives, since packages of one kind are installed over each other.
    for (size_t count = 1 + pick(3); count > 0; --count)
      members.emplace_back(fmt::format("d{}/m{}", pick(2), ++members_), file(depth - 1));
    std::ranges::shuffle(members, random_);
    switch (pick(10)) {
      case 0: return tar(members);
      case 1: return compress(tar(members), static_cast<Codec>(1 + pick(4)));
      case 2: return deb(members);
      case 3: return rpm(members);
      case 4: return conda(members);
      case 5: return cpio(members);
      case 6: return seven_zip(members);
      case 7: return iso_image(members);
      case 8: return squashfs(members);
      default: return zip(members, pick(2) == 0);
    }
  }

  std::mt19937 random_;
  size_t members_ = 0;
};

TEST(Properties, WhatIsPackedIsFoundAtAnyNestingAndOrder) {
  const Scratch scratch;
  for (unsigned seed = 0; seed < 60; ++seed) {
    RandomPacker packer(seed);
    const Words found = listed(scratch.write("input", packer.file(3)));
    EXPECT_EQ(std::multiset(found.begin(), found.end()), packer.targets) << "seed " << seed;
  }
}

TEST(Properties, TheReportDependsOnNeitherFileOrderNorThreadCount) {
  const Scratch scratch;
  Words paths;
  for (unsigned seed = 0; seed < 12; ++seed)
    paths.push_back(scratch.write("f" + std::to_string(seed), RandomPacker(seed).file(0)));
  paths.push_back(scratch.write("cut", object_for("gfx900").substr(0, 500)));
  const auto report = [&](Words words, const char* jobs) {
    words.insert(words.end(), {"--gpu", "gfx1030,gfx90a", "--rocm", "6.3", "--jobs", jobs});
    return run_json(words);
  };
  const json expected = report(paths, "1");
  EXPECT_EQ(expected["verdict"], "fail");
  std::mt19937 random(paths.size());
  for (const char* jobs : {"1", "2", "7"}) {
    std::ranges::shuffle(paths, random);
    EXPECT_EQ(report(paths, jobs), expected);
    EXPECT_EQ(report({scratch.path()}, jobs), expected);
  }
}

/// Every length near the ends, where the headers and tables are, and a spread between.
std::vector<size_t> cut_lengths(size_t size) {
  std::vector<size_t> lengths;
  for (size_t length = 0; length < size;
       length += length < 40 || length + 140 > size ? 1 : std::min<size_t>(size / 61 + 1, size - 139 - length)) {
    lengths.push_back(length);
  }
  return lengths;
}

TEST(Properties, AFileCutShortNeverPasses) {
  const Scratch scratch;
  for (const auto& [name, content] : sample_files()) {
    if (contains(name, "other")) continue;
    ASSERT_THAT(check(scratch.write("input", content), "gfx1030", "7.13"), Passes()) << name;
    for (const size_t length : cut_lengths(content.size())) {
      // What follows a tar file's first block of zeros is only padding.
      if (name.ends_with(".tar") && content.find_first_not_of('\0', length - 512) == std::string::npos &&
          length > content.size() - 512)
        continue;
      const int exit_code =
          run({scratch.write("input", content.substr(0, length)), "--gpu", "gfx1030", "--rocm", "7.13", "-j", "1"})
              .exit_code;
      ASSERT_NE(exit_code, 0) << name << " cut at " << length << " of " << content.size();
    }
  }
}

const FuzzTarget& target_for(std::string_view file_name) {
  const auto targets = fuzz_targets();
  return *find_where(targets, [&](const FuzzTarget& target) { return file_name.starts_with(target.name); });
}

TEST(Properties, DamageNeverCrashes) {
  for (const auto& [name, content] : sample_files()) {
    std::mt19937 random(content.size());
    for (int round = 0; round < 40; ++round) {
      std::string damaged = content;
      for (int count = 0; count <= round % 4; ++count) {
        const size_t near_an_end = random() % std::min<size_t>(content.size(), 900);
        damaged[round % 2 == 0 ? near_an_end : content.size() - 1 - near_an_end] =
            static_cast<char>(count == 0 ? 0xff : random());
      }
      EXPECT_NO_THROW(target_for(name).run(damaged)) << name << " in round " << round;
    }
  }
}

TEST(Properties, WhatTheFuzzersFoundStaysFixed) {
  size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(fixture("fuzz"))) {
    EXPECT_NO_THROW(target_for(entry.path().filename().string()).run(read_file(entry.path()))) << entry.path();
    ++count;
  }
  EXPECT_GT(count, 0U);
}

}  // namespace
}  // namespace gfxcheck::test
