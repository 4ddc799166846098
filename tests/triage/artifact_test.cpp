#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "triage/triage_helpers.h"

namespace gfxcheck::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

nlohmann::json with_artifact(const std::string& machine, const std::string& artifact) {
  return triage_of(machine + "\nHIP error: no kernel image is available for execution on the device",
                   {"--artifact", fixture("oracle/" + artifact)});
}

std::string confirmed_cause(const nlohmann::json& answer) {
  return answer.at("decided") && answer.at("causes").at(0).at("confirmed") ? first_cause(answer) : "none";
}

TEST(TriageArtifact, AFailureIsAVerdictAndRanksFirst) {
  EXPECT_EQ(confirmed_cause(with_artifact("RX 6800, ROCm 6.3", "gfx1100_v4.co")), "target-missing");
  EXPECT_EQ(confirmed_cause(with_artifact("RX 6800, ROCm 6.1", "gfx1030_v6.co")), "code-object-version");
  EXPECT_EQ(confirmed_cause(with_artifact("Name: gfx90a, ROCm 6.3", "undefined_function.co")), "undefined-symbol");
  EXPECT_EQ(confirmed_cause(with_artifact("MI210, ROCm 6.3", "gfx90a_xnack+_v4.co")), "feature-mismatch");
  EXPECT_EQ(confirmed_cause(with_artifact("RX 9070, ROCm 6.0", "gfx1201_v4.co")), "runtime-too-old");
  EXPECT_EQ(confirmed_cause(with_artifact("ROCm 6.3\nName: gfx1036\nName: gfx1100", "libgfx1100_only.so")),
            "mixed-gpus");
}

TEST(TriageArtifact, UsesTheReportersVariables) {
  EXPECT_EQ(confirmed_cause(with_artifact("RX 6600, ROCm 6.3\nHSA_OVERRIDE_GFX_VERSION=10.3.0", "gfx1030_v4.co")),
            "none");
  EXPECT_EQ(confirmed_cause(with_artifact("RX 5700, ROCm 6.3\nHSA_OVERRIDE_GFX_VERSION=10.3.0", "gfx1030_v4.co")),
            "bad-override");
  EXPECT_EQ(confirmed_cause(with_artifact("MI210, ROCm 6.3\nHSA_XNACK=1", "gfx90a_xnack+_v4.co")), "none");
}

TEST(TriageArtifact, OffersAnOverrideOnlyIfItWouldWork) {
  EXPECT_EQ(overrides_in(with_artifact("RX 6600, ROCm 6.3", "gfx1030_v4.co")), Words{"10.3.0"});
  EXPECT_THAT(overrides_in(with_artifact("RX 6600, ROCm 6.3", "gfx1100_v4.co")), IsEmpty());
  EXPECT_THAT(overrides_in(with_artifact("RX 6600, ROCm 6.2, Windows 11", "gfx1030_v4.co")), IsEmpty());
  EXPECT_THAT(
      overrides_in(with_artifact("RX 6600, ROCm 6.3\nrocBLAS error: Cannot read TensileLibrary.dat", "gfx1100_v4.co")),
      IsEmpty());
}

TEST(TriageArtifact, NarrowsAnOverrideThatWouldHitTheCpusGraphics) {
  const auto answer = with_artifact("RX 6600, Ryzen 5 5600G, ROCm 7.14", "gfx1030_v4.co");
  EXPECT_THAT(of_fixes(answer, "text"), testing::Contains(HasSubstr("HSA_OVERRIDE_GFX_VERSION_N=10.3.0")));
}

TEST(TriageArtifact, APassDemotesWhatItRulesOut) {
  const auto answer = with_artifact("RX 7900 XT and a Ryzen 7 7800X3D, ROCm 6.3", "gfx1100_v4.co");
  EXPECT_EQ(first_cause(answer), "mixed-gpus");
  EXPECT_EQ(first_cause(triage_of("RX 6600, ROCm 6.3\nHSA_OVERRIDE_GFX_VERSION=10.3.0\nhipErrorNoBinaryForGpu")),
            "target-missing");
  EXPECT_NE(first_cause(with_artifact("RX 6600, ROCm 6.3\nHSA_OVERRIDE_GFX_VERSION=10.3.0", "gfx1030_v4.co")),
            "target-missing");
  EXPECT_THAT(answer["notes"].dump(), HasSubstr("loads on gfx1100 under ROCm 6.3"));
}

TEST(TriageArtifact, SaysWhyItWasNotChecked) {
  EXPECT_THAT(with_artifact("", "gfx1100_v4.co")["notes"].dump(), HasSubstr("the text names no GPU"));
  EXPECT_EQ(with_artifact("", "absent.co")["exit_code"], 2);
  const Scratch scratch;
  const std::string cut = scratch.write("cut.co", read_fixture("oracle/gfx1030_v4.co").substr(0, 300));
  EXPECT_EQ(triage_of("RX 6800", {"--artifact", cut})["exit_code"], 2);
}

}  // namespace
}  // namespace gfxcheck::test
