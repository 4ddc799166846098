#include "helpers/deployments.h"

namespace gfxcheck::test {
namespace {

class Kpack : public DeploymentTest {
 protected:
  static Entries library(const std::string& package, const std::string& name, size_t bundles) {
    return {{package + "/lib/" + name, kpack_library(name, {"../.kpack/k_@GFXARCH@.kpack"}, bundles)}};
  }

  static Entries archive(const std::string& package, const std::string& target, const Words& keys) {
    std::map<std::string, Entries> contents;
    for (const std::string& key : keys) contents[key] = {{target, object_for(target)}};
    return {{package + "/.kpack/k_" + target + ".kpack", kpack_archive(contents, false)}};
  }

  const Entries blas_ = library("p", "libblas.so", 1) + archive("p", "gfx1100", {"libblas.so#0"});
};

TEST_F(Kpack, OnlyLaterReleasesReadIt) {
  const std::string tree = folder(blas_);
  EXPECT_THAT(check(tree, "gfx1100", "7.13,10.0"), PassesWithoutWarnings());
  EXPECT_EQ(only_warning(check(tree, "gfx1100", "7.12"))["code"], "code-object-version");
  EXPECT_EQ(only_error(check(tree, "gfx1100", "7.11"))["symptom"]["hip_error"], 98);
  EXPECT_EQ(only_error(check(tree, "gfx1100", "7.9"))["symptom"]["crash"], true);
}

TEST_F(Kpack, AnOptionalLibraryMayLackItsArchiveOrItsEntries) {
  for (const char* package : {"p", "q"}) {
    const std::string tree = folder(blas_ + library(package, "librccl.so.1", 1));
    EXPECT_THAT(only_warning(check(tree, "gfx1100", "10.0")), Mentions("RCCL"));
    EXPECT_EQ(check(folder(blas_ + library(package, "libother.so", 1)), "gfx1100", "10.0")["verdict"], "fail");
  }
}

TEST_F(Kpack, TorchMayLackAFewBundlesButNotMost) {
  const auto with = [&](const std::string& name, size_t bundles) {
    return check(folder(library("torch", name, bundles) + archive("torch", "gfx1100", {name + "#0", name + "#1"})),
                 "gfx1100", "10.0");
  };
  EXPECT_THAT(only_warning(with("libtorch_hip.so", 3)), Mentions("libtorch_hip.so#2"));
  EXPECT_EQ(only_error(with("libtorch_hip.so", 5))["code"], "kernel-library-missing");
  EXPECT_EQ(only_error(with("libother.so", 3))["code"], "kernel-library-missing");
}

TEST_F(Kpack, AMissingDevicePackageGetsItsPipLine) {
  const auto advice = [&](const std::string& package) {
    return fix(only_error(check(folder(library(package, "liba.so", 1)), "gfx1201", "10.0")), "install")["text"];
  };
  EXPECT_THAT(advice("torch"), HasSubstr("pip install \"torch[device-gfx1201]\""));
  EXPECT_THAT(advice("_rocm_sdk_libraries"), HasSubstr("pip install rocm-sdk-device-gfx1201"));
  EXPECT_THAT(advice("mytorch"), Not(HasSubstr("pip")));
  const Entries both = library("torch", "liba.so", 1) + library("_rocm_sdk_libraries", "libb.so", 1);
  EXPECT_EQ(findings(check(folder(both), "gfx1201", "10.0")).size(), 2U);
}

TEST_F(Kpack, APartialArchiveHidesTheWholeOneUntilHipTriesThemAll) {
  const std::string tree =
      folder(library("torch", "libtorch_hip.so", 3) +
             archive("torch", "gfx90a:xnack-", {"libtorch_hip.so#0", "libtorch_hip.so#1"}) +
             archive("torch", "gfx90a", {"libtorch_hip.so#0", "libtorch_hip.so#1", "libtorch_hip.so#2"}));
  EXPECT_THAT(only_error(check(tree, "gfx90a", "7.14")), Mentions("second kpack archive"));
  EXPECT_THAT(only_warning(check(tree, "gfx90a", "10.0")), Mentions("not confirmed"));
  EXPECT_THAT(check(tree, "gfx90a:xnack+", "7.14"), PassesWithoutWarnings());
}

TEST_F(Kpack, TheVariableIsTakenLiterally) {
  const std::string tree = folder(blas_);
  const auto with = [&](const std::string& name) {
    return run_json({tree + "/p/lib/libblas.so", "--gpu", "gfx1100", "--rocm", "10.0", "--deps"},
                    {{"ROCM_KPACK_PATH", tree + "/p/.kpack/" + name}});
  };
  EXPECT_THAT(with("k_gfx1100.kpack"), Passes());
  EXPECT_THAT(only_error(with("k_@GFXARCH@.kpack")), Mentions("ROCM_KPACK_PATH"));
}

}  // namespace
}  // namespace gfxcheck::test
