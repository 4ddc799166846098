#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "helpers/files.h"
#include "helpers/run.h"
#include "machine/rocminfo.h"
#include "machine/sources.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<Machine> machines_in(std::string_view text) {
  const Scratch scratch;
  std::vector<Machine> machines = read_machines({scratch.write("machine", text)}, {});
  for (Machine& machine : machines) machine.sources.clear();
  return machines;
}

std::string refusal_of_path(const std::string& path) {
  try {
    read_machines({path}, {});
  } catch (const UsageError& error) {
    return error.what();
  }
  return "no refusal";
}

std::string refusal(std::string_view text) { return refusal_of_path(Scratch().write("machine", text)); }

Words targets(const Machine& machine) {
  Words names;
  for (const Gpu& gpu : machine.gpus) names.push_back(to_string(gpu.target));
  return names;
}

std::string prefixed(std::string_view text, const std::string& prefix) {
  return prefix + replace_all(text, "\n", "\n" + prefix);
}

std::string utf16(std::string_view text) {
  std::string wide = "\xff\xfe";
  for (const char c : text) wide += {c, '\0'};
  return wide;
}

std::string grep(std::string_view text, std::string_view word) {
  std::string kept;
  for (const std::string_view line : split(text, "\n")) {
    if (contains(line, word)) kept.append(line) += '\n';
  }
  return kept;
}

std::map<std::string, std::string> as_people_save_it(const std::string& text) {
  const std::string post = "Name: my build\nIt fails with {\"code\": 209} on gfx906. See\nAgent 2\n";
  return {{"CRLF", replace_all(text, "\n", "\r\n")},
          {"CR", replace_all(text, "\n", "\r")},
          {"BOM", "\xef\xbb\xbf" + text},
          {"UTF-16", utf16(replace_all(text, "\n", "\r\n"))},
          {"quoted", prefixed(text, "> > ")},
          {"no indentation", join(split_list(replace_all(text, "  ", " "), "\n"), "\n")},
          {"no-break spaces", replace_all(text, "  ", "\u00a0 ")},
          {"colours", replace_all(text, "\n", "\x1b[0m\n\x1b[1;37m")},
          {"srun", prefixed(text, " 0: ")},
          {"pdsh", prefixed(text, "node-7.lab: ")},
          {"in a post", post + "```json\n" + text + "```\n" + post},
          {"twice", text + text}};
}

TEST(Described, TextAsPeopleSaveItGivesTheSameMachine) {
  for (const char* name : {"rocminfo_desktop.txt", "rocminfo_override.txt", "rocminfo_mi210.txt", "desktop.json"}) {
    const std::string text = read_fixture(std::string("machines/") + name);
    const auto expected = machines_in(text);
    for (const auto& [change, changed] : as_people_save_it(text)) {
      EXPECT_TRUE(machines_in(changed) == expected) << name << ": " << change;
    }
  }
}

TEST(Rocminfo, ReadsGpusAndSkipsGenericIsasAndNpus) {
  const std::string text = replace_all(read_fixture("machines/rocminfo_desktop.txt"), "*** Done",
                                       "Agent 4\n Name: aie2\n Uuid: AIE-XX\n Device Type: DSP\n*** Done");
  for (const std::string& form : {text, prefixed(text, "2025-03-01T10:00:00.1Z "), grep(text, "Name:") + text}) {
    const auto machines = machines_in(form);
    ASSERT_EQ(machines.size(), 1);
    EXPECT_THAT(targets(machines[0]), ElementsAre("gfx1100", "gfx1036"));
    EXPECT_EQ(machines[0].gpus[0].name, "Radeon RX 7900 XTX");
    EXPECT_EQ(machines[0].gpus[0].unique_id, 0xa1b2c3d4e5f60718);
    EXPECT_EQ(machines[0].gpus[1].node, 2);
    EXPECT_THAT(machines[0].caveats, ElementsAre(Caveat::NoEnvironment));
  }
  EXPECT_THAT(targets(machines_in(read_fixture("machines/rocminfo_mi210.txt")).at(0)),
              ElementsAre("gfx90a:sramecc+:xnack+"));
}

