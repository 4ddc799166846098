// OpenMP and SYCL. The OpenMP verdicts are those of libomptarget 19 and libgomp 16 on the virtual GPU.
#include "helpers/deployments.h"

namespace gfxcheck::test {
namespace {

class Offload : public DeploymentTest {
 protected:
  std::string clang_program(const std::string& object, const std::string& runtime = "libomptarget.so") {
    return scratch_.write("clang", host_library({.needed = {runtime}, .sections = {{".rodata", object}}}));
  }

  std::string gcc_program(const std::string& object) {
    return scratch_.write("gcc", host_library({.needed = {"libgomp.so.1"},
                                               .sections = {{".data", object}, {".gnu.offload_funcs", "12345678"}}}));
  }

  /// The findings on the second GPU of a machine, a gfx1036 after a gfx1100.
  static std::vector<json> on_second_gpu(const std::string& program) {
    const json report = run_json({program, "--machine", fixture("machines/rocminfo_desktop.txt"), "--rocm", "6.3"});
    return report.at("results").at(1).at("findings");
  }
};

TEST_F(Offload, OpenMpHasNeitherHipsErrorsNorDebiansFallback) {
  const std::string object = object_for("gfx1030");
  for (const std::string& program : {clang_program(object), gcc_program(object)}) {
    EXPECT_THAT(check(program, "gfx1030", "5.7-debian,6.4"), PassesWithoutWarnings());
    const json error = only_error(check(program, "gfx1031", "5.7-debian"));
    EXPECT_EQ(error["code"], "target-missing");
    EXPECT_THAT(error, Not(Mentions("hip")));
    EXPECT_EQ(fix(error, "override")["value"], "10.3.0");
  }
}

TEST_F(Offload, EachCompilerGetsItsOwnSymptomAndFlag) {
  const json clang = only_error(check(clang_program(object_for("gfx90a")), "gfx942"));
  EXPECT_THAT(clang["symptom"], Mentions("runs on the CPU"));
  EXPECT_THAT(fix(clang, "rebuild"), Mentions("-fopenmp --offload-arch=gfx942"));
  const json gcc = only_error(check(gcc_program(object_for("gfx90a")), "gfx942"));
  EXPECT_THAT(gcc["symptom"], Mentions("libgomp: GCN fatal error"));
  EXPECT_THAT(fix(gcc, "rebuild"), Mentions("-march=gfx942"));
  EXPECT_THAT(only_error(check(gcc_program(broken_object_for("gfx90a")), "gfx90a"))["symptom"], Mentions("libgomp"));
}

TEST_F(Offload, GenericTargets) {
  const std::string generic = read_fixture("oracle/gfx10-3-generic_v6.co");
  EXPECT_THAT(check(gcc_program(generic), "gfx1031", "6.4-debian"), PassesWithoutWarnings());
  EXPECT_EQ(check(gcc_program(generic), "gfx1031", "5.7-debian")["verdict"], "fail");
  EXPECT_THAT(only_warning(check(clang_program(generic), "gfx1031", "6.4")), Mentions("not confirmed"));

  const auto llvm19 = [&](const char* gpu, const char* rocm) {
    return check(clang_program(object_for(gpu), "libomptarget.so.19.1"), gpu, rocm);
  };
  EXPECT_THAT(only_error(llvm19("gfx1030", "6.4-debian")), Mentions("LLVM 19"));
  EXPECT_THAT(only_warning(llvm19("gfx1030", "6.4")), Mentions("LLVM 19"));
  EXPECT_THAT(llvm19("gfx1030", "5.7-debian"), PassesWithoutWarnings());
  EXPECT_THAT(llvm19("gfx90a", "6.4-debian"), PassesWithoutWarnings());
}

TEST_F(Offload, OnlyLibgompStartsOnAGpuWithoutCode) {
  const std::string object = object_for("gfx1036");
  EXPECT_THAT(on_second_gpu(clang_program(object)), IsEmpty());
  const std::vector<json> errors = on_second_gpu(gcc_program(object));
  ASSERT_THAT(errors, ElementsAre(Mentions("OMP_DEFAULT_DEVICE=1")));
  EXPECT_THAT(errors[0]["fixes"], Not(Mentions("HIP_VISIBLE_DEVICES")));
}

TEST_F(Offload, SyclsBundlesAreAlternatives) {
  const std::string bundles = padded(bundle_for({"gfx906"}), 16) + bundle_for({"gfx90a"});
  const std::string program = scratch_.write(
      "sycl.so", host_library({.sections = {{"__CLANG_OFFLOAD_BUNDLE__sycl-amdgcn-amd-amdhsa", bundles}}}));
  EXPECT_THAT(check(program, "gfx906,gfx90a", "6.3"), Passes());
  const json error = only_error(check(program, "gfx1100", "6.3"));
  EXPECT_THAT(error["symptom"], Mentions("sycl::exception"));
  EXPECT_THAT(fix(error, "rebuild"), Mentions("-fsycl-targets=amd_gpu_gfx1100"));
}

}  // namespace
}  // namespace gfxcheck::test
