#include <gmock/gmock.h>

#include "helpers/files.h"
#include "helpers/run.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Names and contents.
using Files = std::map<std::string, std::string>;

std::string oracle(const std::string& name) { return read_fixture("oracle/" + name); }

/// A padded bundle, so that several can be joined. The kernel's name has five letters, as the fixtures' has.
std::string bundle(const std::string& name, std::string_view kernel) {
  std::string bytes = replace_all(oracle(name + ".hipfb"), "scale", kernel);
  bytes.resize((bytes.size() + 4095) / 4096 * 4096);
  return bytes;
}

nlohmann::json diff(const Files& before, const Files& after, Words options = {}) {
  const Scratch scratch;
  for (const auto& [name, bytes] : before) scratch.write("old/" + name, bytes);
  for (const auto& [name, bytes] : after) scratch.write("new/" + name, bytes);
  options.insert(options.begin(), {"diff", scratch.path("old"), scratch.path("new")});
  return run_json(options);
}

nlohmann::json diff_files(const std::string& before, const std::string& after, Words options = {}) {
  options.insert(options.begin(), {"diff", fixture("oracle/" + before), fixture("oracle/" + after)});
  return run_json(options);
}

Words changes(const nlohmann::json& answer) {
  Words found;
  for (const auto& gpu : answer.at("gpus")) {
    if (gpu["change"] != "same") found.push_back(gpu.value("gpu", "") + " " + gpu.value("change", ""));
  }
  return found;
}

Words kernels_gone(const nlohmann::json& answer) {
  Words found;
  for (const auto& target : answer.at("targets")) {
    for (const auto& name : target["kernels_gone"])
      found.push_back(target.value("target", "") + " " + name.get<std::string>());
  }
  return found;
}

TEST(Diff, GpusLostAndGained) {
  const auto answer = diff_files("libtwo_targets.so", "libgfx1100_only.so");
  EXPECT_EQ(answer["exit_code"], 1);
  EXPECT_THAT(changes(answer), ElementsAre("gfx90a lost", "gfx1030 lost", "gfx1100 gained"));
  EXPECT_EQ(answer["targets"][0]["old_size"], oracle("gfx90a_v4.co").size());
  EXPECT_EQ(answer["targets"][0]["new_size"], 0);
  EXPECT_THAT(answer["files_gone"], IsEmpty());
  EXPECT_EQ(diff_files("libtwo_targets.so", "libgfx1100_only.so", {"--gpu", "gfx1100"})["exit_code"], 0);
  EXPECT_EQ(diff_files("gfx1030_v4.co", "libtwo_targets.so")["exit_code"], 0);
}

TEST(Diff, ABuildLosesNothingToItself) {
  const auto answer = run_json({"diff", fixture("oracle"), fixture("oracle")});
  EXPECT_EQ(answer["exit_code"], 0);
  EXPECT_THAT(changes(answer), IsEmpty());
  EXPECT_THAT(kernels_gone(answer), IsEmpty());
}

TEST(Diff, AGenericTargetKeepsTheGpuButRaisesTheMinimum) {
  const auto answer = diff_files("gfx1030_v4.co", "libgeneric.so");
  EXPECT_EQ(answer["exit_code"], 1);
  EXPECT_EQ(changes(answer).at(0), "gfx1030 releases-lost");
  EXPECT_EQ(changes(answer).at(1), "gfx1031 gained");
  EXPECT_THAT(kernels_gone(answer), IsEmpty());
  EXPECT_THAT(run({"diff", fixture("oracle/gfx1030_v4.co"), fixture("oracle/libgeneric.so")}).out,
              HasSubstr("minimum ROCm raised from 5.0 to 6.4"));
  EXPECT_EQ(diff_files("gfx1030_v4.co", "libgeneric.so", {"--rocm", "6.4,7.0"})["exit_code"], 0);
}

TEST(Diff, AnUnconfirmedLossIsAWarning) {
  const auto answer = diff_files("gfx1030_v4.co", "gfx1030_v6.co", {"--rocm", "6.2"});
  EXPECT_EQ(answer["exit_code"], 0);
  EXPECT_THAT(codes(answer, "warning"), ElementsAre("code-object-version"));
}

TEST(Diff, FixingASettingLosesTheOtherOne) {
  EXPECT_THAT(changes(diff_files("gfx90a_v4.co", "libxnack_off.so")), ElementsAre("gfx90a:xnack+ lost"));
  EXPECT_THAT(changes(diff_files("gfx90a_v4.co", "libxnack_both.so")), IsEmpty());
}

TEST(Diff, CodeThatIsThereButRefusedIsLost) {
  const auto answer = diff_files("gfx90a_v4.co", "undefined_function.co");
  EXPECT_THAT(changes(answer), ElementsAre("gfx90a lost"));
  EXPECT_THAT(codes(answer), ElementsAre("undefined-symbol"));
}

