#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "commands/doctor/checkup.h"
#include "findings/catalogue.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = std::vector<std::string>;

constexpr const char* kOverride = "HSA_OVERRIDE_GFX_VERSION";

Machine machine_with(std::string_view gpus, const Environment& environment = {}) {
  Machine machine{.environment = environment};
  for (const std::string_view gpu : split(gpus, ",")) {
    machine.gpus.push_back(
        {.target = with_usual_features(*parse_target_id(gpu)), .node = 1 + static_cast<int>(machine.gpus.size())});
  }
  return machine;
}

std::vector<Finding> findings_for(std::string_view gpus, const Environment& environment,
                                  std::string_view rocm = "6.4") {
  return check_up(machine_with(gpus, environment), parse_release(rocm)).findings;
}

Lines heads(const std::vector<Finding>& findings) {
  Lines lines;
  for (const Finding& finding : findings)
    lines.push_back(fmt::format("{} {}", to_string(finding.severity), to_string(finding.code)));
  return lines;
}

Lines fix_values(const Finding& finding) {
  Lines values;
  for (const Fix& fix : finding.fixes) values.push_back(fix.value.empty() ? fix.text : fix.value);
  return values;
}

TEST(MachineRules, SeverityOfEachOverride) {
  const std::tuple<const char*, const char*, Lines> cases[] = {
      {"gfx1031", "10.3.0", {}},
      {"gfx90c", "9.0.0", {}},
      {"gfx1200", "12.0.1", {}},
      {"gfx1030", "10.3.0", {"note bad-override"}},
      {"gfx1103", "11.0.2", {"warning bad-override"}},
      {"gfx1010", "10.3.0", {"error bad-override"}},
      {"gfx1100", "10.3.0", {"error bad-override"}},
      {"gfx90a,gfx90a", "9.0.0", {"error bad-override"}},
      {"gfx1030,gfx1030", "", {"error bad-override"}},
      {"gfx1030", "10.3.9", {"error bad-override"}},
      {"gfx1490", "12.0.1", {"error bad-override"}},
      {"gfx1202", "12.0.1", {"error not-checked"}},
  };
  for (const auto& [gpus, value, expected] : cases) {
    EXPECT_EQ(heads(findings_for(gpus, {{kOverride, value}})), expected) << gpus << " as " << value;
  }
}

TEST(MachineRules, AMalformedOverrideIsRespeltOnlyIfThatDoesNoHarm) {
  for (const char* value : {"gfx1030", "1030", "10.3", "\"10.3.0\"", "10.3.0\r"}) {
    EXPECT_THAT(fix_values(findings_for("gfx1031", {{kOverride, value}}).at(0)),
                ElementsAre("10.3.0", "unset HSA_OVERRIDE_GFX_VERSION"));
  }
  for (const char* gpus : {"gfx1010", "gfx1030", "gfx1031,gfx90c"}) {
    EXPECT_THAT(fix_values(findings_for(gpus, {{kOverride, "gfx1030"}}, "6.2").at(0)),
                ElementsAre("unset HSA_OVERRIDE_GFX_VERSION"));
  }
  EXPECT_THAT(fix_values(findings_for("gfx90c,gfx1031", {{kOverride, "gfx1030"}}, "10.0").at(0)),
              ElementsAre("HSA_OVERRIDE_GFX_VERSION_2=10.3.0", "unset HSA_OVERRIDE_GFX_VERSION"));
}

TEST(MachineRules, AnOverrideThatSuitsOneGpuAndHarmsAnother) {
  const Environment environment{{kOverride, "10.3.0"}};
  EXPECT_THAT(fix_values(findings_for("gfx90c,gfx1031", environment).at(0)),
              ElementsAre("1", "HSA_OVERRIDE_GFX_VERSION_2=10.3.0"));
  EXPECT_THAT(fix_values(findings_for("gfx90c,gfx1031", environment, "6.2").at(0)), ElementsAre("1"));
  EXPECT_THAT(findings_for("gfx90c,gfx1031", {{kOverride, "10.3.0"}, {"HIP_VISIBLE_DEVICES", "1"}}),
              ElementsAre(testing::Field(&Finding::severity, Severity::Note)));
  EXPECT_THAT(heads(findings_for("gfx90c,gfx1031", {{"HSA_OVERRIDE_GFX_VERSION_2", "10.3.0"}})),
              ElementsAre("warning mixed-gpus"));
}

