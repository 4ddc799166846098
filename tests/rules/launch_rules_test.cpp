// Code that loads, and whose kernels still can't be started.
#include "helpers/checking.h"

namespace gfxcheck::test {
namespace {

class Launching : public testing::Test {
 protected:
  static std::string library() { return read_fixture("launch/libfor_one_gpu.so"); }

  /// Of that library, by itself.
  static std::string its_bundle() {
    const std::string whole = library();
    const json last = run_json({"list", fixture("launch/libfor_one_gpu.so")})["code_objects"].back();
    const size_t start = whole.find("__CLANG_OFFLOAD_BUNDLE__");
    return whole.substr(start, last["offset"].get<size_t>() + last["size"].get<size_t>() - start);
  }

  Scratch scratch_;
};

TEST_F(Launching, WhatTheHostRegistersMustBeInTheSelectedObject) {
  for (const char* name : {"launch/libfor_one_gpu.so", "launch/libfor_one_gpu_unoptimised.so"}) {
    EXPECT_THAT(check(fixture(name), "gfx90a", "6.4"), Passes());
    const auto errors = findings(check(fixture(name), "gfx1030", "6.4"));
    ASSERT_EQ(errors.size(), 2U) << name;
    EXPECT_THAT(errors[0]["kernels"], ElementsAre("scale(float*)"));
    EXPECT_EQ(errors[0]["symptom"]["stage"], "launch");
    EXPECT_EQ(errors[0]["symptom"]["crash"], true);
    EXPECT_THAT(errors[1], Mentions("registers variables that its code for gfx1030 lacks: factor"));
  }
}

TEST_F(Launching, WhatTheHostRegistersMustBeInItsKpackEntryToo) {
  std::string reference;
  json::to_msgpack({{"kernel_name", "libk.so"}, {"kpack_search_paths", {"k.kpack"}}}, reference);
  std::string host = library();
  const std::string path = scratch_.write("split/libk.so", host.replace(host.find("FPIH"), 4, "HIPK"));
  const std::string section = scratch_.write("reference", reference);
  ASSERT_EQ(shell(fmt::format("objcopy --add-section .rocm_kpack_ref={} {}", section, path)).exit_code, 0);

  const json listing = run_json({"list", fixture("launch/libfor_one_gpu.so")});
  Entries objects;
  for (const json& object : listing["code_objects"]) {
    objects.emplace_back(object["target"], library().substr(object["offset"], object["size"]));
  }
  scratch_.write("split/k.kpack", kpack_archive({{"libk.so#0", objects}}, false));
  EXPECT_THAT(check(path, "gfx90a", "7.13"), Passes());
  const auto errors = findings(check(path, "gfx1030", "7.13"));
  ASSERT_EQ(errors.size(), 2U);
  EXPECT_THAT(errors[0]["kernels"], ElementsAre("scale(float*)"));
}

TEST_F(Launching, WithoutTheHostsWordAnotherTargetsKernelIsAWarning) {
  constexpr uint16_t kArm = 183;
  for (const std::string& content : {its_bundle(), patched(library(), 18, kArm)}) {
    const std::string path = scratch_.write("input", content);
    const json report = check(path, "gfx1030", "6.4");
    EXPECT_THAT(report, Passes());
    const auto warnings = findings(report, "warning");
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_THAT(warnings[0]["kernels"], ElementsAre("scale(float*)"));
    EXPECT_THAT(findings(check(path, "gfx90a", "6.4"), "warning"), IsEmpty());
  }
}

TEST_F(Launching, AnObjectThatIsNotSharedExportsNoKernel) {
  for (const char* name : {"launch/not_shared.co", "launch/pie.co"}) {
    const json error = only_error(check(fixture(name), "gfx1030", "6.3"));
    EXPECT_EQ(error["code"], "invalid-code-object");
    EXPECT_EQ(error["symptom"]["hip_error"], 500);
    EXPECT_THAT(fix(error, "link"), Mentions("-shared"));
  }
}

TEST_F(Launching, AKernelMustFitTheGpusLds) {
  const std::string object =
      read_fixture("launch/large_lds.co").replace(48, 4, object_for("gfx942"), 48, 4);  // e_flags
  EXPECT_THAT(check(fixture("launch/large_lds.co"), "gfx950", "7.0"), Passes());
  const json error = only_error(check(scratch_.write("input", object), "gfx942", "6.3"));
  EXPECT_THAT(error, Mentions("131,072 bytes of LDS"));
  EXPECT_THAT(error["kernels"], ElementsAre("tile"));
  EXPECT_EQ(error["symptom"]["stage"], "launch");
}

TEST_F(Launching, AnUndefinedSymbolNamesOnlyTheKernelsThatUseIt) {
  const json error = only_error(check(fixture("launch/one_of_two_needs_a_symbol.co"), "gfx1030", "6.3"));
  EXPECT_EQ(error["code"], "undefined-symbol");
  EXPECT_THAT(error["kernels"], ElementsAre("needy"));
}

TEST_F(Launching, ABundleWithoutKernelsDoesNotFailAtALaunch) {
  const json error = only_error(check(fixture("conformance/libvariables_only.so"), "gfx1201", "6.4"));
  EXPECT_NE(error["symptom"]["stage"], "launch");
}

TEST_F(Launching, AForgottenProcessorIsCalledThat) {
  const json error = only_error(check(fixture("launch/no_mcpu.co"), "gfx1030", "6.3"));
  EXPECT_THAT(error["message"].get<std::string>(), HasSubstr("without -mcpu"));
  EXPECT_THAT(fix(error, "rebuild"), Mentions("gfx1030"));
}

}  // namespace
}  // namespace gfxcheck::test