TEST(Diff, AnotherHipSonameLosesItsReleases) {
  const auto build = [](const std::string& major, const std::string& code) {
    return Files{{"libhost.so", read_fixture("gate/libneeds_hip" + major + ".so")}, {"k.co", oracle(code)}};
  };
  const auto answer = diff(build("6", "gfx1030_v4.co"), build("7", "gfx1030_v4.co"));
  EXPECT_THAT(answer["gpus"][0]["lost_rocm"], ElementsAre("6.0", "6.1", "6.2", "6.3", "6.4"));
  EXPECT_THAT(codes(answer), ElementsAre("host-library-missing"));
  // Version 5 loses only releases that never had this soname.
  EXPECT_EQ(diff(build("6", "gfx1030_v4.co"), build("6", "gfx1030_v5.co"))["exit_code"], 0);
}

TEST(Diff, OneBundleIsEnoughEvenBesideOneThatAlwaysFailed) {
  const std::string kept = bundle("two_targets", "first");
  const std::string had = bundle("two_targets", "other");
  const std::string lacks = bundle("xnack_off", "other");
  const std::string never = bundle("xnack_off", "never");
  const Words gpu{"--gpu", "gfx1030"};
  EXPECT_THAT(changes(diff({{"a", kept + had}}, {{"a", kept + lacks}}, gpu)), ElementsAre("gfx1030 lost"));
  EXPECT_THAT(changes(diff({{"a", kept + had + never}}, {{"a", never + lacks + kept}}, gpu)),
              ElementsAre("gfx1030 part-lost"));
  EXPECT_EQ(diff({{"a", kept + had + never}}, {{"a", never + had + kept}}, gpu)["exit_code"], 0);
}

TEST(Diff, ALibraryIsFollowedThroughVersionNumbers) {
  const std::string both = oracle("libtwo_targets.so");
  const std::string one = oracle("libxnack_off.so");
  const std::pair<const char*, const char*> renamings[] = {{"libb.so", "libb.so"},
                                                           {"p-1.9/libb.so.1.9", "p-1.10.2/libb.so.1.10.2"},
                                                           {"p.libs/libb-0a1b2c3d.so", "p.libs/libb-ffe91207.so"},
                                                           {"lib/libb.so", "lib64/rocm/libb.so"}};
  for (const auto& [old_name, new_name] : renamings) {
    const auto answer = diff({{"never.so", one}, {"kept.so", both}, {old_name, both}},
                             {{"never.so", one}, {"kept.so", both}, {new_name, one}}, {"--gpu", "gfx1030"});
    EXPECT_THAT(changes(answer), ElementsAre("gfx1030 part-lost")) << new_name;
    EXPECT_THAT(findings(answer).at(0).value("path", ""), testing::EndsWith(new_name));
    EXPECT_EQ(answer["exit_code"], 1);
  }
}

TEST(Diff, AnOptionalComponentMayArriveWithoutAGpuButNotLoseOne) {
  const std::string both = oracle("libtwo_targets.so");
  const Files lacking{{"libmain.so", both}, {"libhipsparselt.so", oracle("libxnack_off.so")}};
  const Words scope{"--gpu", "gfx1030", "--rocm", "6.4"};
  const auto answer = diff({{"libmain.so", both}, {"libhipsparselt.so", both}}, lacking, scope);
  EXPECT_THAT(changes(answer), ElementsAre("gfx1030 part-lost"));
  EXPECT_EQ(answer["exit_code"], 1);
  EXPECT_EQ(diff({{"libmain.so", both}}, lacking, scope)["exit_code"], 0);
}

TEST(Diff, AFamilyOrANewFileCanLoseAGpu) {
  const Files radeon{{"never.so", oracle("libgfx1100_only.so")},
                     {"kept.so", oracle("libtwo_targets.so")},
                     {"k/a_gfx1030.co", oracle("gfx1030_v4.co")}};
  Files both = radeon;
  both["k/a_gfx90a.co"] = oracle("gfx90a_v4.co");
  EXPECT_THAT(changes(diff(both, radeon)), ElementsAre("gfx90a part-lost"));
  EXPECT_THAT(changes(diff(radeon, both)), IsEmpty());
  const Files one{{"a.so", oracle("libtwo_targets.so")}};
  EXPECT_THAT(changes(diff(one, {*one.begin(), {"b.co", oracle("gfx1030_v4.co")}})), ElementsAre("gfx90a lost"));
  EXPECT_THAT(changes(diff(one, {{"README", "none"}})), ElementsAre("gfx90a lost", "gfx1030 lost"));
}

TEST(Diff, KernelsGoneAreToldButDoNotFail) {
  const std::string kept = bundle("two_targets", "first");
  const auto answer = diff({{"a", kept}, {"b", bundle("two_targets", "other")}}, {{"a", kept}});
  EXPECT_EQ(answer["exit_code"], 0);
  EXPECT_THAT(kernels_gone(answer), ElementsAre("gfx90a other", "gfx1030 other"));
  EXPECT_EQ(answer["files_gone"].size(), 1U);
}

TEST(Diff, WhatCannotBeReadWholeIsUnknown) {
  const Files whole{{"a", oracle("two_targets.hipfb")}};
  const Files cut{{"a", oracle("two_targets.hipfb").substr(0, 9000)}};
  EXPECT_EQ(diff(whole, cut)["exit_code"], 2);
  EXPECT_EQ(diff(cut, whole)["exit_code"], 2);
  EXPECT_THAT(codes(diff_files("absent.so", "libtwo_targets.so")), ElementsAre("unreadable-input"));
}

}  // namespace
}  // namespace gfxcheck::test
