#include "helpers/checking.h"

namespace gfxcheck::test {
namespace {

TEST(Advice, OverridesAreOfferedOnlyForSafeOrRiskyPairs) {
  const Scratch scratch;
  const auto offered = [&](const char* built_for, const char* gpu) {
    const json override = fix(only_error(check(scratch.write("a", library_for({built_for})), gpu, "6.4")), "override");
    return override.is_null() ? "none"
                              : override["value"].get<std::string>() + " " + override["risk"].get<std::string>();
  };
  EXPECT_EQ(offered("gfx1030", "gfx1035"), "10.3.0 safe");
  EXPECT_EQ(offered("gfx1010", "gfx1012"), "10.1.0 safe");
  EXPECT_EQ(offered("gfx900:xnack-", "gfx90c"), "9.0.0 safe");
  EXPECT_EQ(offered("gfx1100", "gfx1103"), "11.0.0 risky");
  EXPECT_EQ(offered("gfx1030", "gfx1010"), "none");
  EXPECT_EQ(offered("gfx900", "gfx90a"), "none");
  EXPECT_EQ(offered("gfx900", "gfx906"), "none");
  EXPECT_EQ(offered("gfx1031", "gfx1030"), "none");
  EXPECT_EQ(offered("gfx1200", "gfx1201"), "12.0.0 safe");
}

TEST(Advice, AnOverrideThatWouldNotPassIsNotOffered) {
  const Scratch scratch;
  const std::string own_code_only =
      host_library({.fatbin = padded(bundle_for({"gfx1030"}), 64) + bundle_for({"gfx1031"})});
  const std::string broken = bundle({{"gfx1030", broken_object_for("gfx1030")}});
  for (const std::string& content : {own_code_only, broken}) {
    EXPECT_EQ(fix(only_error(check(scratch.write("a", content), "gfx1031")), "override"), nullptr);
  }
}

TEST(Advice, ANewerReleaseIsNamedOnlyIfItWouldDo) {
  const auto upgrade = [](const std::string& path, const char* rocm) {
    return fix(findings(check(path, "gfx1030", rocm)).at(0), "upgrade");
  };
  EXPECT_THAT(upgrade(fixture("oracle/gfx1030_v5.co"), "5.2"), Mentions("ROCm 5.3 to 10."));
  EXPECT_THAT(upgrade(fixture("oracle/gfx1030_v6.co"), "6.0"), Mentions("ROCm 6.3 to 10."));
  EXPECT_THAT(upgrade(fixture("oracle/generic.hipfb"), "6.3"), Mentions("ROCm 6.4 to 10."));
  EXPECT_THAT(upgrade(fixture("oracle/compressed_v2.hipfb"), "6.1"), Mentions("ROCm 6.2 to 10."));
  const Scratch scratch;
  const std::string needs_five =
      host_library({.needed = {"libamdhip64.so.5"}, .fatbin = read_fixture("oracle/version6.hipfb")});
  EXPECT_EQ(upgrade(scratch.write("a.so", needs_five), "5.7"), nullptr);
  const std::string needs_six =
      host_library({.needed = {"libamdhip64.so.6"}, .fatbin = read_fixture("oracle/version6.hipfb")});
  EXPECT_EQ(upgrade(scratch.write("b.so", needs_six), "6.0")["text"], "use ROCm 6.3 to 6.4");
}

TEST(Advice, ARiskyOverrideIsCheckedDownToTheObject) {
  const Scratch scratch;
  const std::string broken = bundle({{"gfx900", object_for("gfx900")}, {"gfx1100", broken_object_for("gfx1100")}});
  EXPECT_EQ(fix(only_error(check(scratch.write("a", broken), "gfx1102", "6.3")), "override"), nullptr);
}

TEST(Advice, TheOtherXnackModeIsOfferedOnlyIfItsObjectLoads) {
  const Scratch scratch;
  const auto offer = [&](const std::string& object) {
    const std::string content = bundle({{"gfx900", object_for("gfx900")}, {"gfx90a:xnack+", object}});
    return fix(only_error(check(scratch.write("a", content), "gfx90a", "6.3")), "environment");
  };
  EXPECT_THAT(offer(object_for("gfx90a:xnack+")), Mentions("HSA_XNACK=1"));
  EXPECT_EQ(offer(broken_object_for("gfx90a:xnack+")), nullptr);
}

TEST(Advice, AnImagesOwnVariablesApplyToEveryGpu) {
  const Scratch scratch;
  const auto image = [&](const std::string& variable) {
    return scratch.write("image.tar",
                         docker_image({{{"app/liba.so", library_for({"gfx90a", "gfx1100"})}}}, {variable}));
  };
  const auto on = [](const std::string& root, const char* gpu) { return check("/app", gpu, "6.3", {"--root", root}); };
  EXPECT_THAT(on(image("HSA_OVERRIDE_GFX_VERSION=11.0.0"), "gfx1102"), Passes());
  EXPECT_THAT(codes(on(image("HSA_OVERRIDE_GFX_VERSION=11.0.0"), "gfx90a")), ElementsAre("bad-override"));
  EXPECT_THAT(codes(on(image("HIP_VISIBLE_DEVICES="), "gfx90a")), ElementsAre("no-device-access"));
  EXPECT_THAT(on(image("PATH=/bin"), "gfx90a"), Passes());
}

class OnAMachine : public testing::Test {
 protected:
  /// GPUs by the driver's number for their processor.
  json run_on(const std::vector<int>& gpus, const std::string& path, const std::string& rocm,
              const Environment& environment = {}, int link_flags = 1) {
    const std::string folder = "machine" + std::to_string(count_++);
    scratch_.write(folder + "/nodes/0/properties", "cpu_cores_count 8\nsimd_count 0\n");
    for (size_t index = 0; index < gpus.size(); ++index) {
      const std::string node = fmt::format("{}/nodes/{}", folder, index + 1);
      scratch_.write(
          node + "/properties",
          fmt::format("simd_count 4\ngfx_target_version {}\ncapability 8192\nio_links_count 1\n", gpus[index]));
      scratch_.write(node + "/io_links/0/properties",
                     fmt::format("type 2\nnode_from {}\nnode_to 0\nflags {}\n", index + 1, link_flags));
    }
    return run_json({path, "--machine", scratch_.path(folder), "--rocm", rocm}, environment);
  }

