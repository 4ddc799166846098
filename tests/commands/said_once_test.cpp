// What people read: each cause once, in few lines, under a summary that agrees with it.
#include "helpers/deployments.h"
#include "support/host_list.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;

size_t times(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(SaidOnce, OneCauseIsOneFindingForAllGpusAndReleases) {
  const Words call{fixture("libvector.so"), "--gpu", "gfx1030,gfx1031,gfx1032,gfx1100", "--rocm", "6.0,6.3,6.4"};
  const std::string text = run(call).out;
  EXPECT_EQ(times(text, "error["), 1U) << text;
  EXPECT_THAT(text, AllOf(HasSubstr("has no code for gfx1031, gfx1032, gfx1100\n"),
                          HasSubstr("for gfx1031, gfx1032: set HSA_OVERRIDE_GFX_VERSION=10.3.0"),
                          ContainsRegex("for ROCm 6.0: [^\n]*error 303"), HasSubstr("will fail on 3 of 4 GPUs")));
  EXPECT_EQ(times(text, "--offload-arch="), 1U);
  EXPECT_EQ(findings(run_json(call)).size(), 9U);

  Words verbose = call;
  verbose.emplace_back("--verbose");
  EXPECT_THAT(run(verbose).out, AllOf(HasSubstr("--offload-arch=gfx1032"), Not(HasSubstr("gfxNNNN"))));
}

TEST(SaidOnce, AnOverrideIsSpeltOutOnce) {
  const Scratch scratch;
  const Entries rocblas{{"librocblas.so", host_library({"librocblas.so"})}};
  const std::string folder =
      unpack(scratch, "app",
             rocblas + tensile_folder("rocblas/library", {"gfx1030"}) + Entries{{"a.so", library_for({"gfx1030"})}});
  const std::string text = run({folder, "--gpu", "gfx1031", "--rocm", "6.4"}).out;
  EXPECT_EQ(times(text, "error["), 2U) << text;
  EXPECT_THAT(text, ContainsRegex("=10.3.0.*the override above mends this too"));
  EXPECT_EQ(times(text, "=10.3.0"), 1U);
  for (const json& error : findings(check(folder, "gfx1031", "6.4")))
    EXPECT_EQ(fix(error, "override")["value"], "10.3.0");
}

TEST(SaidOnce, DiffGivesOneCauseForAllTheGpusLost) {
  const Scratch scratch;
  const Words call{"diff", scratch.write("old.so", library_for({"gfx90a", "gfx1030", "gfx1100"})),
                   scratch.write("new.so", library_for({"gfx90a"}))};
  const std::string text = run(call).out;
  EXPECT_EQ(times(text, "error["), 1U) << text;
  EXPECT_THAT(text, HasSubstr("has no code for gfx1030, gfx1100\n"));
  EXPECT_EQ(findings(run_json(call)).size(), 2U);
}

TEST(SaidOnce, AnInstalledLibraryIsNotFirstToBeRebuilt) {
  const Scratch scratch;
  const auto first_fix = [&](const char* name) {
    return only_error(check(scratch.write(name, library_for({"gfx90a"})), "gfx1100"))["fixes"][0]["action"];
  };
  EXPECT_EQ(first_fix("usr/lib/libmine.so"), "install");
  EXPECT_EQ(first_fix("venv/lib/python3.12/site-packages/mine/ext.so"), "install");
  EXPECT_EQ(first_fix("build/libmine.so"), "rebuild");
}

TEST(SaidOnce, VerboseSaysWhyEachTargetWasPassedOver) {
  const Scratch scratch;
  const std::string path = scratch.write("a", bundle_for({"gfx90a:xnack+", "gfx900", "gfx1030"}));
  EXPECT_THAT(
      run({path, "--gpu", "gfx90a", "--rocm", "6.4", "--verbose"}).out,
      AllOf(HasSubstr("gfx900, gfx1030: for another processor"), HasSubstr("gfx90a:xnack+: for other settings")));
  EXPECT_THAT(run({path, "--gpu", "gfx1031", "--rocm", "6.4", "--verbose"}).out, HasSubstr("gfx1030: for a relative"));
  EXPECT_THAT(run({path, "--gpu", "gfx1031", "--rocm", "6.4"}).out, Not(HasSubstr("passed over")));
}

TEST(SaidOnce, ATableAndTheCommandUnderItFitTheTerminal) {
  const Environment narrow{{"COLUMNS", "72"}};
  const std::string text = run({"supports", fixture("libvector.so"), "--gpu", "gfx1031,gfx950"}, narrow).out +
                           run({fixture("libvector.so"), "--gpu", "gfx1031,gfx1100"}, narrow).out;
  for (const std::string_view line : split(text, "\n")) {
    EXPECT_TRUE(line.size() <= 72 || contains(line, fixture(""))) << line;
  }
  EXPECT_THAT(text, HasSubstr("gfxcheck explain target-missing\n"));
}

TEST(SaidOnce, AHeadlineClaimsNoPairThatPasses) {
  const Scratch scratch;
  const std::string path = scratch.write("a", bundle_for({"gfx1150", "gfx1200", "gfx1201"}));
  EXPECT_THAT(run({path, "--gpu", "gfx1150,gfx1200,gfx1201", "--rocm", "5.7,6.0,6.1,6.2"}).out,
              AllOf(HasSubstr("ROCm 5.7 to 6.0 doesn't know gfx1150 yet"),
                    HasSubstr("ROCm 5.7 to 6.1 doesn't know gfx1200, gfx1201 yet")));
}

TEST(SaidOnce, LikeMachinesShareARow) {
  const Scratch scratch;
  json snapshot = json::parse(read_fixture("machines/fleet/node1.json"));
  json& gpus = snapshot["machines"][0]["gpus"];
  for (int node = 3; node < 6; ++node) gpus.emplace_back(gpus[0])["node"] = node;
  for (int number = 1; number <= 8; ++number) scratch.write(fmt::format("mi210-{:02}.json", number), snapshot.dump());
  scratch.write("locked.json", read_fixture("machines/fleet/node3.json"));
  const std::string text = run({fixture("libvector.so"), "--machine", scratch.path()}).out;
  EXPECT_THAT(text, AllOf(ContainsRegex(R"(mi210-\[01-08\] +4 x Instinct MI210 \(gfx90a\) +6.3 +pass)"),
                          ContainsRegex("locked +none that HIP can use +fail"), HasSubstr("fail on 1 of 9 machines")));
  EXPECT_EQ(times(text, "gfx90a"), 1U);
}

TEST(SaidOnce, TheTargetThatAnOverrideNamesIsSpeltOut) {
  const std::string text = run({fixture("oracle/libgfx1100_only.so"), "--machine", fixture("machines/desktop.json"),
                                "--machine", fixture("machines/fleet/node1.json")})
                               .out;
  EXPECT_THAT(text, ContainsRegex("for gfx1031: rebuild[^\n]*--offload-arch=gfx1030"));
  EXPECT_THAT(text, ContainsRegex("for gfx90a: rebuild[^\n]*--offload-arch=gfx90a"));
}

TEST(SaidOnce, NamesOfMachinesAreWrittenAsSlurmDoes) {
  EXPECT_EQ(host_list({"n10", "n9", "login", "n8", "n12", "gpu7-ib", "gpu8-ib"}), "gpu[7-8]-ib,login,n[8-10,12]");
  EXPECT_EQ(host_list({"a08", "a09", "a10", "a7", "b1"}), "a[7,08-10],b1");
}

TEST(SaidOnce, APassClaimsNoMoreThanItsWarnings) {
  const std::string doubtful = run({fixture("oracle/gfx1030_v6.co"), "--gpu", "gfx1030", "--rocm", "6.2"}).out;
  EXPECT_THAT(doubtful, AllOf(HasSubstr("may not"), HasSubstr("PASS  nothing is known to stop")));
  EXPECT_THAT(run({fixture("liboptional_part_lacks_gfx1030.so"), "--gpu", "gfx1030", "--rocm", "6.4"}).out,
              HasSubstr("on gfx1030, except for Composable Kernel"));
  EXPECT_THAT(run({"list", "absent.so"}).out, Not(HasSubstr("No AMD GPU code")));
}

TEST(SaidOnce, PathsAreRelativeToTheInput) {
  const Scratch scratch;
  scratch.write("a-folder-with-a-long-name/lib/a.so", library_for({"gfx90a"}));
  const std::string folder = scratch.path("a-folder-with-a-long-name");
  EXPECT_THAT(run({folder, "--gpu", "gfx1030"}).out, AllOf(HasSubstr("]: lib/a.so has no"), Not(HasSubstr(folder))));
  EXPECT_THAT(run({folder, "--gpu", "gfx1030", "--verbose"}).out, HasSubstr(folder + "/lib/a.so"));
}

TEST(SaidOnce, WrapsWithoutLosingAWordOrStartingACommand) {
  const Scratch scratch;
  std::string name;
  for (int count = 0; count < 12; ++count) name += "a ::error::b ";
  scratch.write("a-folder-with-a-long-name/" + name, library_for({"gfx90a"}));
  const Words call{scratch.path("a-folder-with-a-long-name"), "--gpu", "gfx1030"};
  const std::string wrapped = run(call, {{"COLUMNS", "50"}}).out;
  for (const std::string_view line : split(wrapped, "\n")) {
    EXPECT_LE(line.size(), 50U) << line;
    EXPECT_FALSE(trim(line).starts_with("::")) << line;
  }
  EXPECT_EQ(split_list(replace_all(wrapped, ":\\x3a", "::"), " \n"), split_list(run(call).out, " \n"));
}

TEST(ListSummary, NamesCopiesAndSavesNoMoreThanTheDownload) {
  const Scratch scratch;
  const std::string library = library_for({"gfx90a", "gfx1030"});
  const std::string wheel = zip({{"p/a.so", library}, {"p/a.so.1", library}, {"p/b.so", library_for({"gfx90a"})}});
  const std::string path = scratch.write("p-1-any.whl", wheel);
  const json listing = run_json({"list", "--summary", path, "--gpu", "gfx1030"});
  ASSERT_EQ(listing["files"].size(), 3U);
  EXPECT_EQ(listing["files"][1]["copy_of"], path + "!p/a.so");
  EXPECT_FALSE(listing["files"][2].contains("copy_of"));
  const json& package = listing["packages"][0];
  EXPECT_EQ(package["objects"], 5);
  EXPECT_GT(package["stored_size"], wheel.size());
  EXPECT_LT(package["download_size"], wheel.size());
  EXPECT_THAT(run({"list", "--summary", path, "--gpu", "gfx1030"}).out,
              AllOf(HasSubstr("a copy of p/a.so\n"), HasSubstr("of download")));
}

}  // namespace
}  // namespace gfxcheck::test
