#include "probe/session.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cerrno>
#include <csignal>
#include <filesystem>

#include "helpers/files.h"
#include "helpers/real_hip.h"
#include "helpers/run.h"
#include "machine/visibility.h"
#include "probe/helpers.h"
#include "probe/runtime_log.h"
#include "probe/virtual_machine.h"

namespace gfxcheck {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = HipAnswer::Kind;

Machine machine_of(const std::vector<std::string>& targets, Environment environment = {}) {
  Machine machine{.environment = std::move(environment)};
  for (const std::string& target : targets) machine.gpus.push_back({with_usual_features(*parse_target_id(target))});
  return machine;
}

class Session : public testing::Test {
 protected:
  ProbeSession fake(Environment environment = {}, std::chrono::milliseconds limit = 60s) {
    return {{GFXCHECK_FAKE_HIP, std::nullopt, std::move(environment), limit}, scratch_};
  }
  ProbeSession real(Machine machine, Environment environment = {}) {
    return {{test::real_hip(), std::move(machine), std::move(environment)}, scratch_};
  }
  static HipAnswer load(ProbeSession& session, std::string_view image, const std::vector<std::string>& kernels = {},
                        int device = 0) {
    const Descriptor file = memory_file(image);
    return session.load(device, {file.get(), 0, image.size()}, {kernels});
  }