  Scratch scratch_;
  int count_ = 0;
};

TEST_F(OnAMachine, TheValueThatHidesTheOtherGpuMendsIt) {
  const std::string library = fixture("oracle/libbeside_igpu.so");
  const json broken = run_on({100306, 110000}, library, "6.3")["results"][1]["findings"][0];
  EXPECT_EQ(broken["code"], "mixed-gpus");
  EXPECT_EQ(fix(broken, "hide-gpu")["value"], "1");
  EXPECT_THAT(run_on({100306, 110000}, library, "6.3", {{"HIP_VISIBLE_DEVICES", "1"}}), Passes());
}

TEST_F(OnAMachine, AnOverrideAppliesAndAStaleOneIsPointedOut) {
  const Environment override{{"HSA_OVERRIDE_GFX_VERSION", "10.3.0"}};
  const json report = run_on({100301}, fixture("libvector.so"), "6.3", override);
  EXPECT_THAT(report, Passes());
  EXPECT_EQ(report["results"][0]["gpu"], "gfx1031");
  EXPECT_EQ(report["results"][0]["reported_target"], "gfx1030");
  const std::string own_code = scratch_.write("a.so", library_for({"gfx1031"}));
  EXPECT_THAT(fix(only_error(run_on({100301}, own_code, "6.3", override)), "environment"), Mentions("unset"));
  EXPECT_THAT(codes(run_on({110000}, fixture("libvector.so"), "6.3", override)), ElementsAre("bad-override"));
  EXPECT_THAT(run_json({own_code, "--gpu", "gfx1031"}, override), Passes());
}

TEST_F(OnAMachine, CodeForWhatAHarmfulOverrideNamesIsNeverAdvised) {
  const json report = run_on({100300}, fixture("libvector.so"), "6.3", {{"HSA_OVERRIDE_GFX_VERSION", "9.0.0"}});
  EXPECT_THAT(codes(report), testing::UnorderedElementsAre("target-missing", "bad-override"));
  for (const json& error : findings(report)) {
    EXPECT_THAT(error["fixes"], testing::AllOf(Mentions("unset"), Not(Mentions("gfx900"))));
  }
}

TEST_F(OnAMachine, AnOverrideIsKeptFromGpusThatItWouldHarm) {
  const std::string both = scratch_.write("a.so", library_for({"gfx1100", "gfx1030"}));
  const auto offer = [&](const std::string& library, const char* rocm) {
    return fix(run_on({110000, 100301}, library, rocm)["results"][1]["findings"][0], "override");
  };
  EXPECT_THAT(offer(both, "6.1"), Mentions("VERSION=10.3.0"));
  EXPECT_THAT(offer(both, "6.1"), Mentions("HIP_VISIBLE_DEVICES=1"));
  EXPECT_THAT(offer(both, "6.3"), Mentions("VERSION_2=10.3.0"));
  EXPECT_THAT(offer(both, "6.3"), Not(Mentions("HIP_VISIBLE_DEVICES")));
  // The first GPU, for which there is no code here, would still break the second.
  EXPECT_THAT(offer(fixture("libvector.so"), "6.3"), Mentions("HIP_VISIBLE_DEVICES=1"));
}

TEST_F(OnAMachine, WhereAnOverrideWouldLeaveNoGpuItIsGivenForOneNode) {
  const std::string library = scratch_.write("a.so", library_for({"gfx1100"}));
  const json error = run_on({110002, 100306}, library, "10.0")["results"][0]["findings"][0];
  EXPECT_THAT(fix(error, "override"), Mentions("HSA_OVERRIDE_GFX_VERSION_1=11.0.0"));
  EXPECT_EQ(
      run_on({110002, 100306}, library, "10.0", {{"HSA_OVERRIDE_GFX_VERSION_1", "11.0.0"}})["results"][0]["verdict"],
      "pass");
}

TEST_F(OnAMachine, TheOverrideIsForOneNodeEvenIfTheOtherGpuIsHidden) {
  const std::string library = scratch_.write("a.so", library_for({"gfx1100"}));
  const auto offered = [&](const char* release) {
    return fix(only_error(run_on({110002, 100306}, library, release, {{"HIP_VISIBLE_DEVICES", "0"}})), "override");
  };
  EXPECT_THAT(offered("7.13"), Mentions("HSA_OVERRIDE_GFX_VERSION=11.0.0"));
  EXPECT_THAT(offered("7.14"), Mentions("HSA_OVERRIDE_GFX_VERSION_1=11.0.0"));
}

TEST_F(OnAMachine, OpenMpIgnoresHipsListOfDevices) {
  const std::string program = scratch_.write(
      "program", host_library({.needed = {"libomptarget.so"}, .sections = {{".rodata", object_for("gfx1030")}}}));
  EXPECT_THAT(run_on({100300}, program, "6.3", {{"HIP_VISIBLE_DEVICES", ""}}), Passes());
  EXPECT_THAT(codes(run_on({100300}, program, "6.3", {{"ROCR_VISIBLE_DEVICES", ""}})), ElementsAre("no-device-access"));
}

TEST_F(OnAMachine, HostcallWarnsOnlyWithoutAtomics) {
  EXPECT_THAT(codes(run_on({100300}, fixture("hostcall.co"), "6.3"), "warning"), IsEmpty());
  const json report = run_on({100300}, fixture("hostcall.co"), "6.3", {}, 13);
  EXPECT_THAT(report, Passes());
  EXPECT_THAT(codes(report, "warning"), ElementsAre("pcie-atomics"));
}

}  // namespace
}  // namespace gfxcheck::test
