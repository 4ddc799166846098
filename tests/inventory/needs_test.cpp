#include "helpers/deployments.h"
#include "helpers/real_hip.h"
#include "inventory/loader/search_path.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

class Needs : public DeploymentTest {
 protected:
  /// With --deps, in a root of these files, so that nothing of this machine counts.
  json check_in(const Entries& files, const std::string& path, const Environment& environment = {}) {
    return run_json({path, "--root", folder(files), "--deps", "--gpu", "gfx90a"}, environment);
  }

  const std::string good_ = library_for({"gfx90a"});
  const std::string bad_ = library_for({"gfx906"});
  const std::string hip5_ = host_library({.soname = "libamdhip64.so.5"});
  const std::string hip6_ = host_library({.soname = "libamdhip64.so.6"});
};

TEST_F(Needs, TheSearchOrderIsTheLoaders) {
  const auto loaded_from = [&](const HostLibrary& program, const Environment& environment) {
    const Entries files{{"app/run", host_library(program)},
                        {"app/r/libk.so", bad_},
                        {"env/libk.so", bad_},
                        {"usr/lib/libk.so", bad_},
                        {"arm/libk.so", host_library({.machine = 183})}};
    return only_error(check_in(files, "/app/run", environment))["path"].get<std::string>();
  };
  const Environment environment{{"LD_LIBRARY_PATH", "/arm:/env"}};
  EXPECT_THAT(loaded_from({.needed = {"libk.so"}, .rpath = "$ORIGIN/r"}, environment), EndsWith("/app/r/libk.so"));
  EXPECT_THAT(loaded_from({.needed = {"libk.so"}, .runpath = "${ORIGIN}/r"}, environment), EndsWith("/env/libk.so"));
  EXPECT_THAT(loaded_from({.needed = {"libk.so"}, .runpath = "/app/r"}, {}), EndsWith("/app/r/libk.so"));
  EXPECT_THAT(loaded_from({.needed = {"libk.so"}}, {}), EndsWith("/usr/lib/libk.so"));
}

TEST_F(Needs, RpathIsInheritedAndRunpathIsNot) {
  const Entries libraries{{"r/libmiddle.so", host_library({.needed = {"libk.so"}})}, {"r/libk.so", bad_}};
  Entries files = libraries;
  files.emplace_back("run", host_library({.needed = {"libmiddle.so"}, .rpath = "/r"}));
  EXPECT_THAT(only_error(check_in(files, "/run"))["details"].dump(),
              testing::ContainsRegex("run -> .*libmiddle.so -> .*libk.so"));
  files.back().second = library_for({"gfx90a"}, {.needed = {"libmiddle.so"}, .runpath = "/r"});
  EXPECT_EQ(only_error(check_in(files, "/run"))["code"], "host-library-missing");
}

TEST_F(Needs, LinksAndConfigurationResolveInsideTheRoot) {
  EXPECT_THAT(check_in({{"run", host_library({.needed = {"libk.so"}})},
                        {"etc/ld.so.conf", "include ld.so.conf.d/*.conf\n"},
                        {"etc/ld.so.conf.d/rocm.conf", "/opt/rocm/lib # ROCm\n"},
                        {"opt/rocm", "-> /opt/rocm-6"},
                        {"opt/rocm-6/lib/libk.so", good_}},
                       "/run"),
              Passes());
}

TEST_F(Needs, ThisMachinesLoaderCacheIsUnderstood) {
  const auto cache = parse_loader_cache(read_file("/etc/ld.so.cache"));
  ASSERT_TRUE(cache.contains("libc.so.6"));
  EXPECT_THAT(cache.find("libc.so.6")->second, EndsWith("/libc.so.6"));
}

TEST_F(Needs, AnImagesOwnVariablesApply) {
  const std::string image = scratch_.write(
      "a.tar",
      docker_image({{{"run", host_library({.needed = {"libk.so"}})}, {"x/libk.so", good_}}}, {"LD_LIBRARY_PATH=/x"}));
  EXPECT_THAT(check("/run", "gfx90a", "", {"--root", image, "--deps"}), Passes());
}

TEST_F(Needs, TwoRuntimesInOneChainClash) {
  const json report = check_in({{"a.so", library_for({"gfx90a"}, {.needed = {"libamdhip64.so.6", "libb.so"}})},
                                {"lib/libb.so", host_library({.needed = {"libamdhip64.so.5"}})},
                                {"lib/libamdhip64.so.5", hip5_},
                                {"lib/libamdhip64.so.6", hip6_}},
                               "/a.so");
  EXPECT_EQ(only_error(report)["code"], "mixed-runtime");
}

