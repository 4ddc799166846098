#include <filesystem>

#include "helpers/checking.h"
#include "helpers/images.h"

namespace gfxcheck::test {
namespace {

class Packages : public testing::Test {
 protected:
  const std::string good_ = library_for({"gfx1030", "gfx90a"});
  const std::string bad_ = library_for({"gfx1030"});
  Scratch scratch_;
};

TEST_F(Packages, AFindingNamesTheMemberInEveryFormat) {
  const Entries members{{"lib/good.so", good_}, {"./lib/bad.so", bad_}, {"empty.py", ""}};
  const Entries packages{{"a.whl", wheel(members)},
                         {"a.zip", zip(members)},
                         {"a.tar", tar(members)},
                         {"old.tar", old_tar(members)},
                         {"a.tgz", compress(tar(members), Codec::Gzip)},
                         {"a.txz", compress(tar(members), Codec::Xz)},
                         {"a.tzst", compress(tar(members), Codec::Zstd)},
                         {"a.tbz", compress(tar(members), Codec::Bzip2)},
                         {"a.deb", deb(members)},
                         {"a.rpm", rpm(members)},
                         {"a.conda", conda(members)}};
  for (const auto& [name, content] : packages) {
    const std::string path = scratch_.write(name, content);
    EXPECT_THAT(check(path, "gfx1030"), Passes());
    EXPECT_EQ(only_error(check(path, "gfx90a"))["paths"], json({path + "!lib/bad.so"}));
  }
}

TEST_F(Packages, AMemberTooLargeForMemoryIsRead) {
  const std::string large =
      library_for({"gfx1030"}, {.sections = {{".rodata", std::string(20U << 20U, '\0') + "end"}}});
  EXPECT_THAT(listed(scratch_.write("a.tzst", compress(tar({{"a.so", large}}), Codec::Zstd))), ElementsAre("gfx1030"));
}

TEST_F(Packages, AFileReachedByManyLinksCountsOnceAndLoopsEnd) {
  const std::string folder = unpack(scratch_, "in",
                                    {{"lib/z.so.1", bad_},
                                     {"lib/a.so", "-> z.so.1"},
                                     {"lib64", "-> lib"},
                                     {"lib/up", "-> .."},
                                     {"out", "-> .."},
                                     {"x", "-> y"},
                                     {"y", "-> x"}});
  std::filesystem::create_hard_link(folder + "/lib/z.so.1", folder + "/lib/z.so.2");
  scratch_.write("beside.so", good_);
  EXPECT_THAT(listed(folder, "path"), ElementsAre(folder + "/lib/z.so.1"));
  EXPECT_EQ(listed(scratch_.write("a.tar", tar({{"a.so", bad_}, {"b.so", "=> a.so"}, {"c.so", "-> a.so"}}))).size(),
            1U);
}

TEST_F(Packages, MemberNamesAndLinksNeverReachOutside) {
  const std::string outside = scratch_.write("outside.so", good_);
  const std::string path = scratch_.write("in/a.tar", tar({{"../../up.so", bad_},
                                                           {"/abs.so", bad_},
                                                           {"l.so", "-> " + outside},
                                                           {"m.so", "-> ../outside.so"},
                                                           {"n.so", "=> " + outside}}));
  EXPECT_THAT(listed(path, "path"), ElementsAre(path + "!abs.so", path + "!up.so"));
  const json written = run_json({"extract", path, "--output", scratch_.path("in/out")});
  EXPECT_EQ(written["code_objects"].size(), 2U);
  EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator(scratch_.path()), {}), 6);
}

