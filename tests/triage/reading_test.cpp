#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/text.h"
#include "triage/triage_helpers.h"

namespace gfxcheck::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string kError = "HIP error: invalid device function";
const std::string kReport = "My card is an RX 6700 XT.\nROCm 5.7.1\n\n" + kError + "\n";

Words gpus_in(const std::string& text) { return triage_of(text + "\n" + kError)["gpus"]; }

std::string utf16(std::string_view text, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char c : text) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

TEST(TriageReading, TellsTheMachinesGpusFromOtherTargets) {
  EXPECT_EQ(gpus_in("03:00.0 VGA compatible controller [0300]: AMD/ATI Device [1002:73df]"), Words{"gfx1031"});
  EXPECT_EQ(gpus_in("The card is a 6600, on Arch"), Words{"gfx1032"});
  EXPECT_EQ(gpus_in("R9 390X, ROCm 6.3"), Words{"gfx701"});
  EXPECT_EQ(gpus_in("Vega 20 [Radeon VII]"), Words{"gfx906"});
  EXPECT_EQ(gpus_in("R9 380, ROCm 6.3"), Words{"gfx802"});
  EXPECT_THAT(gpus_in("The image is app:gfx900-v2"), IsEmpty());
  EXPECT_EQ(gpus_in("A mini PC with the 780M."), Words{"gfx1103"});
  EXPECT_THAT(gpus_in("I train a 780M model, GPU: 6800 MiB used"), IsEmpty());
  EXPECT_EQ(gpus_in("gfx_target_version 110002"), Words{"gfx1102"});
  EXPECT_EQ(gpus_in("A laptop with a Ryzen 7 7840U"), Words{"gfx1103"});
  EXPECT_EQ(gpus_in(read_fixture("machines/rocminfo_mi210.txt")), Words{"gfx90a"});
  EXPECT_THAT(gpus_in("PYTORCH_ROCM_ARCH=\"gfx906;gfx1030\" python setup.py"), IsEmpty());
  EXPECT_THAT(gpus_in("TensileLibrary_lazy_gfx1030.dat\nTensileLibrary_lazy_gfx1100.dat"), IsEmpty());
  EXPECT_EQ(gpus_in("Two RX 6800s"), Words{"gfx1030"});
  EXPECT_EQ(gpus_in("A laptop with an RX 6800S"), Words{"gfx1032"});
  EXPECT_EQ(gpus_in("Our nodes have 7900 XTXs"), Words{"gfx1100"});
  EXPECT_EQ(gpus_in("I swapped my RX 6600 for an RX 9070."), Words{"gfx1201"});
  EXPECT_EQ(gpus_in("Upgraded from a 6750 XT to a 7900 XTX."), Words{"gfx1100"});
  EXPECT_EQ(gpus_in("It works on my MI100, but the RX 6600 fails."), Words{"gfx1032"});
  EXPECT_EQ(gpus_in("RX 6600\nHSA_OVERRIDE_GFX_VERSION=10.3.0\n  Name: gfx1030"), Words{"gfx1032"});
}

TEST(TriageReading, TrustsLogsThenProseThenTheTemplateField) {
  const std::string field = "### GPU\n\nAMD Instinct MI300X\n\n";
  EXPECT_EQ(gpus_in(field), Words{"gfx942"});
  EXPECT_EQ(gpus_in(field + "I have a 7800 XT"), Words{"gfx1101"});
  EXPECT_EQ(gpus_in(field + "I have a 7800 XT\n  Name: gfx1102"), Words{"gfx1102"});
}

TEST(TriageReading, TakesTheReleaseThatIsInUse) {
  EXPECT_EQ(triage_of("ROCm 6.2 with torch 2.1.0+rocm5.6")["rocm"], "5.6");
  EXPECT_EQ(triage_of("It worked with ROCm 5.7. Now I have ROCm 6.0.2.")["rocm"], "6.0.2");
  EXPECT_EQ(triage_of("We went from ROCm 5.7 to 6.4.")["rocm"], "6.4");
  EXPECT_EQ(triage_of("module load rocm/5.4.3")["rocm"], "5.4.3");
  EXPECT_EQ(triage_of("libamdhip64-5 5.7.1 from the archive")["rocm"], "5.7.1");
  EXPECT_EQ(triage_of("HIP version: 6.1.40093-bd86f1708")["rocm"], "6.1");
  EXPECT_EQ(triage_of("### ROCm Version\n\n6.4.1")["rocm"], "6.4.1");
  EXPECT_TRUE(triage_of("ROCk module version 6.8.5 is loaded")["rocm"].is_null());
}

