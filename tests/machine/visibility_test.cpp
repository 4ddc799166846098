#include "machine/visibility.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "machine/fake_machine.h"
#include "machine/sources.h"
#include "rules/machine/machine_rules.h"

namespace gfxcheck::test {
namespace {

std::vector<FakeGpu> gpus_of(std::string_view machine) {
  constexpr std::array<uint64_t, 3> kUniqueIds{0xa1b2c3d4e5f60718, 0xa1b2ffff00000002, 0xc3};
  std::vector<FakeGpu> gpus;
  for (const std::string_view text : split(machine, ",")) {
    FakeGpu gpu{.target = std::string(split(text, "@!#").front()),
                .unique_id = contains(text, "!") ? 0 : kUniqueIds.at(gpus.size())};
    if (contains(text, "@")) gpu.device_id = *parse_unsigned(split(text, "@").back(), 16);
    if (contains(text, "#absent")) gpu.access = Access::Absent;
    if (contains(text, "#blocked")) gpu.access = Access::Blocked;
    if (contains(text, "#denied")) gpu.access = Access::Denied;
    gpus.push_back(gpu);
  }
  return gpus;
}

Environment environment_of(std::string_view settings) {
  Environment environment;
  for (const std::string_view setting : split(settings, ";")) {
    const size_t equals = setting.find('=');
    if (!setting.empty()) environment.emplace(setting.substr(0, equals), setting.substr(equals + 1));
  }
  return environment;
}

std::string predicted_answer(const Machine& machine, const Release& release) {
  std::vector<std::string> devices;
  for (const VisibleGpu& gpu : visible_gpus(machine, release)) {
    devices.push_back(fmt::format("{}={}", gpu.physical.node, to_string(gpu.reported)));
  }
  const std::vector<Finding> findings = check_machine(machine, release);
  if (verdict_of(findings) != Verdict::Fail) return devices.empty() ? "no GPU, and no error" : join(devices, " ");
  if (!devices.empty()) return "an error, though GPUs are visible";
  const Symptom& symptom = *findings.front().symptom;
  return symptom.crash ? "crash" : fmt::format("{}:{}", to_string(symptom.stage), symptom.hip_error);
}

TEST(Visibility, MatchesRealRuntimes) {
  const std::string table = read_fixture("machines/visibility.tsv");
  std::vector<std::string_view> lines = split(table, "\n");
  std::erase_if(lines, [](std::string_view line) { return line.empty() || line.starts_with('#'); });
  ASSERT_GT(lines.size(), 200);
  const auto heading = split(lines.front(), "\t");
  std::map<std::string_view, Machine> machines;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const auto cells = split(line, "\t");
    if (!machines.contains(cells[0])) {
      const Scratch root;
      FakeSystem system(root);
      system.load_driver(gpus_of(cells[0]));
      machines[cells[0]] = local_machine({}, system);
    }
    Machine& machine = machines[cells[0]];
    machine.environment = rocm_variables(environment_of(cells[1]));
    for (size_t column = 2; column < heading.size(); ++column) {
      EXPECT_EQ(predicted_answer(machine, parse_release(heading[column])), cells.at(column))
          << cells[0] << " with " << cells[1] << " on " << heading[column];
    }
  }
}

TEST(Visibility, NamedFeaturesStayUnlessAVariableChangesThem) {
  Machine machine{.gpus = {{.target = *parse_target_id("gfx90a:sramecc-:xnack+")}}};
  EXPECT_EQ(to_string(visible_gpus(machine, parse_release("6.4")).at(0).reported), "gfx90a:sramecc-:xnack+");
  machine.environment = {{"HSA_XNACK", "0"}};
  EXPECT_EQ(to_string(visible_gpus(machine, parse_release("6.4")).at(0).reported), "gfx90a:sramecc-:xnack-");
}

TEST(Visibility, FilterIndexCountsWhatRocrLeavesAndTheReleaseKnows) {
  const Machine machine{.gpus = {{.target = {"gfx1030"}, .node = 1},
                                 {.target = {"gfx1201"}, .node = 2},
                                 {.target = {"gfx1100"}, .node = 3},
                                 {.target = {"gfx1036"}, .node = 4}},
                        .environment = {{"ROCR_VISIBLE_DEVICES", "3,1,2"}, {"HIP_VISIBLE_DEVICES", "1"}}};
  const auto visible = visible_gpus(machine, parse_release("6.1"));
  ASSERT_EQ(visible.size(), 1);
  EXPECT_EQ(visible[0].reported.processor, "gfx1100");
  EXPECT_EQ(visible[0].filter_index, 1);
}

}  // namespace
}  // namespace gfxcheck::test
