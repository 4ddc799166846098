// Telling the release from a runtime, a package or a DLL.
#include <gmock/gmock.h>

#include "helpers/checking.h"
#include "inventory/loader/installed_runtimes.h"
#include "inventory/tree.h"
#include "rocm/runtime_release.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

RuntimeCopy hip(const std::string& number, std::optional<RocmVersion> stated = std::nullopt) {
  return {.path = "/x/libamdhip64.so.7",
          .version = parse_rocm_version(number),
          .full_version = number,
          .stated_release = stated};
}

/// The release's name, then those that it may be instead.
std::string told(const RuntimeCopy& copy) {
  const RuntimeRelease found = release_of_runtime(copy).value();
  Words names = found.alternatives;
  names.insert(names.begin(), found.release.name);
  return join(names, " ");
}

TEST(RuntimeRelease, HipsNumberLeadsToItsRelease) {
  const Entries cases{{"6.3.42134", "6.3"},     {"7.0.51831", "7.0"},          {"7.1.25424", "7.1"},
                      {"7.1.52802", "7.1"},     {"7.2.53211", "7.2"},          {"7.2.53150", "7.11"},
                      {"7.12.60610", "7.12"},   {"7.15.26333", "10.0"},        {"7.16.26385", "10.1"},
                      {"7.1.26515", "7.1 7.9"}, {"7.2.26015", "7.2 7.10 7.11"}};
  for (const auto& [number, expected] : cases) EXPECT_EQ(told(hip(number)), expected) << number;
  EXPECT_EQ(version_label(hip("7.15.26333")), "10.0 (HIP 7.15.26333)");
  EXPECT_EQ(version_label(hip("6.3.42134")), "6.3.42134");
  EXPECT_FALSE(release_of_runtime(hip("4.5.0")));
}

TEST(RuntimeRelease, ItsSurroundingsSettleOnlyWhatItsNumberAllows) {
  EXPECT_EQ(told(hip("7.2.26015", RocmVersion{7, 10})), "7.10");
  EXPECT_EQ(told(hip("7.1.25424", RocmVersion{7, 9})), "7.9");
  EXPECT_EQ(told(hip("7.15.26333", RocmVersion{7, 2})), "10.0");
  EXPECT_EQ(told(hip("6.2.41134", RocmVersion{6, 4})), "6.2");

  RuntimeCopy at_least = hip("7.1", RocmVersion{7, 13});
  EXPECT_EQ(told(at_least), "7.1 7.9");
  at_least.is_exact = false;
  EXPECT_EQ(told(at_least), "7.13");

  RuntimeCopy debians = hip("7.2.26015");
  debians.debian = true;
  EXPECT_EQ(told(debians), "7.2-debian");
}

TEST(RuntimeRelease, ANewerRuntimeGetsTheNewestRulesAsAssumed) {
  for (const char* number : {"7.90.1", "8.0.1"}) {
    const RuntimeRelease found = release_of_runtime(hip(number)).value();
    EXPECT_EQ(found.release.version, all_releases().back().version);
    EXPECT_EQ(found.release.basis, Basis::Assumed);
    EXPECT_EQ(found.release.hip_soname(), number[0] - '0');
    EXPECT_THAT(doubt_about(found), HasSubstr("no release with this HIP"));
  }
  EXPECT_EQ(told(hip("7.90.1", RocmVersion{10, 40})), "10.40");
  const Release next_series = release_of_runtime(hip("8.0.1", RocmVersion{40, 0})).value().release;
  EXPECT_EQ(next_series.name, "40.0");
  EXPECT_EQ(next_series.hip_soname(), 8);
}