TEST_F(Packages, FilesNamedForTargetsAreAFamily) {
  const Entries family{{"k/a_gfx90a-xnack-.co", object_for("gfx90a:xnack-")},
                       {"k/a_gfx90a-xnack+.co", object_for("gfx90a:xnack+")},
                       {"k/a_gfx1030.co", object_for("gfx1030")},
                       {"k/gfx942/a.co", object_for("gfx942")},
                       {"k/gfx942/b.co", broken_object_for("gfx942")},
                       {"k/a_gfx900.co", object_for("gfx900").substr(0, 900)},
                       {"k/a_gfx906.co", object_for("gfx908")},
                       {"k/notes_gfx1100.txt", "no code"},
                       {"k/b_gfx1200.hipfb", bundle_for({"gfx1200", "gfx1201"})}};
  for (const std::string& path : {unpack(scratch_, "folder", family), scratch_.write("a.zip", zip(family))}) {
    EXPECT_THAT(check(path, "gfx1030,gfx90a,gfx90a:xnack+,gfx1201"), Passes());
    EXPECT_THAT(only_error(check(path, "gfx942"))["path"], EndsWith("gfx942/b.co"));
    EXPECT_EQ(only_error(check(path, "gfx900"))["code"], "corrupt-input");
    EXPECT_THAT(only_error(check(path, "gfx906"))["path"], EndsWith("a_gfx906.co"));
    EXPECT_EQ(only_error(check(path, "gfx1100"))["code"], "target-missing");
    EXPECT_EQ(fix(only_error(check(path, "gfx1032")), "override")["risk"], "safe");
  }
}

TEST_F(Packages, WithoutAGpuDamageInAFamilyNeverPasses) {
  const std::string folder = unpack(
      scratch_, "k", {{"a_gfx1030.co", object_for("gfx1030")}, {"a_gfx900.co", object_for("gfx900").substr(0, 900)}});
  const json report = run_json({folder});
  if (!report.contains("runs_on")) GTEST_SKIP() << "this machine has an AMD GPU";
  EXPECT_THAT(codes(report), ElementsAre("corrupt-input"));
}

TEST_F(Packages, OnlyNamesInsideTheInputMakeAFamily) {
  const std::string folder = unpack(scratch_, "gfx90a/build", {{"a.so", good_}, {"b.so", bad_}});
  EXPECT_THAT(check(folder, "gfx1030"), Passes());
  const std::string other = scratch_.write("a_gfx900.co", object_for("gfx900"));
  EXPECT_EQ(only_error(check(scratch_.write("a_gfx1030.co", object_for("gfx1030")), "gfx1030", "", {other}))["path"],
            other);
}

TEST_F(Packages, ACompressedFileIsJudgedAsItself) {
  const std::string path =
      scratch_.write("k/kernel_gfx1030.fatbin.zst", compress(bundle_for({"gfx1030"}), Codec::Zstd));
  scratch_.write("k/kernel_gfx900.fatbin.zst", compress(bundle_for({"gfx900"}), Codec::Zstd));
  EXPECT_THAT(check(scratch_.path("k"), "gfx1030"), Passes());
  EXPECT_EQ(only_error(check(path, "gfx90a"))["path"], path);
  EXPECT_THAT(codes(check(scratch_.write("a.gz", compress("text", Codec::Gzip)), "gfx90a")),
              ElementsAre("no-gpu-code"));
}

TEST_F(Packages, NoPackageHidesAnothersFile) {
  const std::string first = scratch_.write("a-1.0-cp311.whl", wheel({{"p/x.so", bad_}}, "a"));
  const std::string patch = scratch_.write("b-1.0-cp311.whl", wheel({{"b-1.0.data/platlib/p/x.so", good_}}, "b"));
  const std::string sibling = scratch_.write("a-1.0-cp312.whl", wheel({{"p/x.so", good_}}, "a"));
  for (const std::string& other : {patch, sibling}) {
    EXPECT_EQ(only_error(check(first, "gfx90a", "", {other}))["path"], first + "!p/x.so");
    EXPECT_EQ(only_error(check(other, "gfx90a", "", {first}))["path"], first + "!p/x.so");
  }
}