TEST(Rocminfo, TheChipIdOrTheProductRevealsAnOverride) {
  const std::string text = read_fixture("machines/rocminfo_override.txt");
  for (const std::string& form : {text, replace_all(text, "RX 6700 XT", "Graphics"), grep(text, "Name:")}) {
    const Machine machine = machines_in(form).at(0);
    EXPECT_THAT(targets(machine), ElementsAre("gfx1031"));
    EXPECT_EQ(machine.environment, (Environment{{"HSA_OVERRIDE_GFX_VERSION", "10.3.0"}}));
  }
  const Machine unseen = machines_in(grep(text, "gfx")).at(0);
  EXPECT_THAT(targets(unseen), ElementsAre("gfx1030"));
  EXPECT_THAT(unseen.caveats, Contains(Caveat::OverrideUnseen));
}

TEST(Rocminfo, GreppedTextIsReadAndMarkedAsPartial) {
  const std::string text = read_fixture("machines/rocminfo_desktop.txt");
  for (const char* word : {"gfx", "amdgcn", "Name", "  Name:                    gfx"}) {
    const Machine machine = machines_in(grep(text, word)).at(0);
    EXPECT_THAT(targets(machine), ElementsAre("gfx1100", "gfx1036")) << word;
    EXPECT_THAT(machine.caveats, Contains(Caveat::Partial));
  }
  EXPECT_THAT(
      targets(machines_in("88:  Name: gfx1100\n160:  Name: amdgcn-amd-amdhsa--gfx1100\n180:  Name: gfx1100\n").at(0)),
      ElementsAre("gfx1100", "gfx1100"));
  EXPECT_THAT(refusal("  Name: gfx90a\n"), HasSubstr("lacks the sramecc and xnack setting of gfx90a"));
}

std::vector<Machine> unless_refused(std::string_view text) {
  try {
    return read_rocminfo(split_list(text, "\n"));
  } catch (const UsageError&) {
    return {};
  }
}

TEST(Rocminfo, NoCutGivesAWrongOrSilentAnswer) {
  for (const char* name : {"machines/rocminfo_desktop.txt", "machines/rocminfo_mi210.txt"}) {
    std::string text;
    const std::string whole = read_fixture(name);
    for (const std::string& line : split_list(whole, "\n")) {
      if (contains(line, "Name") || contains(line, "Agent") || contains(line, "Chip")) text += line + "\n";
    }
    const Words expected = targets(machines_in(whole).at(0));
    for (size_t length = 0; length < text.size(); ++length) {
      if (text[length] == ' ') continue;
      const auto machines = unless_refused(text.substr(0, length));
      if (machines.empty()) continue;
      const Machine& machine = machines.front();
      const Words found = targets(machine);
      EXPECT_TRUE(!found.empty() && std::ranges::mismatch(found, expected).in1 == found.end())
          << text.substr(0, length);
      EXPECT_THAT(machine.environment, IsEmpty()) << text.substr(0, length);
      EXPECT_THAT(machine.caveats, Contains(Caveat::Partial));
    }
  }
}

TEST(Rocminfo, ItsOwnFailuresDescribeAMachine) {
  EXPECT_FALSE(machines_in("ROCk module is NOT loaded, possibly no GPU devices\n").at(0).host->driver_loaded);
  EXPECT_EQ(machines_in("Unable to open /dev/kfd read-write: Permission denied\n").at(0).host->kfd, Access::Denied);
  EXPECT_THAT(machines_in("Agent 1\n Name: Ryzen\n*** Done ***\n").at(0).gpus, IsEmpty());
  EXPECT_TRUE(machines_in("WSL environment detected.\n" + read_fixture("machines/rocminfo_desktop.txt")).at(0).wsl);
}