TEST_F(Needs, TheReleaseIsThatOfTheRuntimeThatWouldBeLoaded) {
  const json report = check_in({{"a.so", library_for({"gfx90a"}, {.needed = {"libamdhip64.so.6"}, .runpath = "/own"})},
                                {"own/libamdhip64.so.6", "-> libamdhip64.so.6.1.40091"},
                                {"own/libamdhip64.so.6.1.40091", hip6_},
                                {"opt/rocm/lib/libamdhip64.so.6.3.42134", hip6_}},
                               "/a.so");
  EXPECT_EQ(report["results"][0]["rocm"], "6.1");
}

TEST_F(Needs, ARealRuntimeIsKnownWhateverItIsNamed) {
  scratch_.write("p/renamed.bin", read_file(real_hip()));
  scratch_.write("p/a.so", good_);
  EXPECT_THAT(real_hip_release(), EndsWith("-debian"));
  EXPECT_EQ(check(scratch_.path("p"), "gfx90a")["results"][0]["rocm"], real_hip_release());
}

TEST_F(Needs, AnExtensionFindsWhatTorchHasLoaded) {
  const std::string site = "venv/lib/site-packages/";
  const Entries files{{site + "torch/lib/libtorch_hip.so",
                       library_for({"gfx90a"}, {.needed = {"libamdhip64.so"}, .runpath = "$ORIGIN"})},
                      {site + "torch/lib/libamdhip64.so", hip6_},
                      {site + "ext/ext.so", library_for({"gfx90a"}, {.needed = {"libamdhip64.so.6", "libtorch_hip.so"},
                                                                     .runpath = "/opt/rocm/lib"})},
                      {site + "triton/backends/amd/lib/libamdhip64.so", hip5_},
                      {site + "plot/qt.so", host_library({.needed = {"libQt5.so"}})},
                      {"opt/rocm/lib/libamdhip64.so.6", hip6_}};
  for (const std::string& path : {site + "ext/ext.so", std::string("venv")}) {
    const json report = check_in(files, path);
    EXPECT_THAT(report, Passes());
    EXPECT_THAT(report["results"][0]["rocm_reason"], EndsWith("torch/lib/libamdhip64.so"));
  }
}

TEST_F(Needs, AnExtensionWithoutTorchGetsTheSystemsLibrariesFirst) {
  const std::string site = "venv/lib/site-packages/";
  const Entries files{{site + "torch/lib/libamdhip64.so", hip6_},
                      {site + "other/ext.so", library_for({"gfx90a"}, {.needed = {"libamdhip64.so.6"}})}};
  const auto runtime = [&](const Entries& root) { return check_in(root, site + "other")["results"][0]["rocm_reason"]; };
  EXPECT_THAT(runtime(files), EndsWith("torch/lib/libamdhip64.so"));
  EXPECT_THAT(runtime(files + Entries{{"usr/lib/libamdhip64.so.6", hip6_}}), EndsWith("usr/lib/libamdhip64.so.6"));
}

TEST_F(Needs, TorchFindsWhatAmdsWheelsPreload) {
  const std::string site = "venv/lib/site-packages/";
  EXPECT_THAT(
      check_in({{site + "torch/lib/libtorch_hip.so", library_for({"gfx90a"}, {.needed = {"libblas.so", "libnuma.so"}})},
                {site + "_rocm_sdk_core/lib/host-math/lib/libblas.so", host_library({})},
                {site + "_rocm_sdk_core/lib/rocm_sysdeps/lib/libnuma.so", host_library({})}},
               site + "torch"),
      Passes());
}

TEST_F(Needs, OnlyTritonsOwnCopyOfHipIsPrivate) {
  const auto release = [&](const std::string& tree, const std::string& hip_folder) {
    const Entries files{{tree + "/a.so", good_}, {tree + hip_folder + "/libamdhip64.so.6.1.40091", hip6_}};
    return check(folder(files), "gfx90a")["results"][0]["rocm"];
  };
  for (const char* tree : {"demo", "triton-demo", "my-triton", "triton"})
    EXPECT_EQ(release(tree, "/lib"), "6.1") << tree;
  for (const char* tree : {"demo", "triton-demo"}) EXPECT_NE(release(tree, "/triton/backends/amd/lib"), "6.1") << tree;
}