TEST(MachineRules, From714OnlyThePerNodeVariableServesGpusOfTwoGenerations) {
  for (const char* hiding : {"HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}) {
    const Environment environment{{kOverride, "10.3.0"}, {hiding, "1"}};
    EXPECT_EQ(verdict_of(findings_for("gfx90c,gfx1031", environment, "7.13")), Verdict::Pass);
    const auto findings = findings_for("gfx90c,gfx1031", environment, "7.14");
    ASSERT_THAT(heads(findings), ElementsAre("error bad-override"));
    EXPECT_EQ(findings[0].symptom->hip_error, 100);
    EXPECT_THAT(fix_values(findings[0]), ElementsAre("HSA_OVERRIDE_GFX_VERSION_2=10.3.0"));
  }
  EXPECT_EQ(verdict_of(findings_for("gfx90c,gfx1031", {{"HSA_OVERRIDE_GFX_VERSION_2", "10.3.0"}}, "7.14")),
            Verdict::Pass);
  EXPECT_THAT(fix_values(findings_for("gfx1036,gfx1100", {{kOverride, "11.0.0"}}, "10.0").at(0)),
              ElementsAre("unset HSA_OVERRIDE_GFX_VERSION"));
  EXPECT_THAT(heads(findings_for("gfx1030", {{kOverride, ""}}, "10.0")), ElementsAre("note bad-override"));
}

TEST(MachineRules, From70OneOldCardStopsEveryGpu) {
  for (const char* gpus : {"gfx803,gfx1030", "gfx1030,gfx701", "gfx704,gfx1030"}) {
    const auto findings = findings_for(gpus, {{"ROCR_VISIBLE_DEVICES", "1"}}, "7.0");
    ASSERT_THAT(heads(findings), ElementsAre("error runtime-too-new")) << gpus;
    EXPECT_THAT(findings[0].message, HasSubstr("the other GPUs are lost too"));
    EXPECT_EQ(findings[0].fixes.at(0).action, Action::Hardware);
  }
  EXPECT_EQ(findings_for("gfx803,gfx1201", {}, "7.0").at(0).fixes.back().text, "use AMD's ROCm 6.2 to 6.4");
  EXPECT_EQ(findings_for("gfx803,gfx950", {}, "7.0").at(0).fixes.back().action, Action::Container);
  EXPECT_THAT(findings_for("gfx803,gfx1030", {}, "6.4"), IsEmpty());
  EXPECT_THAT(fix_values(findings_for("gfx803", {}, "10.0").at(0)), ElementsAre("use AMD's ROCm 5.0 to 6.4"));
  EXPECT_EQ(check_up(machine_with("gfx803,gfx1030"), std::nullopt).release.name, "6.4");

  Machine in_container = machine_with("gfx803,gfx1030");
  in_container.gpus[0].access = Access::Absent;
  EXPECT_EQ(visible_gpus(in_container, parse_release("7.2")).size(), 1);
}

TEST(MachineRules, AProcessorThatCameAndWentIsGivenBothEnds) {
  EXPECT_THAT(fix_values(findings_for("gfx940", {}, "5.6").at(0)), ElementsAre("use ROCm 5.7 to 6.4"));
  EXPECT_THAT(heads(findings_for("gfx940", {}, "6.4-debian")), ElementsAre("error runtime-too-new"));
}

TEST(MachineRules, PerNodeOverridesThatDoNothing) {
  EXPECT_THAT(findings_for("gfx1031", {{"HSA_OVERRIDE_GFX_VERSION_0", "10.3.0"}}).at(0).message,
              HasSubstr("the gfx1031 is node 1"));
  EXPECT_THAT(findings_for("gfx1031", {{"HSA_OVERRIDE_GFX_VERSION_1", "10.3.0"}}, "6.2").at(0).message,
              HasSubstr("before ROCm 6.3"));
}

TEST(MachineRules, NamesTheVariableThatHidesEveryGpu) {
  for (const char* name : {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    for (const char* value : {"", "2", "all"}) {
      const auto findings = findings_for("gfx1100,gfx1100", {{name, value}});
      ASSERT_THAT(heads(findings), ElementsAre("error no-device-access"));
      EXPECT_THAT(findings[0].message, HasSubstr(name));
      EXPECT_EQ(findings[0].fixes.at(0).value, "0,1");
    }
  }
  const auto twice = findings_for("gfx90a,gfx90a", {{"ROCR_VISIBLE_DEVICES", "1"}, {"HIP_VISIBLE_DEVICES", "1"}});
  EXPECT_EQ(twice.at(0).fixes.at(0).text, "set HIP_VISIBLE_DEVICES=0");
  EXPECT_THAT(heads(findings_for("gfx90a,gfx90a", {{"HIP_VISIBLE_DEVICES", "0, 1"}})),
              ElementsAre("warning no-device-access"));
}

TEST(MachineRules, ProcessorsThatTheReleaseLacks) {
  EXPECT_THAT(heads(findings_for("gfx1201,gfx1201", {}, "6.1")), ElementsAre("error runtime-too-old"));
  EXPECT_THAT(heads(findings_for("gfx1201,gfx1030", {}, "6.1")), ElementsAre("warning runtime-too-old"));
  EXPECT_THAT(heads(findings_for("gfx701", {}, "6.4")), ElementsAre("error runtime-too-new"));
  EXPECT_THAT(heads(findings_for("gfx1490", {}, "6.4")), ElementsAre("error runtime-too-old"));
  EXPECT_THAT(heads(findings_for("gfx1490,gfx1030", {}, "10.1")), ElementsAre("error not-checked"));
}

TEST(MachineRules, AHalfKnownProcessorCrashesTheRuntimeUnlessHidden) {
  const Finding finding = findings_for("gfx1150,gfx1100", {}, "5.7-debian").at(0);
  EXPECT_TRUE(finding.symptom->crash);
  EXPECT_THAT(fix_values(finding), ElementsAre("use ROCm 6.1 or later", "1"));
}

TEST(MachineRules, AnIntegratedGpuBesideACard) {
  EXPECT_EQ(findings_for("gfx1036,gfx1100,gfx1100", {}).at(0).fixes.at(0).value, "1,2");
  EXPECT_EQ(findings_for("gfx1036,gfx1100", {{"ROCR_VISIBLE_DEVICES", "1,0"}}).at(0).fixes.at(0).value, "0");
  EXPECT_THAT(findings_for("gfx1036,gfx1030", {{kOverride, "10.3.0"}}), IsEmpty());
  EXPECT_THAT(findings_for("gfx1151", {}), IsEmpty());
}

TEST(MachineRules, XnackIsDoubtedWhereTheDriverMayRefuseIt) {
  EXPECT_THAT(findings_for("gfx942", {{"HSA_XNACK", "1"}}), IsEmpty());
  EXPECT_THAT(heads(findings_for("gfx90a,gfx1100", {{"HSA_XNACK", "1"}})), ElementsAre("note feature-mismatch"));
}

TEST(MachineRules, UnderWslAnEmptyListingGetsTheVariableThatFindsTheGpu) {
  const Machine machine{.origin = Machine::Origin::Rocminfo, .wsl = true, .caveats = {Caveat::NoEnvironment}};
  const Finding finding = check_up(machine, std::nullopt).findings.at(0);
  EXPECT_EQ(finding.code, Code::NoDeviceAccess);
  EXPECT_THAT(finding.fixes.at(0).text, HasSubstr("before 7.13, set HSA_ENABLE_DXG_DETECTION=1"));
}

TEST(MachineRules, ChoosesTheRelease) {
  Machine machine = machine_with("gfx701");
  EXPECT_EQ(check_up(machine, std::nullopt).release.name, "6.2");
  machine.runtimes = {{.path = "/usr/lib/libamdhip64.so.5", .version = RocmVersion{5, 7}, .debian = true}};
  EXPECT_EQ(check_up(machine, std::nullopt).release.name, "5.7-debian");
  machine.runtimes[0].version.reset();
  EXPECT_THAT(heads(check_up(machine, std::nullopt).findings),
              ElementsAre("error not-checked", "warning runtime-too-new"));
}

TEST(MachineRules, ReleasesAreMixedOnlyOnTheSearchPath) {
  Machine machine = machine_with("gfx1100");
  machine.runtimes = {{.path = "/opt/rocm-6.4.0/lib/libamdhip64.so.6", .version = RocmVersion{6, 4}},
                      {.path = "/opt/rocm-6.2.0/lib/libamdhip64.so.6", .version = RocmVersion{6, 2}}};
  EXPECT_THAT(check_up(machine, std::nullopt).findings, IsEmpty());
  machine.environment = {{"LD_LIBRARY_PATH", "/opt/rocm-6.4.0/lib:/opt/rocm-6.2.0/lib/"}};
  EXPECT_THAT(heads(check_up(machine, std::nullopt).findings), ElementsAre("warning mixed-runtime"));
}

}  // namespace
}  // namespace gfxcheck::test
