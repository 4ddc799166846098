#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "rocm/override.h"
#include "support/text.h"
#include "triage/triage_helpers.h"

namespace gfxcheck::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string fixes_for(const std::string& report) { return join(of_fixes(triage_of(report), "text")); }

TEST(TriageAdvice, OffersOnlyTheAllowedOverridesForEveryProcessor) {
  std::string everything = "\n--offload-arch=";
  for (const char* target : {"gfx900", "gfx906", "gfx90a", "gfx1010", "gfx1030", "gfx1100", "gfx1201"}) {
    everything += std::string(target) + ",";
  }
  for (const Processor& gpu : all_processors()) {
    if (gpu.has(kGeneric)) continue;
    Words allowed;
    for (const Processor* other : override_candidates(gpu)) allowed.push_back(to_string(gfx_version(*other)));
    for (const std::string& build : {std::string(), everything}) {
      const auto answer = triage_of("Name: " + std::string(gpu.name) + build + kNoCode);
      EXPECT_THAT(overrides_in(answer), Each(testing::AnyOfArray(allowed))) << gpu.name;
    }
  }
  EXPECT_THAT(overrides_in(triage_of("RX 6600" + kNoCode)), ElementsAre("10.3.0"));
  EXPECT_THAT(overrides_in(triage_of("RX 6600" + kNoCode + "With HSA_OVERRIDE_GFX_VERSION=10.3.0 it works.")),
              ElementsAre("10.3.0"));
  EXPECT_THAT(overrides_in(triage_of("RX 6600" + kNoCode + "It works with this:\nHSA_OVERRIDE_GFX_VERSION=10.3.0")),
              ElementsAre("10.3.0"));
  EXPECT_THAT(of_fixes(triage_of("Radeon 780M" + everything + kNoCode), "risk"), ElementsAre("risky"));
}

TEST(TriageAdvice, WithholdsAnOverrideThatIsUselessOrUnsafe) {
  for (const char* setting : {
           "My card is a Radeon.",
           "RX 6600 on Windows 11",
           "RX 6600 in WSL2, Ubuntu",
           "RX 6600, built with -DAMDGPU_TARGETS=gfx1100",
           "RX 6600 and RX 7900 XTX",
           "RX 6600, Ryzen 5 5600G, ROCm 5.7",
           "RX 6600. I tried HSA_OVERRIDE_GFX_VERSION=10.3.0 already.",
           "### GPU\n\nAMD Radeon RX 6600",
           "### GPU\n\nRadeon RX 6800\n\n### Log\nCannot find CO in the bundle for ISA: amdgcn-amd-amdhsa--gfx90c",
           "HSA_OVERRIDE_GFX_VERSION=9.0.12\nName: gfx90c",
           "A friend has an RX 6600.",
           "Radeon 680M (gfx1103)",
           "Ryzen 7 5700U. The GPU is a Radeon 610M.",
       }) {
    EXPECT_THAT(overrides_in(triage_of(setting + kNoCode)), IsEmpty()) << setting;
  }
}

TEST(TriageAdvice, NeverTellsTheOwnerOfADroppedCardToUpgrade) {
  for (const char* card : {"RX 580", "Radeon VII", "RX Vega 64"}) {
    for (const std::string& error : {kNoCode, kNoGpu, std::string("\nerror: unsupported HIP gpu architecture")}) {
      EXPECT_THAT(of_fixes(triage_of(card + (", ROCm 6.3" + error)), "action"), Not(Contains("upgrade"))) << card;
    }
  }
}