TEST_F(Needs, ARocmFunctionThatNothingDefinesIsReported) {
  const auto with = [&](const Words& needed, const Words& imported) {
    return check_in({{"a.so", library_for({"gfx90a"}, {.needed = needed, .imported = imported})},
                     {"lib/libamdhip64.so.6", host_library({.soname = "libamdhip64.so.6", .exported = {"hipMalloc"}})},
                     {"lib/libstubs.so", host_library({.exported = {"hipNewCall"}})}},
                    "/a.so");
  };
  EXPECT_THAT(with({"libamdhip64.so.6"}, {"hipMalloc", "hippo", "PyLong_Type"}), PassesWithoutWarnings());
  EXPECT_THAT(with({"libamdhip64.so.6", "libstubs.so"}, {"hipNewCall"}), PassesWithoutWarnings());
  EXPECT_THAT(only_error(with({"libamdhip64.so.6"}, {"hipNewCall"})), Mentions("undefined symbol: hipNewCall"));
  EXPECT_THAT(only_warning(with({"libamdhip64.so.6"}, {"rsmi_init"})), Mentions("librocm_smi64.so"));
  // The library that is missing may be the one that has it.
  EXPECT_THAT(only_error(with({"libamdhip64.so.6", "libgone.so"}, {"hipNewCall"})), Mentions("libgone.so"));
}

TEST_F(Needs, ASymbolVersionThatTheLibraryLacksIsAnError) {
  const auto with = [&](const Words& defined) {
    const HostLibrary user{.needed = {"libamdhip64.so.6"}, .needed_versions = {{"libamdhip64.so.6", "hip_6.4"}}};
    return check_in(
        {{"a.so", library_for({"gfx90a"}, user)},
         {"lib/libamdhip64.so.6", host_library({.soname = "libamdhip64.so.6", .defined_versions = defined})}},
        "/a.so");
  };
  EXPECT_THAT(with({"hip_6.0", "hip_6.4"}), PassesWithoutWarnings());
  EXPECT_THAT(with({}), Passes());
  EXPECT_THAT(only_error(with({"hip_6.0"})), Mentions("version `hip_6.4' not found"));
}

TEST_F(Needs, ALibraryThatAsksForAnExecutableStackGetsAWarning) {
  const Entries unconcerned{{"a.so", good_},
                            {"program", library_for({"gfx90a"}, {.executable_stack = true, .is_program = true})}};
  EXPECT_THAT(check(folder(unconcerned), "gfx90a"), PassesWithoutWarnings());
  const Entries hip{{"libamdhip64.so.6", host_library({.soname = "libamdhip64.so.6", .executable_stack = true})}};
  EXPECT_THAT(only_warning(check(folder(unconcerned + hip), "gfx90a")),
              Mentions("patchelf --clear-execstack libamdhip64.so.6"));
}

TEST_F(Needs, InputsMeetEachOthersNeedsWithoutDeps) {
  const std::string front = scratch_.write(
      "front-1.whl", wheel({{"f/f.so", host_library({.needed = {"libk.so", "librocblas.so.4"}})}}, "front"));
  const json report = check(front, "gfx90a", "", {scratch_.write("back-1.whl", wheel({{"b/libk.so", good_}}, "back"))});
  EXPECT_THAT(report, Passes());
  EXPECT_EQ(report["unchecked_libraries"], json({"librocblas.so.4"}));
  EXPECT_EQ(check(fixture("norm.dll"), "gfx1030")["unchecked_libraries"], json({"amdhip64_6.dll"}));
  scratch_.write("win/AMDHIP64_6.DLL", replace_all(read_fixture("norm.dll"), "amdhip64_6.dll", "kernel32_6.dll"));
  scratch_.write("win/norm.dll", read_fixture("norm.dll"));
  EXPECT_THAT(findings(check(scratch_.path("win"), "gfx900"))[0], Mentions("needed by"));
}

TEST_F(Needs, ADanglingLinkToARocmLibraryIsAnError) {
  const Entries files{{"a.so", good_}, {"librocsparse.so.1", "-> librocsparse.so.1.0"}, {"librocksdb.so", "-> gone"}};
  for (const std::string& path : {unpack(scratch_, "p", files), scratch_.write("a.tar", tar(files))}) {
    EXPECT_EQ(only_error(check(path, "gfx90a"))["code"], "host-library-missing");
    EXPECT_THAT(only_error(check(path, "gfx90a"))["path"], EndsWith("librocsparse.so.1"));
  }
}

}  // namespace
}  // namespace gfxcheck::test
