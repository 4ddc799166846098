#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "commands/check/check.h"
#include "helpers/files.h"
#include "helpers/real_hip.h"
#include "helpers/run.h"
#include "probe/helpers.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

nlohmann::json probe_with(const std::string& library, Words words, const Environment& environment = {}) {
  words.insert(words.end(), {"--probe", "--virtual", "--hip-library", library});
  return run_json(std::move(words), environment);
}

/// A sound file, with a word for the fake runtime inside it.
std::string object_saying(const std::string& word, const char* name = "oracle/gfx1030_v4.co") {
  std::string bytes = read_fixture(name);
  return bytes.replace(bytes.find("clang version"), word.size(), word);
}

/// What the probe says of a file, spelt as in the recorded answers. Among several GPUs, the one asked about has a star.
std::string probed_answer(std::string_view file, std::string_view gpus) {
  const Scratch machine;
  size_t node = 0;
  std::string asked(gpus);
  machine.write("nodes/0/properties", "cpu_cores_count 1\nsimd_count 0\n");
  for (const std::string_view gpu : contains(gpus, "*") ? split(gpus, ",") : std::vector<std::string_view>()) {
    if (gpu.ends_with('*')) asked = gpu.substr(0, gpu.size() - 1);
    machine.write(fmt::format("nodes/{}/properties", ++node),
                  fmt::format("simd_count 8\ngfx_target_version {}0{}0{}\n", gpu.substr(3, 2), gpu[5], gpu[6]));
  }
  const auto document = probe_with(real_hip(), {fixture("oracle/" + std::string(file)),
                                                node > 0 ? "--machine" : "--gpu", node > 0 ? machine.path() : asked});
  EXPECT_THAT(document.dump(), testing::Not(HasSubstr("probe-disagrees")));
  for (const auto& result : document["results"]) {
    if (node > 0 && result["gpu"] != asked) continue;
    if (result["probe"]["verdict"] == "unknown") return document.dump();
    const auto symptom = result["probe"].value("symptom", nlohmann::json{{"stage", "load"}, {"hip_error", 0}});
    if (symptom.contains("crash"))
      return contains(symptom["text"].get<std::string>(), "signal 6") ? "signal:6" : "signal:11";
    return fmt::format("{}:{}", symptom["stage"].get<std::string>(), symptom["hip_error"].get<int>());
  }
  // A machine none of whose GPUs the release knows has no result.
  return "init:100";
}

// They include objects from before code object version 2, whose notes are padded in a way of their own.
TEST(RealRuntime, ItsOwnCodeObjectsAreNotDamaged) {
  const auto document = run_json({"list", std::filesystem::path(real_hip()).replace_filename("libhsa-runtime64.so.1")});
  EXPECT_THAT(document["findings"], IsEmpty());
  EXPECT_THAT(document["code_objects"], testing::Not(IsEmpty()));
}

TEST(ProbeCommand, GivesTheRecordedAnswers) {
  const std::vector<std::string> lines = split_list(read_fixture("oracle/measured.tsv"), "\n");
  const auto heading = split(lines[0], "\t");
  const auto column = static_cast<size_t>(std::ranges::find(heading, real_hip_release()) - heading.begin());
  size_t asked = 0;
  for (const std::string& line : std::span(lines).subspan(1)) {
    const auto row = split(line, "\t");
    if (row[0].ends_with(".so")) continue;
    EXPECT_EQ(probed_answer(row[0], row[1]), row.at(column)) << row[0] << " on " << row[1];
    ++asked;
  }
  EXPECT_GT(asked, 60);
}

TEST(ProbeCommand, ReportsHipsWordsItsLogAndOurCause) {
  const ProgramResult result = run({fixture("oracle/undefined_global.co"), fixture("oracle/libtwo_targets.so"), "--gpu",
                                    "gfx90a", "--probe", "--virtual", "--hip-library", real_hip()});
  EXPECT_EQ(result.exit_code, 1);
  for (const char* part : {"virtual GPU", "refused 1 of 2 units", "error[undefined-symbol]", "(Debian's)",
                           "error 303 (hipErrorSharedObjectInitFailed)", "\"__oclc_ABI_version\" is undefined"}) {
    EXPECT_THAT(result.out, HasSubstr(part));
  }
}

TEST(ProbeCommand, NamedGpusIgnoreTheUsersVariables) {
  const auto answer = probe_with(real_hip(), {fixture("oracle/gfx1030_v4.co"), "--gpu", "gfx1030,gfx906"},
                                 {{"HSA_OVERRIDE_GFX_VERSION", "10.3.0"}, {"ROCR_VISIBLE_DEVICES", ""}});
  EXPECT_EQ(answer["results"][0]["probe"]["verdict"], "pass");
  EXPECT_EQ(answer["results"][1]["probe"]["symptom"]["hip_error"], 303);
}