TEST(TriageReading, KnowsWhichReleasesExist) {
  for (const std::string name : {"7.2", "7.9", "7.10", "7.11", "7.12", "7.13", "7.14", "10.0", "10.1"}) {
    EXPECT_EQ(triage_of("ROCm " + name + kNoCode)["rocm"], name);
  }
  for (const std::string name : {"6.8", "7.5", "8.4", "9.0"}) {
    EXPECT_TRUE(triage_of("ROCm " + name + kNoCode)["rocm"].is_null()) << name;
  }
  EXPECT_EQ(triage_of("HIP version: 7.15.26333")["rocm"], "10.0");
}

TEST(TriageReading, AnEmptyVariableInAConfigurationDumpIsUnset) {
  for (const char* dump : {"env=\"map[HIP_VISIBLE_DEVICES: HSA_OVERRIDE_GFX_VERSION: OLLAMA_DEBUG:1]\"",
                           "PATH=/bin HSA_OVERRIDE_GFX_VERSION= HOME=/", "# export HSA_OVERRIDE_GFX_VERSION=9"}) {
    EXPECT_THAT(triage_of(dump + std::string("\nhipErrorNoDevice")).dump(), Not(HasSubstr("bad-override"))) << dump;
  }
  EXPECT_EQ(first_cause(triage_of("RX 5700\nmap[HSA_OVERRIDE_GFX_VERSION:11.0.0 A:]\nGPU Hang")), "bad-override");
}

TEST(TriageReading, TheFirstReportLeadsAThread) {
  const std::string first = "title:\tCrash\nstate:\tOPEN\nauthor:\treporter\n--\n" + kError + "\n";
  const std::string other = "author:\tother\n--\nRX 5700 with HSA_OVERRIDE_GFX_VERSION=10.3.0: GPU Hang\n--\n";
  const auto answer = triage_of(first + other + "author:\treporter\n--\n> Is it an MI100?\n  Name: gfx1032\n");
  EXPECT_EQ(answer["gpus"], Words{"gfx1032"});
  EXPECT_EQ(first_cause(answer), "target-missing");
  EXPECT_EQ(answer["notes"], Words{"left out 1 post by other people"});

  EXPECT_EQ(triage_of(kReport + "**other** commented on May 2\nRX 7900 XT, hipErrorNoDevice")["gpus"],
            Words{"gfx1031"});
  EXPECT_EQ(triage_of(kReport + "Same here on an MI100 under Windows")["gpus"], Words{"gfx1031"});

  const auto of_reply = triage_of("author:\treporter\n--\nIs ROCm supported?\n--\n" + other + kFault);
  EXPECT_EQ(first_cause(of_reply), "bad-override");
  EXPECT_EQ(of_reply["decided"], false);
  EXPECT_THAT(of_reply["notes"].dump(), HasSubstr("about the reply at line 6"));
}

TEST(TriageReading, OnlyWhatWasPrintedAndStillFailsIsAMessage) {
  for (const std::string& before : {
           "This is not the usual \"" + kError + "\" on my card. I get:",
           "```\nif failed:\n    print(\"" + kError + "\")\n```",
           std::string("libamdhip64.so.6: cannot open shared object file\nI fixed that. Now I get:"),
       }) {
    EXPECT_EQ(first_cause(triage_of("RX 6600\n" + before + kFault)), "not-a-load-failure") << before;
  }
}

TEST(TriageReading, AnOverrideThatIsTheRemedyOrAnothersIsNotInForce) {
  const std::string override = "export HSA_OVERRIDE_GFX_VERSION=10.3.0";
  for (const std::string& remedy : {"Edit: solved by " + override, "It is broken unless I " + override,
                                    override + "\nNothing else?\nIt works with " + override}) {
    EXPECT_EQ(overrides_in(triage_of("RX 6600" + kNoCode + remedy)), Words{"10.3.0"}) << remedy;
  }
  EXPECT_EQ(first_cause(triage_of("RX 7900 XTX" + kFault + override)), "bad-override");
  EXPECT_EQ(first_cause(triage_of("RX 7900 XTX" + kFault + "For me on an RX 6600:\n" + override)),
            "not-a-load-failure");
}