TEST_F(Packages, ADeletedFileIsGoneFromAnImage) {
  const std::vector<Entries> layers{
      {{"app/bad.so", bad_}, {"old/bad.so", bad_}, {"app/x.so", bad_}},
      {{"app/.wh.bad.so", ""}, {"old/.wh..wh..opq", ""}, {"old/-new.so", good_}, {"app/x.so", good_}}};
  const Words images{scratch_.write("docker.tar", docker_image(layers)),
                     scratch_.write("oci.tar", tar(oci_layout(layers))), unpack(scratch_, "oci", oci_layout(layers))};
  for (const std::string& image : images) {
    EXPECT_THAT(run_json({"--root", image, "--gpu", "gfx90a"}), Passes());
    EXPECT_EQ(run_json({"list", "--root", image})["code_objects"].size(), 4U);
    EXPECT_THAT(codes(check("/app/bad.so", "gfx90a", "", {"--root", image})), ElementsAre("unreadable-input"));
    EXPECT_THAT(check(image, "gfx90a"), Passes());
  }
}

TEST_F(Packages, AnImageWithoutALayerNeverPasses) {
  Entries layout = oci_layout({{{"a.so", good_}}, {{"b.so", bad_}}});
  layout.erase(layout.begin() + 1);  // The second layer.
  EXPECT_EQ(run_json({"--root", scratch_.write("oci.tar", tar(layout)), "--gpu", "gfx90a"})["verdict"], "unknown");
}

TEST_F(Packages, EachPackageMustHaveGpuCode) {
  const std::string hsa =
      host_library({.soname = "libhsa-runtime64.so.1", .sections = {{".rodata", object_for("gfx1030")}}});
  const std::string cpu =
      scratch_.write("cpu-1.whl", wheel({{"c/libhsa-runtime64.so.1", hsa}, {"c/libcpu.so", host_library({})}}, "cpu"));
  const std::string good =
      scratch_.write("gpu-1.whl", wheel({{"g/a.so", library_for({"gfx1030"}, {.needed = {"libhsa-runtime64.so.1"}})}}));
  const json error = only_error(check(cpu, "gfx1030", "", {good}));
  EXPECT_EQ(error["code"], "no-gpu-code");
  EXPECT_EQ(error["path"], cpu);
  EXPECT_THAT(error, Mentions("CPU build"));
  EXPECT_THAT(
      codes(check(unpack(scratch_, "app", {{"libhsa-runtime64.so.1", hsa}, {"app", host_library({})}}), "gfx1030")),
      ElementsAre("no-gpu-code"));
  EXPECT_THAT(
      check(unpack(scratch_, "prefix",
                   {{"lib/libhsa-runtime64.so.1", hsa}, {"lib/libz.so", host_library({})}, {"include/hsa/hsa.h", ""}}),
            "gfx1030"),
      Passes());
}

TEST_F(Packages, LooseFilesAreOneInput) {
  const std::string cuda = scratch_.write("cuda.so", host_library({.sections = {{".nv_fatbin", "x"}}}));
  EXPECT_THAT(only_error(check(cuda, "gfx1030")), Mentions("CUDA build"));
  EXPECT_THAT(check(cuda, "gfx1030", "", {scratch_.write("a.so", good_)}), Passes());
  EXPECT_THAT(check(scratch_.path(), "gfx1030", "", {scratch_.path("a.so")}), Passes());
}

TEST_F(Packages, FilesBrokenOnPurposeInTestFoldersOnlyWarn) {
  const std::string cut = compress(tar({{"a", "b"}}), Codec::Gzip).substr(0, 40);
  const auto verdict_with = [&](const std::string& folder, const std::string& name) {
    return check(unpack(scratch_, folder, {{"a.so", good_}, {name, cut}}), "gfx90a")["verdict"];
  };
  EXPECT_EQ(verdict_with("one", "site-packages/p/tests/cut.tgz"), "pass");
  EXPECT_EQ(verdict_with("two", "site-packages/p/cut.tgz"), "unknown");
  EXPECT_EQ(verdict_with("three", "tests/cut.tgz"), "unknown");
}

}  // namespace
}  // namespace gfxcheck::test
