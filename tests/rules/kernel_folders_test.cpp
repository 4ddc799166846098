// Caches, folders of each GPU's kernel files, and GPU code that nothing loads.
#include "helpers/deployments.h"

namespace gfxcheck::test {
namespace {

class KernelFolders : public DeploymentTest {
 protected:
  static Entries triton_entry(const std::string& key, const std::string& processor, const std::string& object,
                              int shared = 0) {
    const std::string description = fmt::format(
        R"({{"hash": "{}", "target": {{"backend": "hip", "arch": "{}"}}, "shared": {}}})", key, processor, shared);
    return {{key + "/k.hsaco", object}, {key + "/k.json", description}, {key + "/__grp__k.json", "{}"}};
  }

  static Entries kernels(const std::string& pattern, const Words& processors) {
    Entries files;
    for (const std::string& each : processors)
      files.emplace_back(fmt::format(fmt::runtime(pattern), each), object_for(each));
    return files;
  }

  const Entries cache_ =
      triton_entry("A", "gfx90a", object_for("gfx90a")) + triton_entry("B", "gfx1100", object_for("gfx1100"));
};

TEST_F(KernelFolders, ATritonCacheIsJudgedByThisGpusEntries) {
  for (const std::string& object :
       {broken_object_for("gfx1100"), object_for("gfx1100").substr(0, 99), object_for("gfx942")}) {
    const Entries files = cache_ + triton_entry("C", "gfx1100", object);
    for (const std::string& path : {folder(files), scratch_.write("cache.tar", tar(files))}) {
      EXPECT_THAT(check(path, "gfx90a,gfx942", "6.3"), PassesWithoutWarnings());
      EXPECT_THAT(only_error(check(path, "gfx1100", "6.3"))["path"], EndsWith("C/k.hsaco"));
    }
  }
  EXPECT_THAT(findings(check(folder(cache_), "gfx942"), "note"), ElementsAre(Mentions("compiled on first use")));
}

TEST_F(KernelFolders, WhatIsNamedOrCopiedOutOfACacheMustLoad) {
  EXPECT_EQ(only_error(check(folder(cache_) + "/A/k.hsaco", "gfx1100"))["code"], "target-missing");
  EXPECT_EQ(only_error(check(folder(without(cache_, "A/__grp__k.json")), "gfx1100"))["code"], "target-missing");
}

TEST_F(KernelFolders, ATritonEntrysSharedMemoryMustFit) {
  const auto with = [&](const std::string& processor, int shared) {
    return check(folder(triton_entry("A", processor, object_for(processor), shared)), processor);
  };
  EXPECT_THAT(with("gfx942", 65536), Passes());
  EXPECT_THAT(only_error(with("gfx942", 65537)), Mentions("LDS"));
  EXPECT_THAT(with("gfx950", 131072), Passes());
}

TEST_F(KernelFolders, InductorsAndMiopensCachesAreCachesToo) {
  const std::string name = "cab" + std::string(49, 'x') + ".hsaco";
  EXPECT_THAT(check(folder({{"ab/" + name, object_for("gfx90a")}}), "gfx90a,gfx1100"), Passes());
  EXPECT_EQ(check(folder({{"ab/" + name, broken_object_for("gfx90a")}}), "gfx90a")["verdict"], "fail");
  EXPECT_EQ(check(folder({{"model/" + name, object_for("gfx90a")}}), "gfx1100")["verdict"], "fail");

  const Entries miopen{{"3.5.1/gfx90a6e.ukdb", std::string("SQLite format 3") + std::string(4096, '\0')}};
  EXPECT_THAT(check(folder(miopen), "gfx942"), Passes());
  EXPECT_EQ(only_error(check(folder(miopen), "gfx90a"))["code"], "not-checked");
  EXPECT_THAT(check(folder(miopen + Entries{{"a.so", library_for({"gfx90a"})}}), "gfx90a"), Passes());
}

TEST_F(KernelFolders, ANameThatOnlyOtherGpusHaveIsAWarning) {
  for (const auto& [add, mm] : Entries{{"add_{}.hsaco", "mm_{}.hsaco"}, {"{}/add.co", "{}/more/mm.co"}}) {
    const Entries files = kernels(add, {"gfx90a", "gfx942", "gfx1100"}) + kernels(mm, {"gfx942", "gfx1100"}) +
                          Entries{{"notes_gfx942.txt", "text"}};
    for (const std::string& path : {folder(files), scratch_.write("a.zip", zip(files))}) {
      EXPECT_THAT(only_warning(check(path, "gfx90a"))["message"], HasSubstr(": mm"));
      EXPECT_EQ(only_warning(check(path, "gfx90a")), only_warning(check(path, "gfx90a,gfx942")));
      EXPECT_THAT(check(path, "gfx942,gfx1100"), PassesWithoutWarnings());
    }
  }
}

TEST_F(KernelFolders, GenericTargetsAndFeaturesDoNotMakeAnotherName) {
  const Entries files{{"k_gfx90a-xnack-.co", object_for("gfx90a:xnack-")},
                      {"k_gfx90a-xnack+.co", object_for("gfx90a:xnack+")},
                      {"k_gfx10-3-generic.co", read_fixture("oracle/gfx10-3-generic_v6.co")},
                      {"k_gfx1100.co", object_for("gfx1100")}};
  EXPECT_THAT(check(folder(files), "gfx90a,gfx1031,gfx1100", "6.4"), PassesWithoutWarnings());
}

TEST_F(KernelFolders, SetsThatDifferOnPurposeAreNoWarning) {
  const auto uneven = [](const std::string& place) {
    return kernels(place + "/{}/a.co", {"gfx90a", "gfx942"}) + kernels(place + "/{}/b.co", {"gfx942"});
  };
  const Entries tensile = tensile_folder("t", {"gfx90a", "gfx942"}) + kernels("t/TensileLibrary_F8_{}.co", {"gfx942"});
  const Entries aotriton{{"i/amd-gfx90a/a.aks2", aks2_pack({object_for("gfx90a")})},
                         {"i/amd-gfx942/b.aks2", aks2_pack({object_for("gfx942")})}};
  for (const Entries& files :
       {uneven("aiter_meta/hsa"), uneven("hsa") + Entries{{"hsa/gfx942/b.csv", "a table"}}, tensile, aotriton}) {
    EXPECT_THAT(check(folder(files), "gfx90a"), PassesWithoutWarnings());
  }
}

TEST_F(KernelFolders, AToolchainsObjectsAreNotThingsToLoad) {
  const std::string unlinked = read_fixture("oracle/relocatable.o");
  const Entries app{{"a.so", library_for({"gfx1030", "gfx1100"})}};
  const Entries toolchain{{"gcc/crt0.o", unlinked}, {"llvm/device.o", read_fixture("norm_offloading.o")}};
  EXPECT_THAT(check(folder(app + toolchain), "gfx1030,gfx1100"), PassesWithoutWarnings());
  EXPECT_EQ(only_error(check(folder(app + Entries{{"k.hsaco", unlinked}}), "gfx1030"))["code"], "invalid-code-object");
  EXPECT_EQ(only_error(check(folder({{"k.o", unlinked}}), "gfx1030"))["code"], "invalid-code-object");
}

}  // namespace
}  // namespace gfxcheck::test