TEST(ProbeCommand, WhatEitherSideFailsFailsAndTheDifferenceIsTold) {
  const Scratch scratch;
  const Words question{"--gpu", "gfx1030", "--rocm", "6.3", "--probe-timeout", "1"};
  const auto ask = [&](const std::string& content) {
    Words words = question;
    words.push_back(scratch.write("a.co", content));
    words.push_back(fixture("oracle/gfx1030_v5.co"));
    return probe_with(GFXCHECK_FAKE_HIP, words);
  };
  for (const char* word : {"do:refuse", "do:crash", "do:hang"}) {
    const auto answer = ask(object_saying(word));
    EXPECT_EQ(answer["exit_code"], 1) << word;
    EXPECT_THAT(codes(answer), ElementsAre("probe-failed"));
    EXPECT_THAT(codes(answer, "warning"), ElementsAre("probe-disagrees"));
    EXPECT_EQ(answer["results"][0]["probe"]["units"], 2);
    EXPECT_EQ(answer["results"][0]["probe"]["units_failed"], 1);
  }
  const auto loaded = ask(read_fixture("oracle/gfx1100_v4.co"));
  EXPECT_THAT(codes(loaded), ElementsAre("target-missing"));
  EXPECT_THAT(codes(loaded, "warning"), ElementsAre("probe-disagrees"));
  EXPECT_EQ(ask(object_saying("do:run-out"))["verdict"], "unknown");
}

TEST(ProbeCommand, SettlesSpirv) {
  const Scratch scratch;
  const auto number = [](uint64_t value) { return std::string(reinterpret_cast<const char*>(&value), sizeof value); };
  const std::string id = "hip-spirv64-amd-amdhsa--amdgcnspirv";
  const auto question = [&](const std::string& body) {
    const std::string module = "\x03\x02\x23\x07" + body;
    const std::string bundle = "__CLANG_OFFLOAD_BUNDLE__" + number(1) + number(56 + id.size()) + number(module.size()) +
                               number(id.size()) + id + module;
    return Words{scratch.write("a.hipfb", bundle), "--gpu", "gfx1030", "--rocm", "6.4"};
  };
  EXPECT_EQ(run_json(question("sound"))["verdict"], "unknown");
  EXPECT_EQ(probe_with(GFXCHECK_FAKE_HIP, question("sound"))["verdict"], "pass");
  const auto refused = probe_with(GFXCHECK_FAKE_HIP, question("do:refuse"));
  EXPECT_THAT(codes(refused), ElementsAre("probe-failed"));
  EXPECT_THAT(codes(refused, "warning"), IsEmpty());
}

TEST(ProbeCommand, AProbeThatCannotStartIsUnknownAndSaysWhatToDo) {
  const std::string file = fixture("oracle/gfx1030_v4.co");
  for (const char* library : {"/no/such/library.so", "bundled", GFXCHECK_FAKE_HIP, file.c_str()}) {
    const ProgramResult result =
        run({file, "--gpu", "gfx1030", "--probe", "--hip-library", library}, {{"FAKE_NO_GPU", "1"}});
    EXPECT_EQ(result.exit_code, 2) << library;
    EXPECT_THAT(result.out, HasSubstr("the probe could not start"));
    EXPECT_THAT(result.out, HasSubstr("--virtual"));
  }
  EXPECT_THAT(
      run({fixture("oracle/gfx1100_v4.co"), "--gpu", "gfx1100", "--probe", "--hip-library", GFXCHECK_FAKE_HIP}).out,
      HasSubstr("HIP shows gfx1030, and no gfx1100"));
  EXPECT_THAT(run({file, "--gpu", "gfx1030", "--rocm", "5.0", "--probe", "--virtual"}).out,
              HasSubstr("no libamdhip64 of ROCm 5.0"));
  EXPECT_THAT(run({file, "--probe", "--probe-timeout", "0"}).err, HasSubstr("--probe-timeout"));
}

TEST(ProbeCommand, ALimitOnMemoryIsNoFaultOfTheFile) {
  const Scratch scratch;
  const auto limited = [](const std::string& library, const std::string& file) {
    return shell(fmt::format(
        "ulimit -v 1000000 && '{}' '{}' --gpu gfx1030 --rocm 5.2-debian --probe --virtual --hip-library '{}'",
        GFXCHECK_PROGRAM, file, library));
  };
  if (shell(fmt::format("ulimit -v 1000000 && '{}' --version 2>&1", GFXCHECK_PROGRAM)).exit_code != 0) {
    GTEST_SKIP() << "a sanitized program can't start under the limit";
  }
  for (const ProgramResult& result : {limited(real_hip(), fixture("oracle/gfx1030_v4.co")),
                                      limited(GFXCHECK_FAKE_HIP, scratch.write("a.co", object_saying("do:abort")))}) {
    EXPECT_EQ(result.exit_code, 2) << result.out;
    EXPECT_THAT(result.out, testing::AllOf(HasSubstr("error[not-checked]"), HasSubstr("ulimit -v unlimited")));
  }
  EXPECT_EQ(
      limited(GFXCHECK_FAKE_HIP, scratch.write("b.co", object_saying("do:refuse", "oracle/gfx900_v4.co"))).exit_code,
      1);
}