TEST(Rocminfo, InterleavedTasksAreSeparateMachines) {
  const auto first = split_list(read_fixture("machines/rocminfo_desktop.txt"), "\n");
  const auto second = split_list(read_fixture("machines/rocminfo_mi210.txt"), "\n");
  std::string text;
  for (size_t line = 0; line < first.size(); ++line) {
    text += "0: " + first[line] + "\n" + (line < second.size() ? "1: " + second[line] + "\n" : "");
  }
  const auto machines = machines_in(text);
  ASSERT_EQ(machines.size(), 2);
  EXPECT_THAT(targets(machines[0]), ElementsAre("gfx1100", "gfx1036"));
  EXPECT_THAT(targets(machines[1]), ElementsAre("gfx90a:sramecc+:xnack+"));
  EXPECT_THAT(refusal(text + "2: rocminfo: command not found\n"), HasSubstr("labelled 2"));
}

TEST(Snapshot, VersionOneStillOpens) {
  const auto machines = machines_in(read_fixture("machines/snapshot_v1.json"));
  const Machine first{
      .origin = Machine::Origin::Snapshot,
      .gpus = {{*parse_target_id("gfx90a:sramecc-:xnack-"), "Instinct MI210", 2, 0x740f, 0xa1b2c3d4e5f60718, false, 104,
                "0000:03:00.0", 129},
               {.target = {"gfx1100"}, .node = 3, .render_minor = 130, .access = Access::Absent}},
      .environment = {{"HSA_XNACK", "1"}, {"ROCR_VISIBLE_DEVICES", "GPU-a1b2c3d4e5f60718"}},
      .runtimes = {{"/usr/lib/x86_64-linux-gnu/libamdhip64.so.5", "libamdhip64.so.5", RocmVersion{5, 7}, "5.7.31921",
                    true},
                   {"/opt/other/libamdhip64.so", "libamdhip64.so.6"}},
      .host = Host{.container = true, .kernel = "6.1.0", .unlisted_gpus = {{"0000:44:00.0", 0x73bf, "vfio-pci"}}},
      .closed_nodes = {1}};
  const Machine second{
      .origin = Machine::Origin::Snapshot,
      .gpus = {{.target = {"gfx1100"}}},
      .wsl = true,
      .caveats = {Caveat::NoEnvironment, Caveat::OverrideUnseen, Caveat::OverrideDeduced, Caveat::Partial}};
  EXPECT_THAT(machines, ElementsAre(first, second));
}

TEST(Snapshot, IgnoresUnknownKeysAndRefusesWhatItCannotRead) {
  const std::string text = read_fixture("machines/desktop.json");
  EXPECT_EQ(machines_in(replace_all(text, "\"node\":", "\"later\": {\"a\": [\"}`\"]}, \"node\":")), machines_in(text));
  EXPECT_THAT(refusal(replace_all(text, "\"snapshot\": 1", "\"snapshot\": 2")), HasSubstr("version 2"));
  EXPECT_THAT(refusal(text.substr(0, text.size() / 2)), HasSubstr("cut short"));
  EXPECT_THAT(refusal(replace_all(text, "\"gpus\"", "\"cards\"")), HasSubstr("\"gpus\" should be a list"));
  EXPECT_THAT(refusal(replace_all(text, "\"granted\"", "7")), HasSubstr("should be text"));
  EXPECT_THAT(refusal(R"({"schema": 1, "verdict": "pass"})"), HasSubstr("neither a snapshot"));
  EXPECT_THAT(refusal("\n"), HasSubstr("empty"));
}

