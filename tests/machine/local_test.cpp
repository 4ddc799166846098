#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "commands/doctor/checkup.h"
#include "commands/doctor/doctor_report.h"
#include "machine/fake_machine.h"
#include "machine/privacy.h"
#include "machine/snapshot.h"
#include "machine/sources.h"

namespace gfxcheck::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class LocalMachine : public testing::Test {
 protected:
  Machine machine(const Environment& environment = {}) const { return local_machine(environment, system_); }
  Checkup checkup(const Environment& environment = {}) const {
    return check_up(machine(environment), parse_release("6.4"));
  }
  std::string text() const { return doctor_text({checkup()}, {}); }

  void expect_no_device(const std::string& cause, const std::string& remedy) const {
    const Checkup result = checkup();
    EXPECT_TRUE(result.visibility.visible.empty());
    ASSERT_EQ(result.findings.size(), 1) << text();
    EXPECT_EQ(result.findings[0].code, Code::NoDeviceAccess);
    EXPECT_EQ(verdict_of(result.findings), Verdict::Fail);
    EXPECT_EQ(result.findings[0].symptom->hip_error, 100);
    EXPECT_THAT(text(), AllOf(HasSubstr(cause), HasSubstr(remedy)));
  }

  Scratch root_;
  FakeSystem system_{root_};
};

TEST_F(LocalMachine, ReadsEachGpu) {
  system_.load_driver({{"gfx90a:sramecc+", 0x740f, 0xc3}, {"gfx906", 0x66af, 0, 1 | 4 | 8}, {"gfx1030", 0x73bf}});
  root_.write("usr/share/libdrm/amdgpu.ids",
              "1.0.0\n73BF,\tC0,\tAMD Radeon RX 6900 XT\n73BF,\tC1,\tAMD Radeon RX 6800 XT\n");
  const Machine found = machine({{"HSA_XNACK", "1"}, {"SECRET", "x"}});
  ASSERT_EQ(found.gpus.size(), 3);
  EXPECT_EQ(found.gpus[0],
            (Gpu{*parse_target_id("gfx90a:sramecc+:xnack-"), "", 1, 0x740f, 0xc3, true, 72, "0000:01:00.0", 128}));
  // The stand-in sets the obsolete ECC bit, which must not count.
  EXPECT_EQ(to_string(found.gpus[1].target), "gfx906:sramecc-:xnack-");
  EXPECT_EQ(found.gpus[1].pcie_atomics, false);
  EXPECT_EQ(found.gpus[2].name, "Radeon RX 6800 XT");
  EXPECT_EQ(found.environment, (Environment{{"HSA_XNACK", "1"}}));
  EXPECT_TRUE(found.host->unlisted_gpus.empty());
}

TEST_F(LocalMachine, PciIdWinsOnlyWhereTheDriverLibraryLetsIt) {
  system_.load_driver({{"gfx902", 0x1636}, {"gfx1100", 0x73df}, {"gfx940", 0x74a1}, {"gfx000", 0x731f}, {"gfx1310"}});
  std::vector<std::string> processors;
  for (const Gpu& gpu : machine().gpus) processors.push_back(gpu.target.processor);
  EXPECT_THAT(processors, ElementsAre("gfx90c", "gfx1100", "gfx940", "gfx1010", "gfx1310"));
}

TEST_F(LocalMachine, AtomicsConcernBothDirectionsToTheCpuAndNoOtherLink) {
  system_.load_driver({{"gfx1030"}, {"gfx1030"}});
  system_.write_node(1, "io_links/1/properties", "node_from 1\nnode_to 2\nflags 13\n");
  system_.write_node(0, "io_links/0/properties", "node_from 0\nnode_to 2\nflags 9\n");
  EXPECT_EQ(machine().gpus[0].pcie_atomics, true);
  EXPECT_EQ(machine().gpus[1].pcie_atomics, false);
  EXPECT_THAT(text(), HasSubstr("warning[pcie-atomics]: the link to GPU 1 (gfx1030) lacks"));
}