TEST(TriageReading, GivesOneAnswerHoweverTheTextWasSaved) {
  const auto expected = triage_of(kReport);
  ASSERT_EQ(expected["causes"][0]["evidence"].back()["line"], 4);
  for (const std::string& saved :
       {replace_all(kReport, "\n", "\r\n"), replace_all(kReport, "\n", "\r"), "\xef\xbb\xbf" + kReport,
        utf16(kReport, false), utf16(replace_all(kReport, "\n", "\r\n"), true),
        replace_all(kReport, "invalid", "\x1b[1;31minvalid\x1b[0m")}) {
    EXPECT_EQ(triage_of(saved), expected) << saved;
  }
  for (const std::string& pasted :
       {"> " + replace_all(kReport, "\n", "\n> "), replace_all(kReport, " ", "\u00a0"),
        replace_all(kReport, "\n", " \xff\xfe\n2026-01-01T00:00:00.0Z "), replace_all(kReport, "\n", " ")}) {
    const auto answer = triage_of(pasted);
    EXPECT_EQ(answer["gpus"], expected["gpus"]) << pasted;
    EXPECT_EQ(first_cause(answer), "target-missing") << pasted;
  }
}

TEST(TriageReading, FindsAMessageAnywhereInAHugeLine) {
  std::string filler;
  while (filler.size() < 9000) filler += "step ok ";
  for (size_t length = 3700; length < 4200; length += 23) {
    const auto answer = triage_of("\n" + filler.substr(0, length) + " " + kError + " " + filler);
    const auto& evidence = answer.at("causes").at(0).at("evidence").at(0);
    EXPECT_EQ(evidence["line"], 2);
    EXPECT_THAT(evidence["text"].get<std::string>(),
                testing::AllOf(HasSubstr(kError), testing::SizeIs(testing::Lt(300))));
  }
}

TEST(TriageReading, FindsWhatIsNewAtTheEndOfALongLog) {
  std::string log;
  for (int step = 0; step < 20000; ++step)
    log += std::to_string(1000000 + step) + " us: hipLaunchKernel: Returned hipSuccess, all is well\n";
  const auto answer = triage_of(log + "1020000 us: Device 0: gfx1031\n1020001 us: " + kError);
  EXPECT_EQ(answer["gpus"], Words{"gfx1031"});
  EXPECT_EQ(answer.at("causes").at(0).at("evidence").back()["line"], 20002);
}

TEST(TriageReading, ReadsStandardInputAndRefusesWhatIsNoText) {
  const Scratch scratch;
  const ProgramResult piped = shell("cat " + scratch.write("r", kReport) + " | " GFXCHECK_PROGRAM " triage -");
  EXPECT_EQ(piped.exit_code, 0);
  EXPECT_THAT(piped.out, HasSubstr("possible[target-missing]"));
  for (const std::string& path :
       {scratch.path("absent"), scratch.path(), fixture("oracle/gfx1030_v4.co"),
        scratch.write("log.gz", "\x1f\x8b\x08"), scratch.write("unmarked", utf16(kReport, false).substr(2)),
        scratch.write("cut", utf16(kReport, false) + "x")}) {
    const auto answer = run_json({"triage", path});
    EXPECT_EQ(answer["exit_code"], 2);
    EXPECT_THAT(answer["findings"][0]["message"].get<std::string>(), HasSubstr(path));
  }
}

TEST(TriageQuoting, MasksPrivateDetailsAndNoPlainWords) {
  const std::string answer = triage_of("On Linux kernel 7.0.0, /home/private/app says: " + kError).dump();
  EXPECT_THAT(answer, testing::AllOf(HasSubstr("On Linux kernel 7.0.0, /home/<user>/app"), Not(HasSubstr("private"))));
}

TEST(TriageQuoting, KeepsEvidenceInert) {
  const Scratch scratch;
  const std::string path = scratch.write("r", "RX 6600\n```` @team <img src=x> \x1b]0;title\a " + kError + "\n");
  EXPECT_THAT(run({"triage", path}).out, testing::AllOf(HasSubstr("\\x1b]0;title"), Not(HasSubstr("\x1b"))));

  const std::string reply = run({"triage", path, "--format", "markdown"}).out;
  EXPECT_THAT(reply, Not(HasSubstr("<img")));
  const size_t opening = reply.find("\n`````text\n");
  ASSERT_NE(opening, std::string::npos);
  EXPECT_LT(opening, reply.find("@team"));
  EXPECT_LT(reply.rfind("@team"), reply.find("\n`````\n"));
}

}  // namespace
}  // namespace gfxcheck::test
