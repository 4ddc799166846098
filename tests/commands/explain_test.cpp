#include <gmock/gmock.h>

#include "findings/catalogue.h"
#include "helpers/files.h"
#include "helpers/run.h"
#include "rocm/hip_error.h"
#include "rocm/release.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// As a shell passes the words when they aren't quoted.
Words command(std::string_view words) { return split_list("explain " + std::string(words), " "); }

std::string explained(std::string_view words) {
  const ProgramResult result = run(command(words));
  EXPECT_EQ(result.exit_code, 0) << words << ": " << result.err;
  return result.out;
}

nlohmann::json topic(std::string_view words) { return run_json(command(words)).at("topics").at(0); }

TEST(Explain, EveryRowOfEveryTableHasAPage) {
  for (const CatalogueEntry& entry : catalogue()) EXPECT_THAT(explained(entry.name), HasSubstr(entry.page));
  for (const Processor& processor : all_processors()) EXPECT_EQ(topic(processor.name)["name"], processor.name);
  for (const Release& release : all_releases()) EXPECT_EQ(topic(release.name)["basis"], to_string(release.basis));
  for (const HipError& error : hip_errors()) {
    for (const std::string& words : {std::to_string(error.number), std::string(error.name), std::string(error.text)}) {
      EXPECT_EQ(topic(words)["hip_error"], error.number) << words;
    }
  }
}

TEST(Explain, TakesWordsAsTheyArePasted) {
  EXPECT_EQ(topic("error[target-missing]:")["name"], "target-missing");
  EXPECT_EQ(topic("Target Missing")["name"], "target-missing");
  EXPECT_EQ(topic("HIP error 303")["hip_error"], 303);
  EXPECT_EQ(topic("RuntimeError: HIP error: invalid device function")["hip_error"], 98);
  EXPECT_EQ(topic("hipErrorNoBinaryForGpu: Unable to find code object")["hip_error"], 209);
  EXPECT_EQ(topic("ROCm 6.2.4")["name"], "6.2");
  EXPECT_EQ(topic("7.0.1")["kind"], "release");
  EXPECT_EQ(topic("10.3.0")["kind"], "variable");
  EXPECT_EQ(topic("10.0.0")["kind"], "release");
  EXPECT_THAT(explained("10.1.0"), AllOf(HasSubstr("a ROCm release"), HasSubstr("stands for gfx1010")));
  EXPECT_EQ(run_json(command("gfx90a gfx942"))["topics"].size(), 2);
}

TEST(Explain, SaysWhereAVariableGoes) {
  EXPECT_THAT(explained("mixed-gpus"), AllOf(HasSubstr("export HIP_VISIBLE_DEVICES="), HasSubstr("systemd"),
                                             HasSubstr("docker run -e HIP_VISIBLE_DEVICES=")));
  EXPECT_THAT(explained("RX 6700 XT"), HasSubstr("export HSA_OVERRIDE_GFX_VERSION=10.3.0"));
  EXPECT_THAT(explained("hsa_override_gfx_version"), AllOf(HasSubstr("10.1.0 on gfx1011"), HasSubstr("systemd")));
  EXPECT_THAT(explained("corrupt-input"), Not(HasSubstr("systemd")));
}

TEST(Explain, DescribesAGpu) {
  const nlohmann::json gpu = topic("RX 6700 XT");
  EXPECT_EQ(gpu["name"], "gfx1031");
  EXPECT_EQ(gpu["summary"], "Radeon RX 6700 XT");
  EXPECT_EQ(gpu["generic"], "gfx10-3-generic");
  EXPECT_THAT(gpu["products"].get<Words>(), testing::Contains("Radeon RX 6800M"));
  EXPECT_THAT(gpu["pci_ids"].get<Words>(), testing::Contains("1002:73df"));
  EXPECT_EQ(topic("gfx1201")["first_rocm"], "6.2");
  EXPECT_EQ(topic("gfx701")["last_rocm"], "6.2");
  EXPECT_THAT(explained("RX 580"), HasSubstr("5.0 to 6.4"));
  EXPECT_THAT(explained("gfx1201"), HasSubstr("6.2 to " + all_releases().back().name));
  EXPECT_EQ(topic("Steam Machine")["name"], "gfx1102");
  EXPECT_EQ(topic("RX 7700 XE")["name"], "gfx1101");
  EXPECT_EQ(topic("MI450X")["name"], "gfx1250");
  EXPECT_EQ(topic("gfx909")["first_rocm"], nullptr);
  EXPECT_THAT(topic("MI250X")["features"].get<Words>(), ElementsAre("sramecc", "xnack"));
  EXPECT_THAT(topic("gfx12-generic")["processors"].get<Words>(), ElementsAre("gfx1200", "gfx1201"));
  EXPECT_THAT(explained("CDNA 3"), AllOf(StartsWith("cdna3"), HasSubstr("left out    gfx940, gfx941")));
}

TEST(Explain, OffersOnlyOverridesThatAdviceMayOffer) {
  EXPECT_EQ(topic("gfx1031")["fixes"][0]["risk"], "safe");
  EXPECT_EQ(topic("780M")["fixes"][0]["risk"], "risky");
  for (const char* gpu : {"gfx1010", "gfx1030", "gfx90a", "gfx1250"}) {
    EXPECT_THAT(explained(gpu), Not(HasSubstr("HSA_OVERRIDE")));
  }
  EXPECT_THAT(explained("HSA_OVERRIDE_GFX_VERSION=10.3.0"), AllOf(HasSubstr("gfx1036"), Not(HasSubstr("gfx1010"))));
  EXPECT_THAT(explained("HSA_OVERRIDE_GFX_VERSION=gfx1030\x1b"), HasSubstr("\"gfx1030\\x1b\" is malformed"));
}

TEST(Explain, RefusesWhatItDoesNotKnow) {
  const std::vector<std::pair<std::string, std::string>> cases{{"target-mising", "did you mean target-missing?"},
                                                               {"hipErrorNoBinaryForGPUs", "hipErrorNoBinaryForGpu?"},
                                                               {"atomics", "did you mean pcie-atomics?"},
                                                               {"gfx1O30", "did you mean gfx1030?"},
                                                               {"7600", "ambiguous"},
                                                               {"700", "HIP error 700 is not one"},
                                                               {"4.5", "unknown ROCm release"},
                                                               {"toaster", "explain takes"},
                                                               {std::string(2000, 'x'), "too long"}};
  for (const auto& [words, message] : cases) {
    const ProgramResult result = run(command(words));
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_THAT(codes(run_json(command(words))), ElementsAre("bad-usage"));
  }
}

TEST(Explain, ListsWholeTables) {
  EXPECT_THAT(explained("gpus"), HasSubstr("Radeon RX 7900 series"));
  EXPECT_THAT(explained("findings"), HasSubstr("undefined-symbol"));
  EXPECT_THAT(explained("releases"), HasSubstr("5.7-debian"));
  EXPECT_EQ(run_json(command("gpus"))["topics"].size(), all_processors().size());
}

TEST(Explain, TheCommittedPagesAreTheGeneratedOnes) {
  for (const std::string name : {"findings", "gpus", "releases"}) {
    const std::string page = "docs/" + name + ".md";
    EXPECT_TRUE(read_file(GFXCHECK_SOURCE_DIR "/" + page) == explained(name + " --format markdown"))
        << page << " is stale. Run: " GFXCHECK_PROGRAM " explain " << name << " --format markdown > " << page;
  }
}

}  // namespace
}  // namespace gfxcheck::test