  ScratchFolder scratch_{{}};
};

TEST_F(Session, OneChildServesManyImagesAndGoesWithTheSession) {
  int child = 0;
  {
    ProbeSession session = fake();
    child = load(session, "do:tell-pid").number;
    EXPECT_EQ(load(session, "do:refuse").name, "hipErrorNoBinaryForGpu");
    EXPECT_EQ(load(session, "do:tell-pid").number, child);
    EXPECT_EQ(kill(child, 0), 0);
  }
  EXPECT_EQ(kill(child, 0), -1);
}

TEST_F(Session, EachWayOfDyingIsAnAnswerAndTheNextImageStillLoads) {
  ProbeSession session = fake();
  for (const auto& [image, signal] : {std::pair{"do:crash", SIGSEGV}, {"do:abort", SIGABRT}, {"do:exit", 0}}) {
    const HipAnswer answer = load(session, image);
    EXPECT_EQ(answer.kind, Kind::Crash) << image;
    EXPECT_EQ(answer.number, signal);
    EXPECT_EQ(answer.call, "hipModuleLoadData");
    EXPECT_TRUE(load(session, "sound").succeeded());
  }
  EXPECT_THAT(load(session, "do:abort").log, ElementsAre("giving up"));
  EXPECT_EQ(load(session, "sound", {"do:crash"}).call, "hipModuleGetFunction");
}

TEST_F(Session, AHangEndsAtTheLimitEvenIfItKeepsPrinting) {
  for (const char* image : {"do:hang", "do:babble"}) {
    ProbeSession session = fake({}, 700ms);
    EXPECT_EQ(load(session, image).kind, Kind::Timeout);
    EXPECT_TRUE(load(session, "sound").succeeded());
  }
}

TEST_F(Session, AnImageIsNotBlamedForWhatOthersDid) {
  ProbeSession session = fake();
  EXPECT_TRUE(load(session, "do:poison").succeeded());
  EXPECT_TRUE(load(session, "sound").succeeded());
  EXPECT_TRUE(load(session, "do:log-badly").succeeded());
  EXPECT_EQ(load(session, "do:get-killed").kind, Kind::Trouble);
}

TEST_F(Session, SaysWhyHipDidNotStart) {
  EXPECT_EQ(fake({{"FAKE_NO_GPU", "1"}}).start().number, 100);
  EXPECT_EQ(fake({{"FAKE_START", "do:crash"}}).start().kind, Kind::Crash);
  EXPECT_EQ(fake({{"FAKE_START", "do:hang"}}, 100ms).start().kind, Kind::Timeout);
  EXPECT_THAT(ProbeSession({"/no/such/libamdhip64.so"}, scratch_).start().text, HasSubstr("No such file"));
  EXPECT_THAT(ProbeSession({"libm.so.6"}, scratch_).start().text, HasSubstr("not a HIP runtime"));
}

TEST_F(Session, FilesThatACrashStrandsAreRemoved) {
  const test::Scratch temporary;
  {
    const ScratchFolder folder({{"TMPDIR", temporary.path()}});
    ProbeSession session({GFXCHECK_FAKE_HIP}, folder);
    EXPECT_EQ(load(session, "do:litter do:abort").kind, Kind::Crash);
    EXPECT_FALSE(std::filesystem::is_empty(folder.path()));
    EXPECT_TRUE(folder.path().starts_with(temporary.path()));
  }
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

TEST_F(Session, NoGpuIoctlOfAVirtualProbeReachesADriver) {
  // The fake's ioctl is on its standard input, which is /dev/null.
  ProbeSession plain = fake();
  EXPECT_EQ(load(plain, "do:raw-ioctl").number, ENOTTY);
  ProbeSession guarded({GFXCHECK_FAKE_HIP, machine_of({"gfx1030"})}, scratch_);
  EXPECT_EQ(load(guarded, "do:raw-ioctl").number, ENODEV);
}

TEST_F(Session, PresentsGpusInOrderWithTheirSettings) {
  const Environment users{{"HSA_OVERRIDE_GFX_VERSION", "9.0.0"}, {"HIP_VISIBLE_DEVICES", ""}, {"HSA_XNACK", "0"}};
  EXPECT_THAT(real(machine_of({"gfx90a:xnack+", "gfx803", "gfx906:sramecc-:xnack+"}), users).devices(),
              ElementsAre("gfx90a:sramecc+:xnack+", "gfx803", "gfx906:sramecc-:xnack+"));
  EXPECT_THAT(real(machine_of({"gfx900", "gfx1031"}, {{"ROCR_VISIBLE_DEVICES", "1"}})).devices(),
              ElementsAre("gfx1031"));
}

TEST_F(Session, ShowsTheGpusThatTheMachineModelPredicts) {
  Machine machine{.gpus = {{.target = *parse_target_id("gfx90a:sramecc+:xnack-"), .node = 2, .unique_id = 0xa1b2},
                           {.target = {"gfx1030"}, .node = 3, .access = Access::Absent},
                           {.target = {"gfx1100"}, .node = 4},
                           {.target = {"gfx1031"}, .node = 5, .unique_id = 0xc3}}};
  const std::vector<Environment> environments{{},
                                              {{"HSA_XNACK", "1"}},
                                              {{"HSA_OVERRIDE_GFX_VERSION", "10.3.0"}},
                                              {{"HSA_OVERRIDE_GFX_VERSION", "10.3"}},
                                              {{"ROCR_VISIBLE_DEVICES", "2,0,2,1"}},
                                              {{"ROCR_VISIBLE_DEVICES", "gpu-00000000000000c"}},
                                              {{"ROCR_VISIBLE_DEVICES", "2,1,0"}, {"HIP_VISIBLE_DEVICES", "1"}},
                                              {{"HIP_VISIBLE_DEVICES", "01"}},
                                              {{"CUDA_VISIBLE_DEVICES", "1,0"}}};
  for (const Environment& environment : environments) {
    machine.environment = environment;
    std::vector<std::string> predicted;
    for (const VisibleGpu& gpu : visible_gpus(machine, parse_release(test::real_hip_release()))) {
      predicted.push_back(to_string(gpu.reported));
    }
    EXPECT_EQ(real(machine).devices(), predicted) << testing::PrintToString(environment);
  }
}

TEST(VirtualMachine, AnOverrideForOneNodeFollowsItsGpu) {
  const Machine machine{
      .gpus = {{.target = {"gfx1031"}, .node = 2}, {.target = {"gfx1032"}, .node = 3}},
      .environment = {{"HSA_OVERRIDE_GFX_VERSION_1", "9.0.0"}, {"HSA_OVERRIDE_GFX_VERSION_3", "10.3.0"}}};
  EXPECT_EQ(virtual_variables(machine), (Environment{{"HSA_OVERRIDE_GFX_VERSION_2", "10.3.0"}}));
}

TEST_F(Session, AMachinesDescriptionCannotChooseLibraries) {
  const Launch launch = hip_launch(
      {"/rocm/lib/libamdhip64.so", machine_of({"gfx900"}, {{"HSA_TOOLS_LIB", "x.so"}, {"LD_LIBRARY_PATH", "/x"}})},
      scratch_);
  EXPECT_FALSE(launch.environment.contains("HSA_TOOLS_LIB"));
  EXPECT_EQ(launch.environment.at("LD_LIBRARY_PATH"), "/rocm/lib");
}

TEST_F(Session, ARuntimeWithItsOwnLoaderRunsUnderIt) {
  const test::Scratch root;
  const std::string library = root.write("usr/lib/x/libamdhip64.so.5", "");
  EXPECT_EQ(hip_launch({library}, scratch_).words.front(), probe_program_path());
  const std::string loader = root.write("lib/x/ld-linux-x86-64.so.2", "");
  EXPECT_EQ(hip_launch({library}, scratch_).words.front(), loader);
}

TEST_F(Session, LoadsOnTheChosenDeviceAndLooksKernelsUp) {
  ProbeSession session = real(machine_of({"gfx1030", "gfx90a"}));
  const std::string object = test::read_fixture("oracle/gfx90a_v4.co");
  EXPECT_EQ(load(session, object, {"scale"}, 0).number, 303);
  EXPECT_TRUE(load(session, object, {"scale"}, 1).succeeded());
  const HipAnswer missing = load(session, object, {"scale", "absent"}, 1);
  EXPECT_EQ(missing.name, "hipErrorNotFound");
  EXPECT_EQ(missing.symbol, "absent");
  EXPECT_THAT(load(session, test::read_fixture("oracle/undefined_global.co"), {}, 1).log,
              Contains(HasSubstr("\"__oclc_ABI_version\" is undefined")));

  const Descriptor file = memory_file(std::string(5000, 'x') + object);
  EXPECT_TRUE(session.load(1, {file.get(), 5000, object.size(), true}, {{"scale"}}).succeeded());
}

TEST_F(Session, ResolvesARegisteredNameAsTheProgramWould) {
  ProbeSession session = real(machine_of({"gfx1030"}));
  const std::string bundle = test::read_fixture("oracle/two_targets.hipfb");
  const Descriptor file = memory_file(bundle);
  const auto ask = [&](const ProbeNames& names) { return session.load(0, {file.get(), 0, bundle.size()}, names); };

  const HipAnswer kernel = ask({.kernels = {"scale", "absent"}, .registered = true});
  EXPECT_EQ(std::tuple(kernel.kind, kernel.number, kernel.call, kernel.symbol),
            std::tuple(Kind::Crash, SIGABRT, "hipFuncGetAttributes", "absent"));
  const HipAnswer variable = ask({.kernels = {"scale"}, .variables = {"table"}, .registered = true});
  EXPECT_EQ(std::tuple(variable.kind, variable.call, variable.symbol),
            std::tuple(Kind::Crash, "hipGetSymbolAddress", "table"));
  EXPECT_TRUE(ask({.kernels = {"scale"}, .launched = "scale", .registered = true}).succeeded());
}

TEST(RuntimeLog, KeepsTheCauseAndDropsWhatChangesFromRunToRun) {
  EXPECT_THAT(relevant_log_lines(
                  ":1:elf.cpp    :282 : 1477549125 us: [pid:15614 tid:0x7f4f] 15614: [7f4f] 0x5605 InitElf: failed\n"
                  ":1:device.cpp :1393: 1478612181d us:  Creating input ELF object failed\n"
                  "Error: Cannot create kernels.\n"
                  ":1:device.cpp :1393: 1478612199d us:  Creating input ELF object failed\n"),
              ElementsAre("InitElf: failed", "Creating input ELF object failed"));
  EXPECT_THAT(relevant_log_lines("1\n2\n3\n4\n5\n6\n7\nAssertion failed\n"),
              ElementsAre("1", "2", "3", "4", "5", "Assertion failed"));
}

TEST(ProbeHelpers, NeedOnlyAnOldCLibrary) {
  for (const std::string& path : {probe_program_path(), virtual_driver_path(), watcher_path()}) {
    const std::string needs =
        "readelf -dV '" + path + "' | grep -oE 'lib[a-z+_]*\\.so\\.[0-9]+|GLIBC_[0-9.]+' | sort -uV";
    EXPECT_THAT(
        test::shell(needs).out,
        testing::MatchesRegex("(GLIBC_2\\.([0-9]|1[0-7])(\\.[0-9])?\n)+libc.so.6\n(libdl.so.2\nlibpthread.so.0\n)?"));
  }
}

}  // namespace
}  // namespace gfxcheck