TEST_F(LocalMachine, WithoutAmdHardware) {
  system_.add_card(1, 0x2684, "nvidia", 0x10de);
  system_.add_card(2, 0xab30, "snd_hda_intel", 0x1002, 0x040300);
  EXPECT_FALSE(has_amd_hardware(machine()));
  expect_no_device("no AMD GPU was found", "--gpu");
}

TEST_F(LocalMachine, WithoutTheDriver) {
  system_.add_card(1, 0x74a1, "", 0x1002, 0x120000);
  EXPECT_TRUE(has_amd_hardware(machine()));
  expect_no_device("gfx942 at 0000:01:00.0", "modprobe amdgpu");
}

TEST_F(LocalMachine, WithoutPermission) {
  system_.load_driver({{"gfx1030"}});
  system_.devices["/dev/kfd"] = Access::Denied;
  expect_no_device("may not read and write /dev/kfd", "usermod -aG render,video");
  root_.write(".dockerenv", "");
  expect_no_device("may not read and write /dev/kfd", "--group-add");
}

TEST_F(LocalMachine, InAContainerWithoutDevices) {
  system_.load_driver({{"gfx1030"}});
  system_.write_node(1, "properties", "");
  root_.write("run/.containerenv", "");
  expect_no_device("1 GPU that this container was not given", "--device /dev/dri");
  system_.devices["/dev/kfd"] = Access::Absent;
  EXPECT_TRUE(has_amd_hardware(machine()));
  expect_no_device("this container was not given /dev/kfd", "--device /dev/kfd");
}

TEST_F(LocalMachine, AJobWithOneOfTwoGpusPassesAndRenumbersItsNodes) {
  system_.load_driver({{"gfx1031"}, {"gfx1031"}});
  system_.write_node(1, "properties", "");
  const Checkup result = checkup({{"HSA_OVERRIDE_GFX_VERSION_1", "10.3.0"}});
  ASSERT_EQ(result.visibility.visible.size(), 1);
  EXPECT_EQ(result.visibility.visible[0].reported.processor, "gfx1030");
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_EQ(result.findings[0].severity, Severity::Note);
}

TEST_F(LocalMachine, ACardThatTheDriverSkips) {
  system_.load_driver({});
  system_.add_card(4, 0x67df, "amdgpu");
  expect_no_device("PCI rejects atomics", "wired to the CPU");
}

TEST_F(LocalMachine, ACardHeldByAnotherDriverOnlyWarns) {
  system_.load_driver({{"gfx1100"}});
  system_.add_card(4, 0x73bf, "vfio-pci");
  EXPECT_THAT(text(), AllOf(HasSubstr("warning[no-device-access]"), HasSubstr("vfio-pci"), HasSubstr("PASS")));
}

TEST_F(LocalMachine, UnderWsl) {
  root_.write("proc/sys/kernel/osrelease", "5.15.167.4-microsoft-standard-WSL2\n");
  EXPECT_FALSE(has_amd_hardware(machine()));
  expect_no_device("no /dev/dxg", "WSL 2");
  root_.write("dev/dxg", "");
  EXPECT_TRUE(has_amd_hardware(machine()));
  const Checkup result = checkup({{"HSA_OVERRIDE_GFX_VERSION", "11.0.0"}});
  EXPECT_EQ(verdict_of(result.findings), Verdict::Unknown);
  EXPECT_THAT(result.findings.at(1).message, HasSubstr("does nothing under WSL"));
}

