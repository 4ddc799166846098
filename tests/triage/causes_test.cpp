#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "triage/triage_helpers.h"

namespace gfxcheck::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

void expect_first(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [report, cause] : cases) EXPECT_EQ(first_cause(triage_of(report)), cause) << report;
}

TEST(TriageCauses, OneLoadErrorHasManyCauses) {
  expect_first({
      {"RX 6650 XT" + kNoCode, "target-missing"},
      {"RX 9070, torch 2.2.0+rocm5.7" + kNoCode, "runtime-too-old"},
      {"MI210, built with --offload-arch=gfx90a:xnack+" + kNoCode, "feature-mismatch"},
      {"RX 5600 XT\nexport HSA_OVERRIDE_GFX_VERSION=11.0.0" + kNoCode, "bad-override"},
      {"Device 0: Radeon RX 7900 XT, gfx1100\nDevice 1: Radeon Graphics, gfx1036" + kNoCode, "mixed-gpus"},
      {"Flags: 0xe3f, gfx90a, xnack-, sramecc+\nName: gfx90a:sramecc-:xnack-" + kNoCode, "feature-mismatch"},
      {"Device 0: Radeon RX 7900 XT\nDevice 1: AMD Radeon Graphics, compute capability 10.3" + kNoCode, "mixed-gpus"},
      {"RX 7900 XT, ROCm 6.1, -DGPU_TARGETS=gfx11-generic" + kNoCode, "code-object-version"},
      {"Name: gfx1030\nhipv4-amdgcn-amd-amdhsa--gfx1030\nhipv4-amdgcn-amd-amdhsa--gfx1100\n"
       "amdgcn-amd-amdhsa--gfx90c:xnack- - [Not Found]",
       "mixed-gpus"},
  });
}

TEST(TriageCauses, AMissingGpuHasManyCauses) {
  expect_first({
      {"Unable to open /dev/kfd read-write: Permission denied" + kNoGpu, "no-device-access"},
      {"export HIP_VISIBLE_DEVICES=" + kNoGpu, "no-device-access"},
      {"HSA_OVERRIDE_GFX_VERSION=gfx1030 python run.py" + kNoGpu, "bad-override"},
      {"export HSA_OVERRIDE_GFX_VERSION=\"\"" + kNoGpu, "bad-override"},
      {"++ export $'HSA_OVERRIDE_GFX_VERSION=10.3.0\\r'" + kNoGpu, "bad-override"},
      {"Radeon 890M, ROCm 5.7.1" + kNoGpu, "runtime-too-old"},
      {"Name: gfx701\nROCm 6.3" + kNoGpu, "runtime-too-new"},
      {"kfd kfd: amdgpu: skipped device 1002:67df, PCI rejects atomics 730<0" + kNoGpu, "pcie-atomics"},
      {"Under WSL2, torch 2.4.0+rocm6.1" + kNoGpu, "mixed-runtime"},
      {"RX 6800, torch 2.4.0+cu121\n>>> torch.cuda.is_available()\nFalse", "no-gpu-code"},
  });
}

TEST(TriageCauses, MessagesThatNameTheirCause) {
  expect_first({
      {"libhipblas.so.2: cannot open shared object file: No such file or directory", "host-library-missing"},
      {"ext.so: undefined symbol: hipStreamBeginCaptureToGraph", "mixed-runtime"},
      {"LoaderError: symbol \"helper\" is undefined", "undefined-symbol"},
      {"LoaderError: unsupported code object version: 6", "code-object-version"},
      {"clang: error: invalid target ID 'gfx1201'", "runtime-too-old"},
      {"rocBLAS error: Could not initialize Tensile host: No devices found", "no-device-access"},
  });
}

TEST(TriageCauses, AFaultInRunningCodeGetsNoFixUnlessAnOverrideOrLoadErrorExplainsIt) {
  for (const std::string& report : {"MI300X" + kFault, "RX 6700 XT\nHSA_OVERRIDE_GFX_VERSION=10.3.0" + kFault,
                                    std::string("RX 6600\ntorch.OutOfMemoryError: HIP out of memory.")}) {
    const auto answer = triage_of(report);
    EXPECT_EQ(first_cause(answer), "not-a-load-failure") << report;
    EXPECT_THAT(of_fixes(answer, "text"), IsEmpty()) << report;
  }
  expect_first({
      {"RX 5700\nHSA_OVERRIDE_GFX_VERSION=10.3.0" + kFault, "bad-override"},
      {"Device 0: AMD Radeon RX 5700 XT, gfx1030 (0x1030)" + kFault, "bad-override"},
      {"RX 6600" + kNoCode + "Segmentation fault (core dumped)", "target-missing"},
  });
}

