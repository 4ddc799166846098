#include "commands/config.h"

#include <gmock/gmock.h>

#include "helpers/files.h"
#include "helpers/run.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const std::string kTwoTargets = fixture("oracle/libtwo_targets.so");
const std::string kRadeonOnly = fixture("oracle/libgfx1100_only.so");

Words cases_of(const nlohmann::json& document) {
  Words cases;
  for (const auto& result : document.at("results"))
    cases.push_back(result.at("gpu").get<std::string>() + " " + result.at("rocm").get<std::string>());
  return cases;
}

class Gate : public testing::Test {
 protected:
  nlohmann::json with(std::string_view config, Words words) const {
    words.insert(words.end(), {"--config", scratch.write("gfxcheck.toml", config)});
    return run_json(words);
  }

  Scratch scratch;
};

TEST_F(Gate, TheFrozenFileReadsAsItAlwaysDid) {
  const Config config = read_config(fixture("gate/config_v1.toml"));
  EXPECT_THAT(config.gpus, ElementsAre("gfx90a", "RX 6800 XT"));
  EXPECT_THAT(config.releases, ElementsAre("6.2", "6.4.1", "7.10"));
  EXPECT_THAT(config.skip, ElementsAre("tests", "*.debug"));
  EXPECT_TRUE(config.policy.self_contained && config.policy.warnings_fail);
  ASSERT_EQ(config.policy.exemptions.size(), 2U);
  EXPECT_THAT(config.policy.exemptions[0].gpus, ElementsAre(TargetId{"gfx90a"}));
  const Exemption& second = config.policy.exemptions[1];
  EXPECT_THAT(second.paths, ElementsAre("lib/*.so", "*.whl!plugins"));
  EXPECT_THAT(second.codes, ElementsAre(Code::TargetMissing, Code::FeatureMismatch));
  EXPECT_THAT(second.gpus, ElementsAre(TargetId{"gfx1030"}, TargetId{"gfx90a", Feature::Any, Feature::On}));
  EXPECT_THAT(second.kernels, ElementsAre("ck::*", "fmha_*"));
  EXPECT_EQ(second.reason, "Two lines of reason");
  EXPECT_EQ(second.line, 15U);
}

TEST_F(Gate, FilesAsEditorsSaveThemReadTheSame) {
  const std::string clean = "gpus = 'gfx90a'\nrocm = [6.2,\n  7.10]\n";
  const std::string windows = replace_all(clean, "\n", "\r\n");
  std::string wide = "\xff\xfe";
  for (const char c : windows) wide += {c, '\0'};
  for (const std::string& text :
       {clean, windows, "\xef\xbb\xbf" + windows, wide, std::string("rocm=[6.2,7.10]\ngpus='gfx90a'")}) {
    EXPECT_THAT(cases_of(with(text, {kTwoTargets})), ElementsAre("gfx90a 6.2", "gfx90a 7.10")) << text;
  }
}

TEST_F(Gate, LettersBeyondAsciiReadAsWritten) {
  const Config config = read_config(scratch.write("gfxcheck.toml",
                                                  "exempt = [{path = 'données/*', reason = \"\"\"à \\\n"
                                                  "  éviter, 北京\"\"\"}] # déjà vu\nrocm = 7.10"));
  EXPECT_THAT(config.policy.exemptions.at(0).paths, ElementsAre("données/*"));
  EXPECT_EQ(config.policy.exemptions.at(0).reason, "à éviter, 北京");
  EXPECT_THAT(config.releases, ElementsAre("7.10"));
}

