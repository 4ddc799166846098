#include "helpers/deployments.h"
#include "rocm/known_libraries.h"
#include "rocm/rocm_library.h"

namespace gfxcheck::test {
namespace {

TEST(KnownLibraries, NamesAreMatchedWhole) {
  for (const char* name : {"librocblas.so.4", "librocblas-1a2b3c4d.so.4.1", "AMDHIP64_6.DLL", "hiprtc0604.dll",
                           "amd_comgr_2.dll", "libMIOpen.so.1", "librocm_sysdeps_z.so.1"}) {
    EXPECT_TRUE(is_rocm_library(name)) << name;
  }
  for (const char* name :
       {"librocksdb.so", "librocblas_helpers.so", "libmy_hipblaslt_ops.so", "rocblas", "librocmagic.so"}) {
    EXPECT_EQ(known_library(name), nullptr) << name;
  }
  EXPECT_EQ(known_library("libMIOpenCKGroupedConv_gfx90a.so")->name, "Composable Kernel");
  EXPECT_EQ(library_of_symbol("hipblasLtMatmul")->name, "hipBLASLt");
  EXPECT_EQ(library_of_symbol("hipblasCreate")->name, "hipBLAS");
  EXPECT_EQ(library_of_symbol("__hipRegisterFunction")->name, "HIP");
  EXPECT_EQ(library_of_symbol("__hip_cuid_1"), nullptr);
}

class OptionalParts : public DeploymentTest {
 protected:
  const Entries app_{{"libapp.so", library_for({"gfx90a", "gfx1100"})}};
  const std::string instinct_only_ = library_for({"gfx90a"});
  const Entries hipblaslt_ = tensile_folder("hipblaslt/library", {"gfx90a", "gfx1100"}) +
                             Entries{{"libhipblaslt.so.1", host_library({.soname = "libhipblaslt.so.1"})}};
};

TEST_F(OptionalParts, OnlyAPartsOwnNameExcusesIt) {
  for (const char* name : {"librccl.so.1", "librocshmem.so", "aiter/jit/module.so"}) {
    const std::string tree = folder(app_ + Entries{{name, instinct_only_}});
    EXPECT_THAT(only_warning(check(tree, "gfx1100", "6.3")), Mentions("optional")) << name;
    EXPECT_EQ(check(tree + "/" + name, "gfx1100", "6.3", {tree + "/libapp.so"})["verdict"], "fail") << name;
    EXPECT_EQ(check(tree, "gfx1100", "6.0")["verdict"], "fail") << name;
  }
  for (const char* name :
       {"libmy_hipblaslt_ops.so", "librccl_tests.so", "waiter/a.so", "aiter_demo/a.so", "hipblaslt/a.so"}) {
    EXPECT_EQ(only_error(check(folder(app_ + Entries{{name, instinct_only_}}), "gfx1100", "6.3"))["code"],
              "target-missing")
        << name;
  }
}

TEST_F(OptionalParts, BundlesOfAPartAreExcusedOnlyBesideTheLibrarysOwn) {
  const std::string both = read_fixture("liboptional_part_lacks_gfx1030.so");
  EXPECT_THAT(only_warning(check(scratch_.write("both.so", both), "gfx1030", "6.3")), Mentions("Composable Kernel"));

  const size_t start = both.rfind("__CLANG_OFFLOAD_BUNDLE__");
  const std::string tree =
      folder({{"libapp.so", library_for({"gfx1030"})}, {"attention.bin", "data" + both.substr(start)}});
  EXPECT_THAT(only_error(check(tree, "gfx1030", "6.3"))["path"], EndsWith("attention.bin"));
}

TEST_F(OptionalParts, ANearlyWholePartIsNoWorseThanAnAbsentOne) {
  const Entries transform{{"hipblaslt/library/hipblasltTransform.hsaco", bundle_for({"gfx908"})}};
  EXPECT_THAT(only_warning(check(folder(app_ + hipblaslt_ + transform), "gfx1100", "6.3")),
              Mentions("matrix transform"));
  EXPECT_THAT(only_error(check(folder(hipblaslt_ + transform), "gfx1100", "6.3"))["path"], EndsWith("Transform.hsaco"));

  const Entries lacking = without(hipblaslt_, "H_gfx1100.co");
  EXPECT_THAT(only_warning(check(folder(app_ + lacking), "gfx1100", "6.3"))["path"], EndsWith("H_gfx1100.co"));
  EXPECT_THAT(only_error(check(folder(lacking), "gfx1100", "6.3"))["path"], EndsWith("H_gfx1100.co"));
}

TEST_F(OptionalParts, AProgramThatNeedsHipblasltCanDoWithoutItsExtras) {
  const Entries whole = tensile_folder("usr/lib/hipblaslt/library", {"gfx1100"}) +
                        Entries{{"app", host_library({.needed = {"libhipblaslt.so.1"}})},
                                {"usr/lib/libhipblaslt.so.1", host_library({.soname = "libhipblaslt.so.1"})},
                                {"usr/lib/hipblaslt/library/TensileLiteLibrary_lazy_gfx908_Mapping.dat", "a table"},
                                {"usr/lib/hipblaslt/library/TensileLiteLibrary_lazy_gfx1100_Mapping.dat", "a table"}};
  const auto check_app = [&](const Entries& root) {
    return run_json({"/app", "--root", folder(root), "--deps", "--gpu", "gfx1100", "--rocm", "6.3"});
  };
  const Entries transform{{"usr/lib/hipblaslt/library/hipblasltTransform.hsaco", bundle_for({"gfx908"})}};
  EXPECT_THAT(only_warning(check_app(whole + transform)), Mentions("matrix transform"));
  EXPECT_THAT(only_warning(check_app(without(whole, "gfx1100_Mapping.dat"))), Mentions("by its index"));
  EXPECT_THAT(only_error(check_app(without(whole, "H_gfx1100.co")))["path"], EndsWith("H_gfx1100.co"));
}

TEST_F(OptionalParts, RocfftWorksWithoutItsBundleOfCallbacks) {
  const std::string tree = folder({{"librocfft.so.0", read_fixture("conformance/libvariables_only.so")}});
  EXPECT_THAT(only_warning(check(tree, "gfx1201", "6.4")), Mentions("callbacks"));
  EXPECT_EQ(check(tree + "/librocfft.so.0", "gfx1201", "6.4")["verdict"], "fail");
  EXPECT_EQ(check(tree, "gfx906", "6.0")["verdict"], "fail");
  EXPECT_EQ(check(folder({{"librocfft.so.0", instinct_only_}}), "gfx1201", "6.4")["verdict"], "fail");
}

TEST_F(OptionalParts, CodeThatIsThereMustLoad) {
  const Entries broken{{"hipblaslt/library/TensileLibrary_H_gfx1100.co", broken_object_for("gfx1100")}};
  EXPECT_EQ(only_error(check(folder(app_ + hipblaslt_ + broken), "gfx1100", "6.3"))["code"], "undefined-symbol");
}

TEST_F(OptionalParts, APackageWithoutCodeIsNoErrorIfItBelongsToTheStack) {
  const std::string code = scratch_.write("libapp1_1.0_amd64.deb", deb(app_));
  const auto beside_code = [&](const std::string& name, const std::string& package) {
    return check(code, "gfx1100", "6.3", {scratch_.write(name, package)});
  };
  const Entries miopen{{"usr/lib/libMIOpen.so.1", host_library({.soname = "libMIOpen.so.1"})}};
  const Entries cpu{{"usr/lib/libcpu.so", host_library({})}};
  EXPECT_THAT(beside_code("libmiopen1_6.4_amd64.deb", deb(miopen)), Passes());
  EXPECT_EQ(only_error(check(scratch_.path("libmiopen1_6.4_amd64.deb"), "gfx1100"))["code"], "no-gpu-code");
  EXPECT_EQ(only_error(beside_code("libcpu1_1.0_amd64.deb", deb(cpu)))["code"], "no-gpu-code");
  EXPECT_EQ(only_error(beside_code("cpu-1.0-py3-none-any.whl", wheel(cpu + miopen, "cpu")))["code"], "no-gpu-code");

  const Entries headers{{"include/a.h", "text"}};
  EXPECT_THAT(beside_code("rocm_sdk_devel-7.13.0-py3-none-any.whl", wheel(headers, "rocm_sdk_devel")), Passes());
  const std::string manual = scratch_.write("libmiopen-doc_6.4_all.deb", deb(headers));
  EXPECT_EQ(only_error(check(code, "gfx1100", "6.3", {manual}))["path"], manual);
  EXPECT_THAT(check(code, "gfx1100", "6.3", {manual, scratch_.write("libmiopen1_6.4+b1_amd64.deb", deb(miopen))}),
              Passes());
}

TEST_F(OptionalParts, DamageIsExcusedOnlyAmongAnInstalledPythonPackagesTests) {
  const std::string cut = instinct_only_.substr(0, 999);
  const auto verdict = [&](const std::string& path, const std::string& input = "") {
    return check(folder({{input + "libapp.so", app_[0].second}, {path, cut}}) + "/" + input, "gfx1100")["verdict"];
  };
  EXPECT_EQ(verdict("lib/python3.12/site-packages/scipy/io/tests/a.so"), "pass");
  EXPECT_EQ(verdict("lib/python3.12/test/a.so"), "pass");
  EXPECT_EQ(verdict("site-packages/scipy/tests/a.so", "site-packages/scipy/"), "pass");
  EXPECT_EQ(verdict("home/test/a.so"), "unknown");
  EXPECT_EQ(verdict("project/tests/a.so"), "unknown");
  EXPECT_EQ(verdict("home/test/venv/site-packages/scipy/a.so"), "unknown");
  EXPECT_EQ(verdict("site-packages/scipy/tests/data/a.so", "site-packages/scipy/tests/data/"), "unknown");
}

}  // namespace
}  // namespace gfxcheck::test