TEST_F(LocalMachine, ItsSnapshotReadsBackTheSame) {
  system_.load_driver(
      {{"gfx90a:sramecc+", 0x740f, 0xc3, 13}, {.target = "gfx1100", .access = Access::Blocked}, {"gfx1310"}});
  system_.add_card(9, 0x73bf, "vfio-pci");
  system_.write_node(4, "properties", "");
  root_.write("proc/sys/kernel/osrelease", "6.8.0-45-generic\n");
  Machine original = machine({{"HIP_VISIBLE_DEVICES", ""}});
  original.runtimes = {{"/opt/rocm/lib/libamdhip64.so.6", "libamdhip64.so.6", RocmVersion{6, 4}, "6.4.1", true},
                       {"/x"}};
  const auto read = read_snapshots({doctor_json({check_up(original, std::nullopt)})});
  original.origin = Machine::Origin::Snapshot;
  EXPECT_THAT(read, ElementsAre(original));
}

TEST_F(LocalMachine, ItsSnapshotNamesNobody) {
  system_.load_driver({{"gfx1030", 0x73bf, 0xabcdef12}});
  root_.write("proc/sys/kernel/hostname", "Quartz.lab.example\n");
  root_.write("proc/sys/kernel/osrelease", "6.8.0-tern7\n");
  const Environment environment{{"USER", "tern7"},
                                {"HOME", "/nfs/g4/t7"},
                                {"API_TOKEN", "opaque"},
                                {"HIP_VISIBLE_DEVICES", "0,tern7"},
                                {"ROCM_PATH", "/scratch/TERN7_builds/quartz/rocm"},
                                {"ROCBLAS_TENSILE_LIBPATH", "/mnt/c/Users/Wren W/lib"},
                                {"LD_LIBRARY_PATH", "/nfs/g4/t7/sdk/lib:/srv/merger/lib:/home/plover/rocm/lib"}};
  Machine found = machine(environment);
  found.runtimes = {{.path = "/nfs/g4/t7/sdk/lib/libamdhip64.so.6", .version = RocmVersion{6, 4}},
                    {.path = "/home/plover/rocm/lib/libamdhip64.so.5", .version = RocmVersion{5, 7}}};
  const Identity identity = local_identity(environment, system_);
  const Machine masked = anonymous(found, identity);
  const std::string json = lowercase(doctor_json({check_up(masked, std::nullopt)}));
  for (const char* secret : {"tern7", "quartz", "g4", "opaque", "api_token", "wren", "plover", "merger", "abcdef12"}) {
    EXPECT_THAT(json, Not(HasSubstr(secret)));
  }
  EXPECT_THAT(json, HasSubstr("mixed-runtime"));
  EXPECT_EQ(masked.environment.at("LD_LIBRARY_PATH"), "~/sdk/lib:/home/<user>/rocm/lib");
  EXPECT_EQ(masked.environment.at("ROCM_PATH"), "/scratch/<user>_builds/<host>/rocm");
  EXPECT_EQ(anonymous(masked, identity), masked);
}

TEST_F(LocalMachine, ItsUserIsMaskedWithoutTheVariablesThatNameThem) {
  root_.write("etc/passwd", fmt::format("other:x:{}:1::/srv/other:/bin/sh\ntern7:x:{}:1:Ada:/nfs/g4/t7:/bin/sh\n",
                                        getuid() + 1, getuid()));
  const Masker masker(local_identity({}, system_));
  EXPECT_EQ(masker.path("/nfs/g4/t7/lib"), "~/lib");
  EXPECT_EQ(masker.path("/scratch/tern7/lib"), "/scratch/<user>/lib");
  EXPECT_EQ(masker.path("/srv/other/lib"), "/srv/other/lib");
}

TEST(Privacy, KeepsWhatTheRuntimeReads) {
  const Machine machine{
      .gpus = {{.target = {"gfx1030"}, .unique_id = 0xc3}},
      .environment = {{"ROCR_VISIBLE_DEVICES", "GPU-00000000000000c3,0"}, {"ROCM_PATH", "/opt/rocm"}}};
  EXPECT_EQ(anonymous(machine, {.users = {"0", "ro"}, .hosts = {"gpu"}}), machine);
}

}  // namespace
}  // namespace gfxcheck::test
