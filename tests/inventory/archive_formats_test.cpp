// A container is read or reported, and never passed over.
#include "helpers/deployments.h"
#include "helpers/images.h"

namespace gfxcheck::test {
namespace {

class ArchiveFormats : public DeploymentTest {
 protected:
  /// The report on a folder that has this file and a library that loads.
  json beside_a_library(const std::string& name, const std::string& content) {
    return check(folder({{"libapp.so", good_}, {name, content}}), "gfx90a", "6.3");
  }

  const std::string good_ = library_for({"gfx1030", "gfx90a"});
  const std::string bad_ = library_for({"gfx1030"});
  const Entries members_{{"lib/good.so", good_}, {"lib/bad.so", bad_}, {"empty.py", ""}};
  const std::string script_ = "#!/bin/sh\ntail -n +4 \"$0\" | tar xz\nexit\n";
  const std::string program_ = host_library({.is_program = true});
};

TEST_F(ArchiveFormats, AFindingNamesTheMemberInEveryFormat) {
  const std::string plain = tar(members_);
  const std::string file_system = squashfs(members_);
  Entries packages{{"a.whl", wheel(members_)},
                   {"a.zip", zip(members_)},
                   {"a.tar", plain},
                   {"old.tar", old_tar(members_)},
                   {"a.deb", deb(members_)},
                   {"a.rpm", rpm(members_)},
                   {"a.conda", conda(members_)},
                   {"a.cpio", cpio(members_)},
                   {"a.cpio.gz", compress(cpio(members_), Codec::Gzip)},
                   {"a.7z", seven_zip(members_)},
                   {"a.iso", iso_image(members_)},
                   {"a.sqsh", file_system},
                   {"a.sif", sif(file_system)},
                   {"a.simg", "#!/usr/bin/env run-singularity\n" + file_system},
                   {"a.AppImage", program_ + file_system},
                   {"a.pyz", script_ + zip(members_)},
                   {"stored.exe", "any data" + zip(members_, false)},
                   {"gzip.run", script_ + compress(plain, Codec::Gzip)},
                   {"plain.run", script_ + plain},
                   {"installer", program_ + compress(plain, Codec::Xz)}};
  for (const Codec codec : {Codec::Gzip, Codec::Xz, Codec::Zstd, Codec::Bzip2, Codec::Lz4, Codec::Lzip, Codec::Lzma}) {
    packages.emplace_back(fmt::format("tar-{}", to_string(codec)), compress(plain, codec));
  }
  for (const auto& [name, content] : packages) {
    const std::string path = scratch_.write(name, content);
    EXPECT_THAT(check(path, "gfx1030"), Passes()) << name;
    EXPECT_EQ(only_error(check(path, "gfx90a"))["paths"], json({path + "!lib/bad.so"}));
    EXPECT_THAT(only_error(beside_a_library(name, content))["path"], EndsWith(name + "!lib/bad.so"));
    const std::string outer = scratch_.write("outer.tgz", compress(tar({{name, content}}), Codec::Gzip));
    EXPECT_EQ(only_error(check(outer, "gfx90a"))["path"], fmt::format("{}!{}!lib/bad.so", outer, name));
  }
}

TEST_F(ArchiveFormats, SquashfsIsReadHoweverItWasMade) {
  const std::string holes = library_for({"gfx1030"}, {.sections = {{".rodata", std::string(400'000, '\0') + "end"}}});
  const Entries members = members_ + Entries{{"lib/holes.so", holes}, {"link.so", "-> lib/bad.so"}};
  for (const char* options : {"-comp xz -Xbcj x86", "-comp zstd -b 1M", "-comp lz4 -b 4K", "-no-fragments",
                              "-always-use-fragments", "-noI -noD -noF"}) {
    const std::string path = scratch_.write("a.sqsh", squashfs(members, options));
    EXPECT_THAT(check(path, "gfx1030"), Passes()) << options;
    EXPECT_EQ(only_error(check(path, "gfx90a"))["paths"], json({path + "!lib/bad.so", path + "!lib/holes.so"}));
  }
}

TEST_F(ArchiveFormats, ZstdWithALongWindowIsRead) {
  const std::string plain = scratch_.write("a.tar", tar(members_));
  ASSERT_EQ(shell(fmt::format("zstd -q -1 --long=31 <{0} >{0}.zst", plain)).exit_code, 0);
  EXPECT_EQ(only_error(check(plain + ".zst", "gfx90a"))["path"], plain + ".zst!lib/bad.so");
}

TEST_F(ArchiveFormats, WhatWeDoNotOpenMakesTheCheckIncomplete) {
  const Entries files{{"rar", "Rar!\x1a\x07" + good_},
                      {"lzop", std::string("\x89LZO\0\r\n\x1a\n", 9) + good_},
                      {"compress", "\x1f\x9d\x90" + good_},
                      {"erofs", std::string(1024, '\0') + "\xe2\xe1\xf5\xe0" + good_},
                      {"encrypted", sif(good_, 5)},
                      {"no-magic.tar.gz", "xx" + compress(tar(members_), Codec::Gzip).substr(2)},
                      {"no-magic.sqsh", "xx" + squashfs(members_).substr(2)}};
  for (const auto& [name, content] : files) {
    for (const json& report : {beside_a_library(name, content), check(scratch_.write(name, content), "gfx90a")}) {
      EXPECT_EQ(report["verdict"], "unknown") << name;
      EXPECT_EQ(only_error(report)["code"], "not-checked") << name;
    }
  }
}

TEST_F(ArchiveFormats, AFailedDownloadMakesTheCheckIncomplete) {
  const std::string whole = tar({{"a.so", good_}});
  const Entries files{{"a.tar", whole + std::string(300 * 512, '\0')},
                      {"a.tgz", compress(whole + std::string(300 * 512, '\0'), Codec::Gzip)},
                      {"joined.tar", whole + tar(members_)},
                      {"a.whl", std::string(70'000, '\0')},
                      {"libb.so.1", std::string(4096, '\0')},
                      {"a.deb", "<html><body>404 Not Found</body></html>"},
                      {"a.sif", R"({"error": "not found"})"},
                      {"cut.pyz", script_ + zip(members_).substr(0, 400)}};
  for (const auto& [name, content] : files) {
    EXPECT_EQ(only_error(beside_a_library(name, content))["code"], "corrupt-input") << name;
  }
}

TEST_F(ArchiveFormats, OrdinaryFilesAreNoAlarm) {
  const Entries files{{"libc.so", "/* GNU ld script */\nGROUP ( /lib/libc.so.6 )\n"},
                      {"libgone.so", "-> nowhere.so.1"},
                      {"padded.tar", padded(tar({{"a", "text"}}), 10240)},
                      {"empty.tar", std::string(10240, '\0')},
                      {"checkpoint.pth.tar", std::string("\x80\x02\x8a\0", 4)},
                      {"Makefile.deb", "all:\n"},
                      {"._a.zip", std::string("\0\x05\x16\x07", 4)},
                      {"zeros.bin", std::string(4096, '\0')},
                      {"script", script_},
                      {"bytecode", script_ + std::string("\x1bLua\0", 5)}};
  for (const auto& [name, content] : files)
    EXPECT_THAT(beside_a_library(name, content), PassesWithoutWarnings()) << name;
}

TEST_F(ArchiveFormats, EveryFormatHasTheLimits) {
  const auto expect_refused = [&](const std::string& content, const char* option, const char* value) {
    const json error = only_error(check(scratch_.write("input", content), "gfx1030", "", {option, value}));
    EXPECT_EQ(error["code"], "limit-exceeded") << error;
    EXPECT_THAT(error["message"], HasSubstr(option));
  };
  using Packer = std::string (*)(const Entries&);
  const Packer packers[] = {cpio,
                            seven_zip,
                            iso_image,
                            [](const Entries& files) { return squashfs(files); },
                            [](const Entries& files) { return sif(squashfs(files)); },
                            [](const Entries& files) { return "#!/bin/sh\n" + zip(files); },
                            [](const Entries& files) { return compress(tar(files), Codec::Lz4); },
                            [](const Entries& files) { return compress(tar(files), Codec::Lzip); },
                            [](const Entries& files) { return compress(tar(files), Codec::Lzma); }};
  for (const Packer pack : packers) {
    expect_refused(pack(members_), "--max-members", "2");
    expect_refused(pack(members_), "--max-inflated", "1000");
    expect_refused(pack({{"inner", pack(members_)}}), "--max-depth", "1");
  }
  constexpr size_t kFragmentCountAt = 16;
  expect_refused(patched(squashfs(members_), kFragmentCountAt, UINT32_MAX), "--max-table", "256M");
}

}  // namespace
}  // namespace gfxcheck::test