// The lines are those of real runtimes on a virtual GPU.
TEST(TriageCauses, HipsOwnLogTellsWhereLoadingStopped) {
  const std::string gpu = ":3:rocdevice.cpp :1800: Gfx Major/Minor/Stepping: 9/0/10\n";
  const std::string load = gpu + ":3:hip_module.cpp :58 : hipModuleLoadData ( 0x7ffe94199660, 0x55557d21f310 )\n";
  const std::string crash = "Segmentation fault (core dumped)\n";
  EXPECT_EQ(triage_of(gpu + crash)["gpus"], Words{"gfx90a"});
  expect_first({
      {load + crash, "code-object-version"},
      {load + ":3:hip_module.cpp :59 : hipModuleLoadData: Returned hipSuccess :\n" + crash, "not-a-load-failure"},
      {load + "Error: COMGR failed to get the metadata.\nError: create kernel metadata map using COMgr",
       "invalid-code-object"},
      {load + "Cannot find CO in the bundle  for ISA: amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack+", "feature-mismatch"},
      {load + "Cannot find CO in the bundle  for ISA: amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-", "target-missing"},
  });
}

TEST(TriageCauses, OtherNamesAreNotTheMachinesGpuOrRelease) {
  EXPECT_THAT(triage_of("Accelerated SDPA only supports MI200/MI300X/Navi31 GPUs")["gpus"], IsEmpty());
  EXPECT_EQ(triage_of("ROCm runtime of this app: ROCm v2.29.0" + kNoCode)["rocm"], nullptr);
  EXPECT_EQ(triage_of("tensorflow-rocm 2.11.0\nROCm: 5.4.1" + kNoCode)["rocm"], "5.4.1");
}

TEST(TriageCauses, TextWithoutAnAmdGpuFaultGetsNoCause) {
  for (const char* report : {
           "",
           "Please list the RX 6700 XT in the ROCm 6.2 table.",
           "The parser hits a segmentation fault on an empty file.",
           "RTX 3090\nRuntimeError: CUDA error: no kernel image is available for execution on the device",
           "CUDA out of memory\nROCM used to build PyTorch: N/A\nHIP runtime version: N/A\nMIOpen runtime version: N/A",
           "ROCm 6.3 on an MI250 runs with no crash now.",
           "The link to the ROCm install guide is broken.",
           "RX 6700 XT, ROCm 6.2. The settings button doesn't work.",
           "RX 6600, ROCm 6.2\nModuleNotFoundError: No module named 'torch'",
           "gfx1100: all 40 GPU tests passed, 0 failed",
           "The GPU hangs under Metal.",
           "UserWarning: Attempting to use hipBLASLt on an unsupported architecture! gfx1030",
           "msg=\"amdgpu is not supported\" gpu_type=gfx1036\nmsg=\"amdgpu is supported\" gpu_type=gfx1100",
       }) {
    const auto answer = triage_of(report);
    EXPECT_EQ(first_cause(answer), "none") << report;
    EXPECT_EQ(answer["exit_code"], 0);
  }
}

TEST(TriageCauses, AsksForOneCommandOnlyWhereTheTextCannotDecide) {
  const auto open = triage_of(kNoCode);
  EXPECT_EQ(open["decided"], false);
  EXPECT_GE(open["causes"].size(), 2U);
  EXPECT_EQ(open["ask"], Words{"gfxcheck run -- COMMAND"});
  EXPECT_EQ(triage_of("Windows 11" + kNoCode)["ask"], Words{"hipInfo"});

  const auto settled = triage_of("RX 6800\ncmake -DAMDGPU_TARGETS=gfx1100" + kNoCode);
  EXPECT_EQ(settled["decided"], true);
  EXPECT_TRUE(settled["ask"].empty());
}

TEST(TriageCauses, ProseAloneIsNeverLikely) {
  for (const auto& [report, cause] : std::vector<std::pair<std::string, std::string>>{
           {"RX 6800. The folder has no hipblas.dll.", "host-library-missing"},
           {"RX 6800. The update replaced my ROCm torch with the CUDA wheel.", "no-gpu-code"},
           {"Radeon 8060S, ROCm 6.0: an error from any kernel", "runtime-too-old"},
           {"The launcher exports HSA_OVERRIDE_GFX_VERSION=10.3.0, and my card is a 7900 XTX.", "bad-override"},
           {"MI300X: training hangs randomly after a few hours", "not-a-load-failure"},
           {"My MI300X often has a memory access fault when it is busy.", "not-a-load-failure"}}) {
    const auto answer = triage_of(report);
    EXPECT_EQ(first_cause(answer), cause) << report;
    EXPECT_EQ(answer["decided"], false) << report;
  }
}