TEST(RuntimeRelease, DoubtIsSaidAloudAndSurvivesASnapshot) {
  const Scratch scratch;
  const auto machine = [&](const std::string& more) {
    return scratch.write("m.json", R"({"schema": 1, "snapshot": 1, "machines": [{"gpus": [{"target": "gfx1030"}],
        "runtimes": [{"path": "/opt/rocm/lib/libamdhip64.so.7", "version": "7.2", "full_version": "7.2.26015")" +
                                       more + "}]}]}");
  };
  const auto result = [](const std::string& snapshot) {
    return run_json({fixture("oracle/gfx1030_v4.co"), "--machine", snapshot}).at("results").at(0);
  };
  EXPECT_THAT(result(machine("")).at("rocm_reason"), Mentions("it may be 7.10 or 7.11"));
  EXPECT_THAT(run({"doctor", "--machine", machine("")}).out, HasSubstr("7.10 or 7.11"));

  const std::string again =
      run({"doctor", "--format", "json", "--machine", machine(R"(, "stated_release": "7.10")")}).out;
  const json settled = result(scratch.write("again.json", again));
  EXPECT_EQ(settled.at("rocm"), "7.10");
  EXPECT_THAT(settled.at("rocm_reason"), Not(Mentions("may be")));
}

TEST(RuntimeRelease, ThePrefixItsVersionFileOrTheWheelNamesIt) {
  const auto beside = [](const std::string& path, Entries files) {
    const Scratch scratch;
    if (files.empty() || !files[0].second.starts_with("-> ")) files.emplace_back(path, "x");
    const auto version = release_beside(*make_disk_tree(unpack(scratch, "root", files)), "/" + path);
    return version ? to_string(*version) : "none";
  };
  EXPECT_EQ(beside("opt/rocm-7.2.0/lib/h.so", {}), "7.2");
  EXPECT_EQ(beside("opt/rocm/lib/h.so", {{"opt/rocm/lib", "-> core-7.11/lib"}, {"opt/rocm/core-7.11/lib/h.so", "x"}}),
            "7.11");
  EXPECT_EQ(beside("opt/rocm-7.2.0/lib/h.so", {{"opt/rocm-7.2.0/.info/version", "7.10.0\n"}}), "7.10");
  EXPECT_EQ(beside("s/_rocm_sdk_core/lib/h.so", {{"s/rocm_sdk_core-7.9.0rc1.dist-info/RECORD", ""}}), "7.9");
  EXPECT_EQ(beside("s/torch/lib/h.so", {{"s/torch-2.10.0+rocm7.1.dist-info/RECORD", ""}}), "7.1");
  EXPECT_EQ(beside("s/torch/lib/h.so", {{"s/torchvision-0.25.0+rocm7.1.dist-info/RECORD", ""}}), "none");
  EXPECT_EQ(beside("s/torch/lib/h.so", {{"s/torch-7.10.0.dist-info/RECORD", ""}}), "none");
  EXPECT_EQ(beside("rocm-7.11/app/lib/h.so", {}), "none") << "a folder further up has no say";
}

TEST(ReleaseChoice, ADebianPackageIsJudgedByDebiansRuntime) {
  const Scratch scratch;
  const auto judged = [&](const std::string& path, HostLibrary library) {
    const std::string package =
        scratch.write("a_1_amd64.deb", deb({{path, library_for({"gfx1030"}, std::move(library))}}));
    return check(package, "gfx1031").at("results").at(0);
  };
  const json debians = judged("usr/lib/x86_64-linux-gnu/liba.so.0", {.needed = {"libamdhip64.so.5"}});
  EXPECT_EQ(debians.at("rocm"), "5.7-debian");
  EXPECT_EQ(debians.at("verdict"), "pass") << "by Debian's fallback";
  EXPECT_EQ(judged("usr/lib/liba.so.0", {.needed = {"libamdhip64.so.7"}}).at("rocm"), "7.2-debian");
  EXPECT_EQ(judged("opt/rocm-5.7.0/lib/liba.so.0", {.needed = {"libamdhip64.so.5"}}).at("rocm"), "5.7");
  EXPECT_EQ(judged("usr/lib/liba.so.0", {.needed = {"libamdhip64.so.5"}, .runpath = "/opt/rocm/lib"}).at("rocm"),
            "5.7");
}

TEST(ReleaseChoice, ASonameNewerThanTheTableIsNoFailure) {
  const Scratch scratch;
  const Release& newest = all_releases().back();
  const std::string needed = "libamdhip64.so." + std::to_string(newest.hip_soname() + 1);
  const std::string library = scratch.write("liba.so", library_for({"gfx1100"}, {.needed = {needed}}));
  const json result = check(library, "gfx1100").at("results").at(0);
  EXPECT_EQ(result.at("verdict"), "pass");
  EXPECT_EQ(result.at("rocm"), newest.name + "+");
  EXPECT_EQ(result.at("rocm_basis"), "assumed");
  EXPECT_THAT(run({"supports", library, "--gpu", "gfx1100"}).out, HasSubstr(newest.name + "+"));

  const auto exit_code = [&](const std::string& release) {
    return run({library, "--gpu", "gfx1100", "--rocm", release}).exit_code;
  };
  EXPECT_EQ(exit_code(to_string(RocmVersion{newest.version.major + 1, 0})), 0);
  EXPECT_EQ(exit_code(newest.name), 1);
}

TEST(ReleaseChoice, AMissingSonameNamesTheReleasesThatHaveIt) {
  const Scratch scratch;
  const std::string library = scratch.write("liba.so", library_for({"gfx1100"}, {.needed = {"libamdhip64.so.7"}}));
  EXPECT_THAT(run({library, "--gpu", "gfx1100", "--rocm", "6.4"}).out, HasSubstr("use ROCm 7.0 to 10."));
}

TEST(ReleaseChoice, ADllIsJudgedByTheHipThatItImports) {
  const json result = check(fixture("norm.dll"), "gfx1100").at("results").at(0);
  EXPECT_EQ(result.at("rocm"), "6.4");
  EXPECT_EQ(result.at("rocm_basis"), "assumed");
  EXPECT_EQ(release_of_imports({"KERNEL32.dll", "amdhip64.dll"})->name, "5.7");
  EXPECT_EQ(release_of_imports({"AMDHIP64_6.DLL"})->name, "6.4");
  EXPECT_EQ(release_of_imports({"amdhip64_7.dll"})->hip_soname(), 7);
  EXPECT_EQ(release_of_imports({"amdhip64_99.dll"}), &all_releases().back());
  EXPECT_EQ(release_of_imports({"amdhip64_helper.lib", "hipblas.dll"}), nullptr);
}

}  // namespace
}  // namespace gfxcheck::test
