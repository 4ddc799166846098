#include "helpers/deployments.h"

namespace gfxcheck::test {
namespace {

class Plugins : public DeploymentTest {
 protected:
  json check_in(const Entries& files, const std::string& path, const std::string& gpu) {
    return run_json({path, "--root", folder(files), "--deps", "--gpu", gpu});
  }

  const std::string back_end_ = library_for({"gfx1100"}, {.needed = {"libggml-base.so.0"}});
  const std::string base_ = host_library({.soname = "libggml-base.so.0"});
  const Entries llama_{
      {"usr/bin/llama-cli", host_library({.needed = {"libggml.so.0"}, .is_program = true})},
      {"usr/lib/libggml.so.0", host_library({.soname = "libggml.so.0", .needed = {"libggml-base.so.0"}})},
      {"usr/lib/libggml-base.so.0", base_}};
};

TEST_F(Plugins, AProgramIsJudgedByTheBackEndThatItOpens) {
  for (const std::string place : {"usr/lib/ggml/backends0", "usr/lib", "usr/bin"}) {
    const Entries root = llama_ + Entries{{place + "/libggml-hip.so", back_end_}};
    EXPECT_THAT(check_in(root, "/usr/bin/llama-cli", "gfx1100"), Passes()) << place;
    const json error = only_error(check_in(root, "/usr/bin/llama-cli", "gfx1201"));
    EXPECT_THAT(error["path"], EndsWith(place + "/libggml-hip.so"));
    EXPECT_THAT(fix(error, "workaround"), Mentions("Vulkan"));
  }
}

TEST_F(Plugins, WithoutItsBackEndAProgramIsUnknownUnlessTheOthersAreThere) {
  const json unknown = check_in(llama_, "/usr/bin/llama-cli", "gfx1100");
  EXPECT_EQ(unknown["verdict"], "unknown");
  EXPECT_THAT(only_error(unknown), Mentions("gfxcheck run"));
  EXPECT_EQ(check(folder(llama_) + "/usr/bin/llama-cli", "gfx1100")["verdict"], "unknown");
  const Entries cpu{{"usr/lib/ggml/backends0/libggml-cpu-x64.so", host_library({})}};
  EXPECT_EQ(only_error(check_in(llama_ + cpu, "/usr/bin/llama-cli", "gfx1100"))["code"], "no-gpu-code");
}

TEST_F(Plugins, AProgramThatNamesHipIsNoCpuBuild) {
  const auto with = [&](const std::string& text) {
    return only_error(check(scratch_.write("app", host_library({.sections = {{".rodata", text}}})), "gfx1100"));
  };
  EXPECT_EQ(with("libamdhip64.so")["code"], "not-checked");
  EXPECT_THAT(with("libm.so"), Mentions("a CPU build"));
}

TEST_F(Plugins, OllamasBackEndsFindItsLibrariesAndDoNotClash) {
  Entries root{{"usr/bin/ollama", host_library({.is_program = true})}, {"usr/lib/ollama/libggml-base.so.0", base_}};
  for (const std::string major : {"6", "7"}) {
    const std::string hip = "libamdhip64.so." + major;
    const std::string place = "usr/lib/ollama/rocm_v" + major + "/";
    root.emplace_back(place + hip, host_library({.soname = hip}));
    root.emplace_back(place + "libggml-hip.so",
                      library_for({"gfx1100"}, {.needed = {"libggml-base.so.0", hip}, .runpath = "$ORIGIN"}));
  }
  for (const char* path : {"/", "/usr/bin/ollama", "/usr/lib/ollama/rocm_v7"}) {
    EXPECT_THAT(check_in(root, path, "gfx1100"), Passes()) << path;
    EXPECT_EQ(only_error(check_in(root, path, "gfx1030"))["code"], "target-missing") << path;
  }
  EXPECT_THAT(only_error(check_in(without(root, "base.so.0"), "/", "gfx1100")), Mentions("needs libggml-base.so.0"));
}

TEST_F(Plugins, AnUnknownPluginFindsWhatAProgramOfItsPrefixHasLoaded) {
  const Entries app{
      {"opt/app/bin/app", host_library({.needed = {"libcore.so"}, .runpath = "$ORIGIN/../lib", .is_program = true})},
      {"opt/app/lib/libcore.so", host_library({.soname = "libcore.so"})}};
  const std::string plugin = library_for({"gfx1100"}, {.needed = {"libcore.so"}});
  EXPECT_THAT(check_in(app + Entries{{"opt/app/plugins/gpu.so", plugin}}, "/", "gfx1100"), Passes());
  EXPECT_EQ(only_error(check_in(app + Entries{{"opt/other/gpu.so", plugin}}, "/", "gfx1100"))["code"],
            "host-library-missing");
}

TEST_F(Plugins, BlenderIsJudgedByItsKernelsAndCanDoWithoutItsDenoiser) {
  const std::string kernels = "4.5/scripts/addons_core/cycles/lib/kernel_";
  const std::string tree =
      folder({{"blender", host_library({.is_program = true})},
              {kernels + "gfx1100.fatbin.zst", compress(bundle_for({"gfx1100"}), Codec::Zstd)},
              {kernels + "gfx1150.fatbin.zst", compress(bundle_for({"gfx1150"}), Codec::Zstd)},
              {"lib/libOpenImageDenoise_device_hip.so.2", library_for({"gfx1100"}, {.needed = {"libamdhip64.so.6"}})}});
  EXPECT_THAT(check(tree + "/blender", "gfx1150"), Passes());
  EXPECT_EQ(only_error(check(tree + "/blender", "gfx1030"))["code"], "target-missing");
  EXPECT_THAT(check(tree, "gfx1100", "6.4"), PassesWithoutWarnings());
  EXPECT_THAT(only_warning(check(tree, "gfx1150", "6.4")), Mentions("denoised on the CPU"));
  EXPECT_THAT(only_warning(check(tree, "gfx1100", "7.2")), Mentions("libamdhip64.so.6"));
  EXPECT_EQ(check(tree + "/lib", "gfx1100", "7.2")["verdict"], "fail");
}

}  // namespace
}  // namespace gfxcheck::test
