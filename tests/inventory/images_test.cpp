// Images of containers, as inputs and as the root.
#include "helpers/images.h"

#include "helpers/deployments.h"

namespace gfxcheck::test {
namespace {

class Images : public DeploymentTest {
 protected:
  static json check_root(const std::string& image, const std::string& gpu, Words more = {}) {
    more.insert(more.end(), {"--root", image, "--gpu", gpu, "--rocm", "6.3"});
    return run_json(std::move(more));
  }

  /// An OCI layout as a folder and as a tar file.
  Words both_forms(const Entries& layout) { return {folder(layout), scratch_.write("oci.tar", tar(layout))}; }

  /// An image of each kind that has `app_` and sets one variable.
  Words images_with(const std::string& variable) {
    const Entries apptainer{{".singularity.d/env/90-environment.sh", "#!/bin/sh\nexport " + variable + "\n"}};
    const Entries enroot{{"etc/environment", variable + "\n"}, {"etc/rc", "exec sh\n"}};
    return {scratch_.write("docker.tar", docker_image({app_}, {variable})), folder(oci_layout({app_}, {variable})),
            scratch_.write("a.sif", sif(squashfs(app_ + apptainer))),
            scratch_.write("a.sqsh", squashfs(app_ + enroot))};
  }

  const std::string good_ = library_for({"gfx1030", "gfx90a"});
  const std::string bad_ = library_for({"gfx1030"});
  const Entries app_{{"app/a.so", good_}};
};

TEST_F(Images, ADeletedFileIsGone) {
  const std::vector<Entries> layers{
      {{"app/bad.so", bad_}, {"old/bad.so", bad_}, {"app/x.so", bad_}},
      {},
      {{"app/.wh.bad.so", ""}, {"old/.wh..wh..opq", ""}, {"old/-new.so", good_}, {"app/x.so", good_}}};
  Words images = both_forms(oci_layout(layers));
  images.push_back(scratch_.write("docker.tar", docker_image(layers)));
  for (const std::string& image : images) {
    EXPECT_THAT(check_root(image, "gfx90a"), Passes());
    EXPECT_EQ(run_json({"list", "--root", image})["code_objects"].size(), 4U);
    EXPECT_THAT(codes(check_root(image, "gfx90a", {"/app/bad.so"})), ElementsAre("unreadable-input"));
    EXPECT_THAT(check(image, "gfx90a"), Passes());
  }
}

TEST_F(Images, ALayerMustBeThereAndMatchItsDescriptor) {
  const Entries whole = oci_layout({app_, {{"b.so", bad_}}});
  const auto& [name, content] = whole[1];
  const Entries rest = without(whole, name);
  constexpr size_t kGzipTimeAt = 4;
  const std::vector<Entries> layouts{rest, rest + Entries{{name, ""}},
                                     rest + Entries{{name, compress(tar(app_), Codec::Gzip)}},
                                     rest + Entries{{name, patched(content, kGzipTimeAt, 1)}}};
  for (const Entries& layout : layouts) {
    for (const std::string& image : both_forms(layout)) {
      EXPECT_THAT(codes(check_root(image, "gfx1030")), ElementsAre("corrupt-input"));
      EXPECT_THAT(codes(check(image, "gfx1030")), ElementsAre("corrupt-input"));
    }
  }
}

TEST_F(Images, OfSeveralPlatformsLinuxOnX86ComesFirst) {
  OciLayout layout;
  const auto image = [&](const char* system, const char* architecture, const std::string& library) {
    json descriptor = layout.add_image({{{fmt::format("{}-{}.so", system, architecture), library}}});
    descriptor["platform"] = {{"os", system}, {"architecture", architecture}};
    return descriptor;
  };
  const json windows = image("windows", "amd64", bad_);
  const json attestation = image("unknown", "unknown", bad_);
  const json arm = image("linux", "arm64", bad_);
  const json x86 = image("linux", "amd64", good_);
  json not_saved = x86;
  not_saved["digest"] = "sha256:" + std::string(64, '0');
  EXPECT_THAT(check_root(folder(layout.files({windows, arm, x86, attestation})), "gfx90a"), Passes());
  EXPECT_THAT(only_error(check_root(folder(layout.files({not_saved, windows, arm})), "gfx90a"))["path"],
              EndsWith("linux-arm64.so"));
  const json another = image("linux", "amd64", bad_);
  EXPECT_THAT(only_error(check_root(folder(layout.files({x86, another})), "gfx90a")), Mentions("2 images"));
}

TEST_F(Images, ItsOverrideAppliesToEveryGpu) {
  for (const std::string& image : images_with("HSA_OVERRIDE_GFX_VERSION=10.3.0")) {
    EXPECT_THAT(check_root(image, "gfx1030,gfx1031"), Passes()) << image;
    EXPECT_THAT(codes(check_root(image, "gfx90a")), ElementsAre("bad-override")) << image;
    EXPECT_THAT(codes(check(image, "gfx90a")), ElementsAre("bad-override")) << image;
  }
}

TEST_F(Images, ItsListOfDevicesAppliesToo) {
  for (const std::string& image : images_with("ROCR_VISIBLE_DEVICES=-1")) {
    EXPECT_THAT(codes(check_root(image, "gfx90a")), ElementsAre("no-device-access")) << image;
  }
  for (const std::string& image : images_with("HIP_VISIBLE_DEVICES=0"))
    EXPECT_THAT(check_root(image, "gfx90a"), Passes());
}

TEST_F(Images, AmongOtherInputsItsVariablesAreNotIgnoredInSilence) {
  const auto beside_a_library = [&](const std::string& variable) {
    return check(folder(app_ + Entries{{"image.tar", docker_image({app_}, {variable})}}), "gfx90a");
  };
  EXPECT_THAT(beside_a_library("ROCM_PATH=/opt/rocm"), Passes());
  const json error = only_error(beside_a_library("HSA_OVERRIDE_GFX_VERSION=10.3.0"));
  EXPECT_EQ(error["code"], "not-checked");
  EXPECT_THAT(error["message"], HasSubstr("HSA_OVERRIDE_GFX_VERSION"));
}

TEST_F(Images, NeedsAreFollowedThroughAFileSystemsLinks) {
  const std::string system = squashfs({{"usr/bin/app", host_library({.needed = {"libk.so"}, .is_program = true})},
                                       {"etc/ld.so.conf", "/opt/k/lib\n"},
                                       {"opt/k", "-> /opt/k-1.0"},
                                       {"opt/k-1.0/lib/libk.so", bad_}});
  for (const std::string& content : {system, sif(system), host_library({.is_program = true}) + system}) {
    const std::string image = scratch_.write("image", content);
    EXPECT_THAT(check_root(image, "gfx1030", {"/usr/bin/app"}), Passes());
    EXPECT_EQ(only_error(check_root(image, "gfx90a", {"/usr/bin/app"}))["path"], image + "!opt/k-1.0/lib/libk.so");
  }
}

}  // namespace
}  // namespace gfxcheck::test
