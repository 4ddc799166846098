// What `doctor` and `run` print, pasted back into a thread.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/text.h"
#include "triage/triage_helpers.h"

namespace gfxcheck::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(TriageOwnOutput, TakesDoctorsFindingAndItsFixes) {
  for (const char* format : {"text", "json"}) {
    const std::string said = run({"doctor", "--machine", fixture("machines/desktop.json"), "--format", format}).out;
    SCOPED_TRACE(said);
    const auto answer = triage_of("Here it is:\n```\n" + said + "```\n");
    EXPECT_EQ(first_cause(answer), "bad-override");
    EXPECT_EQ(answer["decided"], true);
    EXPECT_EQ(answer["gpus"], (Words{"gfx1031", "gfx90c"}));
    EXPECT_THAT(of_fixes(answer, "text"), Contains(HasSubstr("HSA_OVERRIDE_GFX_VERSION_1=10.3.0")));
  }
}

TEST(TriageOwnOutput, AMachineThatIsNotWslIsNotTakenForIt) {
  const std::string snapshot = "{\n\"target\": \"gfx1032\",\n\"wsl\": false\n}";
  EXPECT_THAT(overrides_in(triage_of(snapshot + kNoCode)), ElementsAre("10.3.0"));
  EXPECT_THAT(overrides_in(triage_of(replace_all(snapshot, "false", "true") + kNoCode)), IsEmpty());
}

TEST(TriageOwnOutput, AdviceThatATerminalWrappedIsNoSettingOfTheMachine) {
  const auto answer = triage_of(
      "GPU 0      Radeon RX 6700 XT (gfx1031), node 1\n\n"
      "warning[target-missing]: most builds have no code for it\n"
      "  fix         try to set\n"
      "              HSA_OVERRIDE_GFX_VERSION=11.0.0\n" +
      kFault);
  EXPECT_EQ(first_cause(answer), "not-a-load-failure");
}

TEST(TriageOwnOutput, RunsFindingOutranksTheFirstPost) {
  const auto answer =
      triage_of("author:\treporter\n--\nMI210" + kNoCode + "author:\tother\n--\nPlease use run.\n" +
                "author:\treporter\n--\n" + read_fixture("reports/real/module-lacks-symbol-watched.txt"));
  EXPECT_EQ(first_cause(answer), "undefined-symbol");
  EXPECT_EQ(answer["decided"], true);
  EXPECT_THAT(answer["ask"], IsEmpty());
}

TEST(TriageOwnOutput, ACrashAfterAllCodeLoadedIsNoLoadFailure) {
  const auto answer = triage_of(read_fixture("reports/real/crash-after-launch-watched.txt"));
  EXPECT_EQ(first_cause(answer), "not-a-load-failure");
  EXPECT_EQ(answer["decided"], true);
}

}  // namespace
}  // namespace gfxcheck::test