TEST(TriageCauses, ListsNoCauseThatNothingPointsTo) {
  EXPECT_EQ(triage_of("LoaderError: symbol \"helper\" is undefined")["causes"].size(), 1U);
  EXPECT_EQ(triage_of("MI300X" + kFault)["causes"].size(), 1U);
  const auto vague = triage_of("PyTorch fails on my RX 7900 XTX.");
  EXPECT_THAT(vague["causes"], IsEmpty());
  EXPECT_EQ(vague["ask"], Words{"gfxcheck run -- COMMAND"});
}

TEST(TriageCauses, FactsDecideWhatAMessageLeavesOpen) {
  const auto is_likely = [](const std::string& report) { return triage_of(report).at("decided").get<bool>(); };
  EXPECT_TRUE(is_likely("docker run --gpus all rocm/pytorch" + kNoGpu));
  EXPECT_FALSE(is_likely("docker run -it \\\n--device /dev/kfd rocm/pytorch" + kNoGpu));
  EXPECT_FALSE(is_likely("docker run -it ... rocm/pytorch" + kNoGpu));

  EXPECT_TRUE(is_likely("It works only as root." + kNoGpu));
  EXPECT_FALSE(is_likely("It works only as root.\nexport HSA_OVERRIDE_GFX_VERSION=11.0.0" + kNoGpu));

  EXPECT_TRUE(is_likely("CXX=/opt/rocm/llvm/bin/clang++ cmake ..\nName: gfx1100\nROCm error: invalid device function"));
  EXPECT_FALSE(is_likely("CXX=clang++ cmake ..\nName: gfx1100\nROCm error: invalid device function"));

  const std::string no_entry = " for ISA: amdgcn-amd-amdhsa--gfx1101\nMy card is an RX 7800 XT.";
  EXPECT_TRUE(is_likely("Cannot find CO in the bundle /opt/rocm/lib/librocfft.so" + no_entry));
  EXPECT_FALSE(is_likely("Cannot find CO in the bundle /srv/libapp.so" + no_entry));

  EXPECT_TRUE(is_likely("ROCm\nlibhipblas.so.2: undefined symbol: rocblas_sgemm_64"));
  EXPECT_FALSE(is_likely("ROCm\nlibhipster.so: undefined symbol: helper"));

  EXPECT_TRUE(is_likely("MI210" + kFault));
  EXPECT_FALSE(is_likely("MI210. I had set HSA_OVERRIDE_GFX_VERSION=gfx1030 long ago." + kFault));
}

TEST(TriageCauses, ASegfaultThatDumpsCoreMayBeMissingCode) {
  EXPECT_THAT(triage_of("RX 6800\nSegmentation fault (core dumped)")["causes"].dump(), HasSubstr("target-missing"));
}

TEST(TriageCauses, KnowsWhatStopsRocm7And10) {
  const std::string old_card = "\nName: gfx803\nName: gfx1100" + kNoGpu;
  EXPECT_EQ(first_cause(triage_of("ROCm 7.1" + old_card)), "runtime-too-new");
  EXPECT_EQ(triage_of("ROCm 7.1" + old_card)["decided"], true);
  EXPECT_EQ(triage_of("ROCm 6.4" + old_card)["decided"], false);

  const std::string override = "\nName: gfx1102\nName: gfx1036\nexport HSA_OVERRIDE_GFX_VERSION=11.0.0" + kNoGpu;
  const auto on_10 = triage_of("ROCm 10.0" + override);
  EXPECT_EQ(first_cause(on_10), "bad-override");
  EXPECT_EQ(on_10["decided"], true);
  EXPECT_EQ(triage_of("ROCm 7.2" + override)["decided"], false);
}

TEST(TriageCauses, ShowsHowARankingCameAboutOnlyWhenAsked) {
  const std::string report = "RX 6800\ncmake -DAMDGPU_TARGETS=gfx1100" + kNoCode;
  EXPECT_FALSE(triage_of(report).contains("steps"));
  EXPECT_THAT(triage_of(report, {"--why"})["steps"].dump(),
              testing::AllOf(HasSubstr("line 3: hip-error-98"), HasSubstr("proves target-missing")));
}

}  // namespace
}  // namespace gfxcheck::test
