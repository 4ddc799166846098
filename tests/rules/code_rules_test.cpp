#include "helpers/checking.h"

namespace gfxcheck::test {
namespace {

std::string oracle(const std::string& name) { return fixture("oracle/" + name); }

TEST(Rules, AModelForAnotherGenerationGetsARebuildAndNoOverride) {
  const json error = only_error(check(fixture("tvm_gfx1100.so"), "RX 6800XT", "5.6"));
  EXPECT_EQ(error["code"], "target-missing");
  EXPECT_EQ(error["symptom"]["hip_error"], 303);
  EXPECT_THAT(error["symptom"], Mentions("shared object initialization failed"));
  EXPECT_THAT(fix(error, "rebuild"), Mentions(R"(\"mcpu\": \"gfx1030\")"));
  EXPECT_EQ(fix(error, "override"), nullptr);
}

TEST(Rules, UndefinedSymbolsNameTheirDeviceLibrary) {
  EXPECT_THAT(only_error(check(oracle("undefined_global.co"), "gfx90a")), Mentions("oclc_abi_version_400.bc"));
  EXPECT_THAT(only_error(check(oracle("undefined_function.co"), "gfx90a")), Mentions("ocml.bc"));
  EXPECT_THAT(only_error(check(oracle("undefined_weak.co"), "gfx90a"))["fixes"], Not(Mentions(".bc")));
  const json error = only_error(check(fixture("device_libraries_missing.co"), "gfx90a"));
  EXPECT_EQ(error["code"], "undefined-symbol");
  for (const char* advice :
       {"ockl.bc", "oclc_isa_version_", "oclc_daz_opt_off.bc", "__ocml_exp_f32 for expf", "ocml.bc"}) {
    EXPECT_THAT(error["fixes"], Mentions(advice));
  }
}

TEST(Rules, SymbolsMissingFromSeveralBundlesAreOneFinding) {
  const Scratch scratch;
  const std::string fatbin = padded(bundle({{"gfx90a", read_fixture("oracle/undefined_global.co")}}), 64) +
                             bundle({{"gfx90a", read_fixture("oracle/undefined_function.co")}});
  const json error = only_error(check(scratch.write("a.so", host_library({.fatbin = fatbin})), "gfx90a"));
  EXPECT_THAT(error["fixes"], ElementsAre(testing::AllOf(Mentions("oclc_abi_version_"), Mentions("ocml.bc"))));
}

TEST(Rules, OneBundleOfSeveralFailsTheLibraryAndNamesItsKernels) {
  const std::string library = fixture("libone_bundle_lacks_gfx90a.so");
  EXPECT_THAT(check(library, "gfx1030"), Passes());
  const json error = only_error(check(library, "gfx90a", "6.3"));
  EXPECT_EQ(error["kernels"], json({"demo::layer_norm(float*, float)"}));
  EXPECT_THAT(error, Mentions("is not affected"));
  EXPECT_THAT(only_error(check(library, "gfx90a", "6.0")), Mentions("can stop the other kernels too"));
}

TEST(Rules, OneCauseIsOneFindingHoweverManyFilesShareIt) {
  const json error =
      only_error(check(fixture("libvector.so"), "gfx1100", "",
                       {fixture("program"), fixture("libmixed_compression.so"), "--rocm", "6.4-debian"}));
  EXPECT_EQ(error["paths"].size(), 3U);
  EXPECT_EQ(error["path"], error["paths"][0]);
}

TEST(Rules, FilesThatShareAFindingEachShowWhatTheyWereBuiltFor) {
  const Scratch scratch;
  scratch.write("liba.so", library_for({"gfx90a"}));
  scratch.write("libb.so", library_for({"gfx1100"}));
  const json error = only_error(check(scratch.path(), "gfx1030"));
  EXPECT_THAT(error, Mentions("MI200 series): liba.so"));
  EXPECT_THAT(error, Mentions("7900 series): libb.so"));
}

TEST(Rules, RocmsOwnLibrariesAreInstalledRatherThanRebuilt) {
  const Scratch scratch;
  const json error = only_error(check(scratch.write("librocrand.so.1", library_for({"gfx90a"})), "gfx1030"));
  EXPECT_EQ(error["fixes"][0]["action"], "install");
}

TEST(Rules, AnExclamationMarkInANameIsNoArchive) {
  const Scratch scratch;
  const std::string path = scratch.write("wow!librocrand.so.1", library_for({"gfx90a"}));
  EXPECT_EQ(only_error(check(path, "gfx1030"))["fixes"][0]["action"], "rebuild");
  EXPECT_THAT(run({path, "--gpu", "gfx1030", "--format", "github"}).out, HasSubstr("file=" + path + ","));
}

TEST(Rules, WindowsFilesGetTheTargetCheckWithoutSymptomsOrOverrides) {
  EXPECT_THAT(check(fixture("norm.dll"), "gfx1100", "5.2"), Passes());
  const json error = only_error(check(fixture("norm.dll"), "gfx1031"));
  EXPECT_FALSE(error.contains("symptom"));
  EXPECT_EQ(fix(error, "override"), nullptr);
}

TEST(Rules, UnconfirmedRulesWarn) {
  for (const auto& [name, rocm] : {std::pair{"gfx1030_v6.co", "6.2"}, {"compressed_v3.hipfb", "6.4"}}) {
    const json report = check(oracle(name), "gfx1030", rocm);
    EXPECT_THAT(report, Passes());
    EXPECT_THAT(codes(report, "warning"), ElementsAre("code-object-version"));
  }
}

TEST(Rules, AProcessorOnWhichHipWasNotSeenToStartWarns) {
  const Scratch scratch;
  const json report = check(scratch.write("a.co", object_for("gfx701")), "gfx701", "6.0");
  EXPECT_THAT(codes(report, "warning"), ElementsAre("runtime-too-new"));
}

TEST(Rules, EachCauseHasItsCode) {
  EXPECT_EQ(only_error(check(oracle("xnack_off.hipfb"), "gfx90a:xnack+"))["code"], "feature-mismatch");
  EXPECT_THAT(fix(only_error(check(oracle("xnack_off.hipfb"), "gfx90a:xnack+")), "environment"),
              Mentions("HSA_XNACK=0"));
  EXPECT_EQ(only_error(check(oracle("gfx1201_v4.co"), "gfx1201", "6.1"))["code"], "runtime-too-old");
  for (const char* name : {"relocatable.o", "mesa.co", "no_metadata.co", "stripped.co", "mislabelled.hipfb"}) {
    EXPECT_EQ(only_error(check(oracle(name), "gfx1030"))["code"], "invalid-code-object") << name;
  }
}

TEST(Rules, WhatCannotBeCheckedIsUnknown) {
  const Scratch scratch;
  const std::string spirv =
      scratch.write("a", bundle({{"hip-spirv64-amd-amdhsa--amdgcnspirv", "\x03\x02\x23\x07 and so on"}}));
  EXPECT_EQ(check(spirv, "gfx1030", "6.4")["verdict"], "unknown");
  EXPECT_EQ(only_error(check(spirv, "gfx1030", "6.3"))["code"], "code-object-version");
  EXPECT_EQ(check(fixture("norm_offloading.o"), "gfx1030")["verdict"], "unknown");
  EXPECT_EQ(only_error(check(fixture("norm_relocatable_device_code.o"), "gfx1100"))["code"], "target-missing");
}

TEST(Rules, ASpirvEntryOfAnyKindIsPassedOverByReleasesThatPredateIt) {
  const Scratch scratch;
  for (const char* id : {"hip-spirv64-amd-amdhsa--amdgcnspirv", "hipv4-spirv64-amd-amdhsa-unknown-amdgcnspirv"}) {
    const std::string path = scratch.write("a", bundle({{id, "\x03\x02\x23\x07"}, {"gfx1030", object_for("gfx1030")}}));
    EXPECT_THAT(check(path, "gfx1030", "5.2,5.7-debian,6.0,6.4,7.2"), Passes()) << id;
  }
}

TEST(Rules, TheDefaultReleaseFollowsTheFileAndTheGpu) {
  const auto release = [](const std::string& path, const char* gpu) { return check(path, gpu)["results"][0]["rocm"]; };
  EXPECT_EQ(release(fixture("libvector.so"), "gfx1030"), "6.4");
  EXPECT_EQ(release(oracle("gfx1030_v4.co"), "gfx701"), "6.2");
  const Scratch scratch;
  const std::string signed_by_six =
      scratch.write("a.so", library_for({"gfx1030"}, {.sections = {{".comment", "AMD clang (x roc-6.0.2 1)"}}}));
  EXPECT_EQ(release(signed_by_six, "gfx1030"), "6.0");
  EXPECT_NE(release(signed_by_six, "gfx1201"), "6.0");
}

TEST(Rules, AFileOfAnotherMajorReleaseFailsAndAPassNamesWhatItNeeds) {
  EXPECT_EQ(only_error(check(fixture("libvector.so"), "gfx1030", "5.7"))["code"], "host-library-missing");
  EXPECT_EQ(check(fixture("libvector.so"), "gfx1030")["unchecked_libraries"], json({"libamdhip64.so.6"}));
}

TEST(Rules, AnOptionalPartBuiltIntoALibraryWarnsUnlessItsGapSpreads) {
  const std::string library = fixture("liboptional_part_lacks_gfx1030.so");
  EXPECT_THAT(check(library, "gfx1030", "6.3"), Passes());
  EXPECT_THAT(findings(check(library, "gfx1030", "6.3"), "warning"), ElementsAre(Mentions("Composable Kernel")));
  EXPECT_THAT(codes(check(library, "gfx1030", "6.0")), ElementsAre("target-missing"));
}

TEST(Rules, WithoutAGpuTheAnswerIsWhatTheFileRunsOn) {
  const Words words{oracle("generic_and_exact.hipfb")};
  const json report = run_json(words);
  if (!report.contains("runs_on")) GTEST_SKIP() << "this machine has an AMD GPU";
  EXPECT_THAT(report, Passes());
  EXPECT_EQ(report["runs_on"][0]["gpu"], "gfx1030");
  EXPECT_EQ(report["runs_on"][0]["oldest_rocm"], "5.0");
  EXPECT_EQ(report["runs_on"][1]["gpu"], "gfx1031");
  EXPECT_EQ(report["runs_on"][1]["oldest_rocm"], "6.4");
  EXPECT_EQ(run_json(words, {{"CI", "true"}})["exit_code"], 2);
  EXPECT_THAT(codes(run_json({oracle("undefined_global.co")})), ElementsAre("undefined-symbol"));
  EXPECT_THAT(codes(run_json({oracle("undefined_in_one.hipfb")}), "warning"), ElementsAre("undefined-symbol"));
}

}  // namespace
}  // namespace gfxcheck::test
