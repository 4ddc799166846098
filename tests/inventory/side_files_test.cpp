#include "helpers/deployments.h"

namespace gfxcheck::test {
namespace {

class SideFiles : public DeploymentTest {
 protected:
  std::string library(const Entries& files) { return folder(rocblas_ + files) + "/lib/librocblas.so.4"; }

  const Entries rocblas_{
      {"lib/librocblas.so.4", library_for({"gfx1030", "gfx90a", "gfx1100"}, {.soname = "librocblas.so.4"})}};
  const Entries lazy_ = tensile_folder("lib/rocblas/library", {"gfx1030", "gfx90a"});
};

TEST_F(SideFiles, RocblasFindsItsFolderInEachLayout) {
  for (const char* place : {"lib/rocblas/library", "lib/rocblas/4.4.1/library", "lib/library", "rocblas/library",
                            "lib/rocblas/library/gfx1030"}) {
    const Entries files = tensile_folder(place, {"gfx1030"});
    EXPECT_THAT(check(library(files), "gfx1030"), Passes()) << place;
    EXPECT_THAT(check(scratch_.write("a.deb", deb(rocblas_ + files)), "gfx1030"), Passes()) << place;
  }
}

TEST_F(SideFiles, AGpuWithoutFilesGetsTheMessageTheUserWouldMeet) {
  for (const std::string& path :
       {library(lazy_), folder(rocblas_ + lazy_), folder(lazy_), scratch_.write("a.whl", wheel(rocblas_ + lazy_))}) {
    const json error = only_error(check(path, "gfx1100"));
    EXPECT_EQ(error["code"], "kernel-library-missing");
    EXPECT_THAT(error["symptom"], Mentions("Cannot read .../TensileLibrary.dat"));
    EXPECT_THAT(error, Mentions("gfx90a, gfx1030"));
  }
  const json first = findings(check(library(lazy_), "RX 6700 XT"))[0];
  EXPECT_EQ(first["code"], "kernel-library-missing");
  EXPECT_EQ(fix(first, "override")["value"], "10.3.0");
  EXPECT_THAT(check(library(lazy_), "gfx1031", "5.7-debian"), Passes());
}

TEST_F(SideFiles, OneAbsentFileIsNamedForItsGpuAlone) {
  for (const char* name : {"_H_gfx1030.co", "_H_gfx1030.dat", "fallback_gfx1030.hsaco", "000-gfx1030.hsaco"}) {
    const std::string path = library(without(lazy_, name));
    EXPECT_THAT(only_error(check(path, "gfx1030"))["path"], EndsWith(name));
    EXPECT_THAT(check(path, "gfx90a"), Passes());
    EXPECT_EQ(fix(findings(check(path, "gfx1031"))[0], "override"), nullptr);
  }
  EXPECT_THAT(only_error(check(library(lazy_), "gfx90a:xnack+")), Mentions("other xnack setting"));
}

TEST_F(SideFiles, OneUnloadableFileIsNamedForItsGpuAlone) {
  const std::string name = "lib/rocblas/library/TensileLibrary_H_gfx1030.co";
  for (const std::string& content :
       {std::string("text"), std::string(), object_for("gfx1030").substr(0, 999), broken_object_for("gfx1030")}) {
    const std::string path = library(lazy_ + Entries{{name, content}});
    EXPECT_EQ(check(path, "gfx1030")["verdict"], "fail");
    EXPECT_THAT(findings(check(path, "gfx1030"))[0]["path"], EndsWith(name));
    EXPECT_THAT(check(path, "gfx90a"), Passes());
  }
}

TEST_F(SideFiles, MergedAndPerTargetIndexes) {
  const Entries code{{"lib/rocblas/library/TensileLibrary_gfx1030.co", object_for("gfx1030")},
                     {"lib/rocblas/library/Kernels.so-000-gfx1030.hsaco", object_for("gfx1030")}};
  for (const char* index : {"TensileLibrary.dat", "TensileLibrary_gfx1030.dat"}) {
    const Entries files = code + Entries{{std::string("lib/rocblas/library/") + index, tensile_leaf(true, true)}};
    EXPECT_THAT(check(library(files), "gfx1030"), Passes());
    EXPECT_THAT(codes(check(library(files), "gfx90a")), ElementsAre("kernel-library-missing"));
    EXPECT_THAT(only_error(check(library(without(files, ".co")), "gfx1030"))["path"],
                EndsWith("TensileLibrary_gfx1030.co"));
  }
}

TEST_F(SideFiles, CompressedAndYamlIndexesAreWalked) {
  const std::string stem = "lib/rocblas/library/TensileLibrary_lazy_gfx1030";
  const std::string yaml =
      "solutions: []\nlibrary:\n  rows:\n  - library: {type: Placeholder, value: TensileLibrary_Gone}\n";
  for (const auto& index : Entries{{stem + ".dat.zlib", compress(tensile_root({"TensileLibrary_Gone"}), Codec::Zlib)},
                                   {stem + ".yaml", yaml}}) {
    const Entries files = without(lazy_, "lazy_gfx1030.dat") + Entries{index};
    EXPECT_THAT(only_error(check(library(files), "gfx1030"))["path"], EndsWith("TensileLibrary_Gone.dat"));
  }
}

TEST_F(SideFiles, TheVariableChoosesTheFolderWhereTheEnvironmentApplies) {
  const Environment elsewhere{{"ROCBLAS_TENSILE_LIBPATH", folder(tensile_folder(".", {"gfx1100"}))}};
  const std::string path = library(lazy_);
  EXPECT_THAT(run_json({path, "--gpu", "gfx1100", "--deps"}, elsewhere), Passes());
  EXPECT_THAT(only_error(run_json({path, "--gpu", "gfx1030", "--deps"}, elsewhere)),
              Mentions("ROCBLAS_TENSILE_LIBPATH"));
  EXPECT_THAT(run_json({path, "--gpu", "gfx1030"}, elsewhere), Passes());
}

TEST_F(SideFiles, KpackReferencesAreFollowedIntoAnotherWheel) {
  const std::string host = scratch_.write(
      "host-1.whl",
      wheel({{"r/lib/liba.so", kpack_library("lib/liba.so", {"../.kpack/a_@GFXARCH@.kpack"}, 2)}}, "host"));
  for (const bool compressed : {false, true}) {
    const auto device = [&](const std::string& target, const std::string& second_key, const std::string& second) {
      const std::string archive = kpack_archive({{"lib/liba.so#0", {{target, object_for(target)}}},
                                                 {second_key, {{target, second}}},
                                                 {"lib/other.so#0", {{target, "not ours"}}}},
                                                compressed);
      return scratch_.write(target + "-1.whl", wheel({{"r/.kpack/a_" + target + ".kpack", archive}}, target));
    };
    const Words devices{device("gfx1100", "lib/liba.so#1", object_for("gfx1100")),
                        device("gfx90a", "lib/liba.so#1", broken_object_for("gfx90a")),
                        device("gfx1030", "lib/liba.so#7", object_for("gfx1030"))};
    EXPECT_THAT(check(host, "gfx1100", "", devices), Passes());
    EXPECT_EQ(only_error(check(host, "gfx90a", "", devices))["code"], "undefined-symbol");
    EXPECT_THAT(only_error(check(host, "gfx1030", "", devices)), Mentions("lib/liba.so#1"));
    EXPECT_EQ(only_error(check(host, "gfx1201", "", devices))["code"], "kernel-library-missing");
  }
  EXPECT_EQ(only_error(check(host, "gfx1100"))["code"], "kernel-library-missing");
}

TEST_F(SideFiles, ATreeLikePyTorchsPassesWithoutItsOptionalParts) {
  const Entries torch = rocblas_ + lazy_ + tensile_folder("lib/hipblaslt/library", {"gfx90a"}) +
                        Entries{{"lib/libtorch_hip.so", read_fixture("liboptional_part_lacks_gfx1030.so")},
                                {"lib/libhipblaslt.so", library_for({"gfx90a"}, {.soname = "libhipblaslt.so.0"})},
                                {"lib/hipblaslt/library/hipblasltTransform.hsaco", bundle_for({"gfx90a"})},
                                {"lib/libaotriton_v2.so", host_library({.soname = "libaotriton_v2.so.0.11.0"})},
                                {"lib/aotriton.images/amd-gfx90a/flash/a.aks2", aks2_pack({object_for("gfx90a")})},
                                {"lib/aotriton.images/amd-gfx11xx/flash/a.aks2", aks2_pack({object_for("gfx1100")})},
                                {"lib/aotriton.images/amd-gfx11xx/flash/b.aks2", aks2_pack({object_for("gfx1101")})},
                                {"lib/libMIOpen.so", host_library({.soname = "libMIOpen.so.1"})},
                                {"share/miopen/db/gfx90a6e.kdb", "SQLite"},
                                {"aiter/hsa/gfx90a/fmha.co", object_for("gfx90a")}};
  const std::string tree = folder(torch);
  for (const std::string& path : {tree, scratch_.write("torch.whl", wheel(torch))}) {
    const json full = check(path, "gfx90a", "6.3");
    EXPECT_THAT(full, Passes());
    EXPECT_THAT(full["results"][0]["findings"], IsEmpty());
    const json partial = check(path, "gfx1030", "6.3");
    EXPECT_THAT(partial, Passes());
    EXPECT_THAT(findings(partial, "warning"),
                testing::UnorderedElementsAre(Mentions("Composable Kernel"), Mentions("hipBLASLt"),
                                              Mentions("AOTriton"), Mentions("aiter")));
    EXPECT_THAT(findings(partial, "note"), ElementsAre(Mentions("starts slowly")));
  }
  EXPECT_EQ(check(tree + "/lib/libhipblaslt.so", "gfx1030", "6.3", {tree + "/lib/librocblas.so.4"})["verdict"], "fail");
  EXPECT_THAT(check(tree + "/lib/libaotriton_v2.so", "gfx1101"), Passes());
  EXPECT_EQ(only_error(check(tree + "/lib/libaotriton_v2.so", "gfx1102"))["code"], "kernel-library-missing");
}

TEST_F(SideFiles, HipsparseltHasATensileFolderToo) {
  const Entries sparse{{"libhipsparselt.so.0", library_for({"gfx942"}, {.soname = "libhipsparselt.so.0"})}};
  const std::string whole = folder(sparse + tensile_folder("hipsparselt/library", {"gfx942"}));
  EXPECT_THAT(check(whole + "/libhipsparselt.so.0", "gfx942"), PassesWithoutWarnings());
  EXPECT_THAT(only_error(check(folder(sparse) + "/libhipsparselt.so.0", "gfx942")),
              Mentions("hipsparselt_error: Cannot read"));
}

TEST_F(SideFiles, HipblasltNeedsTheFurtherFilesThatItNames) {
  const std::string names = "TensileLiteLibrary_lazy_Mapping.dat hipblasltTransform.hsaco hipblasltExtOpLibrary.dat";
  const Entries files =
      tensile_folder("hipblaslt/library", {"gfx90a", "gfx1100"}) +
      Entries{{"libhipblaslt.so.1", host_library({.soname = "libhipblaslt.so.1", .sections = {{".rodata", names}}})},
              {"hipblaslt/library/TensileLiteLibrary_lazy_Mapping.dat", "a table"},
              {"hipblaslt/library/hipblasltTransform.hsaco", bundle_for({"gfx90a", "gfx1100"})},
              {"hipblaslt/library/hipblasltExtOpLibrary.dat", "a table that names extop_gfx90a.co"},
              {"hipblaslt/library/extop_gfx90a.co", object_for("gfx90a")}};
  EXPECT_THAT(check(folder(files), "gfx90a,gfx1100"), PassesWithoutWarnings());
  EXPECT_THAT(check(scratch_.write("a.deb", deb(files)), "gfx90a,gfx1100"), PassesWithoutWarnings());
  for (const char* name : {"_Mapping.dat", "Transform.hsaco", "ExtOpLibrary.dat", "extop_gfx90a.co"}) {
    EXPECT_THAT(only_error(check(folder(without(files, name)), "gfx90a"))["path"], EndsWith(name));
  }
  const Entries per_gpu = without(files, "_Mapping.dat") +
                          Entries{{"hipblaslt/library/TensileLiteLibrary_lazy_gfx90a_Mapping.dat.zlib", "a table"}};
  EXPECT_THAT(check(folder(per_gpu), "gfx90a"), Passes());
  EXPECT_THAT(only_error(check(folder(per_gpu), "gfx1100"))["path"], EndsWith("_Mapping.dat"));
}

TEST_F(SideFiles, AnOverrideIsNotOfferedForSideFilesThatAreBroken) {
  const std::string path = library(lazy_ + Entries{{"lib/rocblas/library/TensileLibrary_H_gfx1030.co", "text"}});
  EXPECT_EQ(fix(findings(check(path, "gfx1031"))[0], "override"), nullptr);
  EXPECT_EQ(check(path, "gfx1031", "5.7-debian")["verdict"], "fail");
}

}  // namespace
}  // namespace gfxcheck::test