TEST_F(Gate, AMistakeNamesItsLine) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"\ngpu = 'gfx90a'", "line 2: unknown key \"gpu\"; did you mean gpus?"},
      {"gpus = ['gfx90a',\n 'gxf1100']", "line 2: unknown GPU \"gxf1100\""},
      {"rocm = [6.2, 6.10]", "line 1: unknown ROCm release \"6.10\""},
      {"rocm = 6.2.4", "line 1: this is not valid TOML"},
      {"gpus = [«gfx90a»]", "line 1: this is not valid TOML"},
      {"\nгпу = 'gfx90a'", "line 2: this is not valid TOML"},
      {"'гпу' = 'gfx90a'", "line 1: unknown key \"гпу\""},
      {"gpus = []", "line 1: the list of gpus is empty"},
      {"skip = [3]", "line 1: skip takes text"},
      {"self_contained = 'true'", "line 1: self_contained takes true or false"},
      {"[exempt]\npath = 'a'", "line 1: each exemption is a table that begins with [[exempt]]"},
      {"[[exempt]]\npath = 'a'\nreason = ' '", "line 1: the exemption needs a reason"},
      {"[[exempt]]\nreason = 'all'", "line 1: the exemption needs at least one of"},
      {"[[exempt]]\npath = ''", "line 2: path has an empty text"},
      {"[[exempt]]\ncode = 'target_missing'", "line 2: unknown finding code \"target_missing\"; did you mean target-"},
      {"[[exempt]]\nkernels = 'a'", "line 2: unknown key \"kernels\" in an exemption; did you mean kernel?"},
      {"[[exempt]]\nrocm = '6.2'", "line 2: unknown key \"rocm\" in an exemption; the project's settings go above"},
  };
  for (const auto& [text, message] : mistakes) {
    const auto answer = with(text, {kTwoTargets});
    EXPECT_EQ(answer["exit_code"], 2) << text;
    EXPECT_THAT(answer["findings"][0].value("message", ""), StartsWith(scratch.path("gfxcheck.toml ") + message));
  }
  EXPECT_EQ(run({kTwoTargets, "--config", scratch.path("absent.toml")}).exit_code, 2);
  EXPECT_EQ(run({kTwoTargets, "--config", ""}).exit_code, 2);
}

TEST_F(Gate, TheNearestFileIsFoundAndNamed) {
  scratch.write("gfxcheck.toml", "gpus = 'gfx1100'");
  scratch.write("project/gfxcheck.toml", "gpus = 'gfx90a'");
  const std::string library = read_fixture("gate/libneeds_hip6.so");
  scratch.write("project/a/b/libhost.so", library);
  const std::string command = "cd " + scratch.path("project/a/b") + " && " GFXCHECK_PROGRAM " " + kTwoTargets;
  for (const char* more : {"", " libhost.so"}) {
    const ProgramResult result = shell(command + more);
    EXPECT_EQ(result.exit_code, 0);
    EXPECT_EQ(std::ranges::count(result.out, '\n'), 2) << result.out;
    EXPECT_THAT(result.out, testing::EndsWith(" Settings: ../../gfxcheck.toml\n"));
  }
  EXPECT_THAT(shell(command + " --no-config --gpu gfx90a").out, Not(HasSubstr("gfxcheck.toml")));
}

TEST_F(Gate, FlagsWinOverTheFile) {
  const char* config = "gpus = 'gfx1100'\nrocm = 6.2";
  EXPECT_THAT(cases_of(with(config, {kTwoTargets})), ElementsAre("gfx1100 6.2"));
  EXPECT_THAT(cases_of(with(config, {kTwoTargets, "--gpu", "gfx90a"})), ElementsAre("gfx90a 6.2"));
  EXPECT_THAT(cases_of(with(config, {kTwoTargets, "--rocm", "6.4"})), ElementsAre("gfx1100 6.4"));
  EXPECT_THAT(cases_of(with(config, {kTwoTargets, "--machine", fixture("machines/rocminfo_mi210.txt")})),
              ElementsAre("gfx90a:xnack+ 6.2"));
}

TEST_F(Gate, AnExemptionIsUnusedOnlyIfItsCasesWereJudged) {
  const std::string promise = "gpus = 'gfx90a, gfx1100'\nfail_on_warnings = true\n[[exempt]]\nreason = 'r'\n";
  for (const char* condition : {"gpu = 'gfx90a'", "path = 'libgfx1100_only.so'", "kernel = 'scale'"}) {
    const auto whole = with(promise + condition, {kRadeonOnly});
    EXPECT_EQ(whole["exit_code"], 0) << condition;
    EXPECT_EQ(findings(whole).at(0)["exemption"], "r");
    EXPECT_EQ(with(promise + condition, {kRadeonOnly, "--gpu", "gfx1100"})["exit_code"], 0) << condition;
  }
  for (const char* condition : {"gpu = 'gfx1100'", "path = 'mistyped.so'"}) {
    const auto answer = with(promise + condition, {kRadeonOnly, "--gpu", "gfx1100"});
    EXPECT_THAT(codes(answer, "warning"), ElementsAre("unused-exemption")) << condition;
    EXPECT_EQ(answer["exit_code"], 1);
  }
  const char* unpromised = "gpus = 'gfx1100'\n[[exempt]]\nreason = 'r'\ngpu = 'gfx906'";
  EXPECT_THAT(codes(with(unpromised, {kRadeonOnly}), "warning"), ElementsAre("unused-exemption"));
  EXPECT_EQ(with(unpromised, {kRadeonOnly})["exit_code"], 0);
  EXPECT_EQ(with(unpromised, {kRadeonOnly, "--fail-on-warnings"})["exit_code"], 1);
}