TEST(ProbeCommand, NoPermissionLeavesARealProbeUnknown) {
  const Machine machine{.origin = Machine::Origin::Local, .gpus = {{{"gfx1030"}}}, .host = Host{.kfd = Access::Denied}};
  const CheckReport report = run_check({.inputs = {{fixture("oracle/gfx1030_v4.co")}},
                                        .machines = {machine},
                                        .hip_library = GFXCHECK_FAKE_HIP,
                                        .probe = {.enabled = true},
                                        .environment = {{"FAKE_NO_GPU", "1"}}});
  EXPECT_EQ(report.verdict, Verdict::Unknown);
  EXPECT_THAT(report.findings.at(0).message, HasSubstr("/dev/kfd"));
  EXPECT_THAT(report.findings.at(0).fixes.back().text, HasSubstr("--virtual"));
}

TEST(ProbeCommand, ALibraryGivesTheReleaseWithoutAProbe) {
  const auto answer = run_json({fixture("oracle/gfx1030_v5.co"), "--gpu", "gfx1030", "--hip-library", real_hip()});
  EXPECT_THAT(answer["results"][0]["rocm"].get<std::string>(), testing::EndsWith("-debian"));
  EXPECT_FALSE(answer["results"][0].contains("probe"));
}

TEST(ProbeCommand, RunsAWheelsOwnRuntimeOnlyWhenAsked) {
  const Scratch scratch;
  const Scratch temporary;
  scratch.write("tree/pkg/lib/libamdhip64.so", read_file(real_hip()));
  scratch.write("tree/pkg/kernels.so", read_fixture("oracle/libtwo_targets.so"));
  const std::string wheel = scratch.path("pkg-1.0-py3-none-any.whl");
  ASSERT_EQ(shell(fmt::format("cd '{}' && python3 -m zipfile -c '{}' pkg", scratch.path("tree"), wheel)).exit_code, 0);

  const auto own = probe_with("bundled", {wheel, "--gpu", "gfx90a"}, {{"TMPDIR", temporary.path()}});
  EXPECT_EQ(own["results"][0]["probe"]["verdict"], "pass") << own;
  EXPECT_EQ(own["results"][0]["probe"]["library"], wheel + "!pkg/lib/libamdhip64.so");
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));

  const auto installed = run_json({scratch.path("tree"), "--gpu", "gfx90a", "--probe", "--virtual"});
  EXPECT_THAT(installed["results"][0]["probe"]["library"].get<std::string>(), testing::Not(HasSubstr(scratch.path())));
  EXPECT_THAT(installed.dump(), HasSubstr("--hip-library bundled"));
}

TEST(ProbeCommand, LeavesNothingBehindHoweverItIsEnded) {
  const Scratch scratch;
  const std::string file = scratch.write("a.co", object_saying("do:litter do:hang"));
  for (const char* signal : {"INT", "KILL"}) {
    const Scratch temporary;
    // The child's number is in the name of the file that it leaves. A zombie has no command line.
    const std::string script = fmt::format(R"sh(
        TMPDIR='{0}' setsid env --default-signal '{1}' '{2}' --gpu gfx1030 --probe --virtual --hip-library '{3}' &
        await() {{ for i in $(seq 3000); do eval "$1" && return; sleep 0.01; done; exit 1; }}
        await 'child=$(find "{0}" -name "left-by-*" | sed "s/.*-//"); [ -n "$child" ]'
        kill -{4} -$!
        await '[ -z "$(ls -A "{0}")" ] && ! grep -qs . /proc/$child/cmdline')sh",
                                           temporary.path(), GFXCHECK_PROGRAM, file, GFXCHECK_FAKE_HIP, signal);
    EXPECT_EQ(shell(script).exit_code, 0) << signal;
  }
}

TEST(ProbeCommand, WorksFromAnInstallThatWasMoved) {
  const Scratch scratch;
  const auto install = [&](const std::string& from, const std::string& to) {
    std::filesystem::create_directories(scratch.path("a b:c/" + to));
    std::filesystem::copy(from, scratch.path("a b:c/" + to));
  };
  install(GFXCHECK_PROGRAM, "bin");
  const std::string command =
      fmt::format("'{}' '{}' --gpu gfx1030 --probe --virtual --hip-library '{}'", scratch.path("a b:c/bin/gfxcheck"),
                  fixture("oracle/gfx1030_v4.co"), real_hip());
  EXPECT_THAT(shell(command).out, HasSubstr("this install of gfxcheck is incomplete"));
  install(probe_program_path(), GFXCHECK_HELPERS_FROM_PREFIX);
  install(virtual_driver_path(), GFXCHECK_HELPERS_FROM_PREFIX);
  EXPECT_EQ(shell(command).exit_code, 0);
}

}  // namespace
}  // namespace gfxcheck::test