TEST(TriageAdvice, GivesTheOverrideForOneNodeBesideAGpuThatItDoesNotSuit) {
  const std::string for_one = "HSA_OVERRIDE_GFX_VERSION_N=10.3.0";
  const std::string two_gpus = "\nName: gfx1032\nName: gfx90c\n";
  const std::string no_files = "rocBLAS error: Cannot read TensileLibrary.dat for GPU arch : gfx1032";
  EXPECT_THAT(fixes_for("ROCm 6.3" + two_gpus + no_files), HasSubstr(for_one));
  EXPECT_THAT(fixes_for("ROCm 5.7" + two_gpus + no_files), Not(HasSubstr("HSA_OVERRIDE")));
  EXPECT_THAT(fixes_for("ROCm 6.3\nName: gfx1032\n" + no_files), HasSubstr("HSA_OVERRIDE_GFX_VERSION=10.3.0"));

  const std::string for_all = "export HSA_OVERRIDE_GFX_VERSION=";
  EXPECT_THAT(fixes_for("ROCm 7.14" + two_gpus + for_all + "10.3.0" + kNoGpu), HasSubstr(for_one));
  EXPECT_THAT(fixes_for("ROCm 10.0\nName: gfx1102\nName: gfx1036\n" + for_all + "11.0.0" + kNoGpu),
              HasSubstr("HSA_OVERRIDE_GFX_VERSION_N=11.0.0"));
}

TEST(TriageAdvice, NamesTheNodeWhereAListingHasIt) {
  const std::string failure = "\nROCm 7.2\nrocBLAS error: Cannot read TensileLibrary.dat for GPU arch : gfx1032";
  EXPECT_THAT(fixes_for("Name: Ryzen\nNode: 0\nName: gfx90c\nNode: 1\nName: gfx1032\nNode: 2" + failure),
              HasSubstr("HSA_OVERRIDE_GFX_VERSION_2=10.3.0"));
  EXPECT_THAT(fixes_for("GPU 0      Radeon RX 6600 (gfx1032), node 1\nGPU 1      gfx90c:xnack-, node 2" + failure),
              HasSubstr("HSA_OVERRIDE_GFX_VERSION_1=10.3.0"));
}

TEST(TriageAdvice, LeavesOutWhatTheTextRulesOut) {
  const std::string no_image =
      "\nMI210, torch 2.12.0+rocm7.14.0, whl-multi-arch\nCUDA error: device kernel image is invalid";
  EXPECT_THAT(fixes_for(no_image), HasSubstr("torch[device-gfx90a]"));
  EXPECT_THAT(fixes_for("amd-torch-device-gfx90a==2.12.0" + no_image), Not(HasSubstr("pip install")));

  EXPECT_THAT(fixes_for("export HIP_VISIBLE_DEVICES=-1" + kNoGpu), HasSubstr("unset `HIP_VISIBLE_DEVICES`"));
  EXPECT_THAT(fixes_for("export HIP_VISIBLE_DEVICES=0" + kNoGpu), Not(HasSubstr("VISIBLE")));
}

TEST(TriageAdvice, NeverBuildsForWhatAHarmfulOverridePosesAs) {
  EXPECT_THAT(fixes_for("RX 5700, -DGPU_TARGETS=gfx1100\nexport HSA_OVERRIDE_GFX_VERSION=10.3.0" + kNoCode),
              testing::AllOf(HasSubstr("unset"), HasSubstr("gfx1010"), Not(HasSubstr("gfx1030"))));
}

TEST(TriageAdvice, BlamesAnOldCardThatTheReporterDidNotName) {
  EXPECT_THAT(fixes_for("RX 6800, ROCm 7.2\nThe GPU node uses a deprecated doorbell type"),
              HasSubstr("take the card from before Vega out"));
}

TEST(TriageAdvice, NamesTheLibraryAndItsBuildSetting) {
  EXPECT_THAT(fixes_for("llama.cpp, RX 6700 XT\nROCm error: invalid device function"),
              HasSubstr("-DGPU_TARGETS=gfx1031"));
  EXPECT_THAT(fixes_for("ImportError: libtorch_hip.so: undefined symbol: rsmi_init"), HasSubstr("ROCm SMI"));
}

TEST(TriageAdvice, SaysThatTheCodeLoadedOnlyIfItRan) {
  const Scratch scratch;
  const auto reply_to = [&](const std::string& report) { return run({"triage", scratch.write("r", report)}).out; };
  EXPECT_THAT(reply_to("MI300X" + kFault), HasSubstr("code loaded"));
  for (const char* report : {"MI300X\nSegmentation fault (core dumped)",
                             "libamdhip64.so: cannot enable executable stack as shared object requires"}) {
    EXPECT_THAT(reply_to(report), testing::AllOf(HasSubstr("not-a-load-failure"), Not(HasSubstr("code loaded"))));
  }
}

}  // namespace
}  // namespace gfxcheck::test