TEST_F(Gate, SkipAndThePromiseReachEveryCommand) {
  for (const char* name : {"old/liba.so", "old/tests/libb.so", "new/liba.so"})
    scratch.write(name, read_file(kTwoTargets));
  scratch.write("new/tests/libb.so", read_file(kRadeonOnly));
  const char* config = "gpus = 'gfx90a'\nskip = 'tests'";
  EXPECT_EQ(with("gpus = 'gfx90a'", {scratch.path("new")})["exit_code"], 1);
  EXPECT_EQ(with(config, {scratch.path("new")})["exit_code"], 0);
  EXPECT_EQ(with("", {"diff", scratch.path("old"), scratch.path("new")})["exit_code"], 1);
  EXPECT_EQ(with(config, {"diff", scratch.path("old"), scratch.path("new")})["exit_code"], 0);
  const auto listing = with(config, {"list", scratch.path("new")});
  EXPECT_EQ(listing["config"], scratch.path("gfxcheck.toml"));
  ASSERT_EQ(listing["targets"].size(), 2U);
  EXPECT_EQ(listing["targets"][0]["needed"], true);
  EXPECT_EQ(listing["targets"][1]["needed"], false);
}

TEST_F(Gate, SelfContainedWantsEveryRocmLibrary) {
  const Words call{kTwoTargets, fixture("gate/libneeds_hip6.so"), "--gpu", "gfx90a"};
  EXPECT_THAT(codes(with("", call)), IsEmpty());
  EXPECT_THAT(codes(with("self_contained = true", call)), ElementsAre("host-library-missing"));
}

TEST_F(Gate, ReportsAreWrittenBesideTheText) {
  Words call{kTwoTargets, "--gpu", "gfx90a,gfx1100"};
  const Words plain = call;
  const Words formats{"text", "json", "markdown", "junit", "github"};
  for (const std::string& format : formats) call.push_back("--report=" + format + "=" + scratch.path(format));
  const ProgramResult result = run(call);
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_EQ(result.out, run(plain).out);
  for (const std::string& format : formats) {
    Words single = plain;
    single.push_back("--format=" + format);
    EXPECT_EQ(read_file(scratch.path(format)), run(single).out);
  }
}

TEST_F(Gate, AReportNeverGoesOverAnInput) {
  const std::string library = scratch.write("in/liba.so", read_file(kTwoTargets));
  const std::string config = scratch.write("gfxcheck.toml", "gpus = 'gfx90a'");
  for (const std::string& path : {library, scratch.link("alias", library), config}) {
    const std::string before = read_file(path);
    EXPECT_EQ(run({scratch.path("in"), "--config", config, "--report", "junit=" + path}).exit_code, 2);
    EXPECT_EQ(read_file(path), before);
  }
  // An earlier report inside the folder is no input.
  for (int turn = 0; turn < 2; ++turn)
    EXPECT_EQ(run({scratch.path("in"), "--config", config, "--report", "json=" + scratch.path("in/r")}).exit_code, 0);
}

TEST_F(Gate, ARunWithoutAnAnswerLeavesNoGreenReport) {
  const std::string report = "junit=" + scratch.path("r.xml");
  for (const std::string& mistake : Words{"--gpu=gfx9999x", "--config=absent.toml", "--report=yaml=x",
                                          "--report=json=/dev/full", "--report=json=" + scratch.path("no/folder")}) {
    ASSERT_EQ(run({kTwoTargets, "--gpu", "gfx90a", "--report", report}).exit_code, 0);
    const ProgramResult result = run({kTwoTargets, "--gpu", "gfx90a", mistake, "--report", report});
    EXPECT_EQ(result.exit_code, 2) << mistake;
    EXPECT_THAT(result.err, StartsWith("gfxcheck: "));
    EXPECT_THAT(read_file(scratch.path("r.xml")), HasSubstr("<error type=\"bad-usage\"")) << mistake;
  }
  EXPECT_THAT(run({kTwoTargets, "--gpu=nonsense", "--format=github"}).out, StartsWith("::error "));
  EXPECT_THAT(run({kTwoTargets, "--gpu=nonsense", "--format=markdown"}).out, StartsWith("### gfxcheck: UNKNOWN"));
}

TEST(Formats, RealParsersAndTheSchemaAgree) {
  const ProgramResult result =
      shell("/usr/bin/python3 -B " GFXCHECK_SOURCE_DIR "/tests/commands/formats_test.py " GFXCHECK_PROGRAM " 2>&1");
  EXPECT_EQ(result.exit_code, 0) << result.out;
}

}  // namespace
}  // namespace gfxcheck::test