TEST(Topology, IsFoundFromAnyOfItsFoldersAndTakesThisEnvironment) {
  const Scratch scratch;
  scratch.link("sys/class/kfd/kfd/topology", fixture("machines/topology"));
  scratch.write("sys/class/kfd/kfd/dev", "236:0\n");
  for (const char* folder : {"", "sys", "sys/class/kfd", "sys/class/kfd/kfd/", "sys/class/kfd/kfd/topology",
                             "sys/class/kfd/kfd/topology/nodes"}) {
    const auto machines = read_machines({scratch.path(folder)}, {{"HSA_XNACK", "1"}, {"HOME", "/"}});
    ASSERT_EQ(machines.size(), 1) << folder;
    EXPECT_THAT(targets(machines[0]), ElementsAre("gfx1036", "gfx1100"));
    EXPECT_EQ(machines[0].environment, (Environment{{"HSA_XNACK", "1"}}));
  }
}

TEST(Topology, ADamagedCopyIsRefused) {
  const Scratch scratch;
  scratch.write("nodes/0/properties", "");
  EXPECT_THAT(refusal_of_path(scratch.path()), HasSubstr("nodes/0/properties is empty"));
  scratch.write("nodes/0/properties", "simd_count 0\n");
  scratch.write("nodes/1/properties", "simd_count 416\ngfx_target_version 90010\n");
  EXPECT_THAT(refusal_of_path(scratch.path()), HasSubstr("nodes/1/properties has no capability"));
}

TEST(Fleet, AlikeMachinesAreOne) {
  const auto machines = read_machines({fixture("machines/fleet"), fixture("machines/fleet/node1.json")}, {});
  ASSERT_EQ(machines.size(), 2);
  EXPECT_THAT(machines[0].sources,
              ElementsAre(fixture("machines/fleet/node1.json"), fixture("machines/fleet/node2.json")));
  EXPECT_THAT(machines[1].sources, ElementsAre(fixture("machines/fleet/node3.json")));
}

TEST(Fleet, EveryFileMustBeRead) {
  const Scratch scratch;
  const std::string text = read_fixture("machines/rocminfo_mi210.txt");
  scratch.write("a/tmp/rocminfo.txt", text);
  scratch.write("b.txt", replace_all(text, "00c3", "00c4"));
  scratch.write(".DS_Store", "x");
  scratch.link("loop", ".");
  EXPECT_EQ(read_machines({scratch.path()}, {}).at(0).sources.size(), 2);
  scratch.write("c.json", "");
  scratch.link("d.json", "nowhere");
  EXPECT_THAT(refusal_of_path(scratch.path()),
              AllOf(HasSubstr("c.json: it is empty"), HasSubstr("d.json: cannot open")));
}

TEST(Doctor, ExitsAsCheckDoes) {
  const std::string topology = fixture("machines/topology");
  const auto passed = run_json({"doctor", "--machine", topology, "--rocm", "6.1"});
  EXPECT_EQ(passed["exit_code"], 0);
  EXPECT_EQ(findings(passed, "warning").at(0)["fixes"][0]["value"], "1");

  const auto hidden = run_json({"doctor", "--machine", topology}, {{"HIP_VISIBLE_DEVICES", ""}});
  EXPECT_EQ(hidden["exit_code"], 1);
  EXPECT_EQ(hidden["verdict"], "fail");
  EXPECT_EQ(hidden["findings"][0]["symptom"]["hip_error"], 100);

  const auto missing = run_json({"doctor", "--machine", topology + "/none"});
  EXPECT_EQ(missing["exit_code"], 2);
  EXPECT_THAT(codes(missing), ElementsAre("bad-usage"));
}

TEST(Doctor, ThisMachinesSnapshotGivesTheSameFindings) {
  const Scratch scratch;
  const auto direct = run_json({"doctor"});
  const auto again = run_json({"doctor", "--machine", scratch.write("snapshot.json", direct.dump())});
  EXPECT_EQ(again["exit_code"], direct["exit_code"]);
  EXPECT_EQ(codes(again), codes(direct));
  EXPECT_EQ(again["machines"][0]["host"], direct["machines"][0]["host"]);
}

}  // namespace
}  // namespace gfxcheck::test
