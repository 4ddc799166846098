// A GPU's verdict rests on the files alone. Deployments are made at random, from seeds so that a failure repeats.
#include <random>

#include "commands/check/check.h"
#include "findings/catalogue.h"
#include "helpers/checking.h"
#include "support/ranges.h"
#include "support/text.h"
#include "verdict/judge.h"

namespace gfxcheck::test {
namespace {

constexpr unsigned kDeployments = 40;
const Words kAskedGpus{"gfx1030", "gfx1031", "gfx90a", "gfx90a:xnack+", "gfx1100", "gfx1101"};
const Words kAskedReleases{"5.7-debian", "6.3", "7.2"};

/// Libraries, folders of kernel files and rocBLAS, mostly sound and now and then not.
class RandomDeployment {
 public:
  explicit RandomDeployment(unsigned seed) : random_(seed) {}

  Entries files() {
    Entries files;
    if (one_in(2)) files.emplace_back("lib/libapp.so", host_library({.fatbin = some_bundle()}));
    if (one_in(3)) add_rocblas(files);
    if (one_in(2) || files.empty()) add_kernel_files(files);
    return files;
  }

 private:
  bool one_in(unsigned count) { return random_() % count == 0; }

  Words some_targets() {
    Words targets{"gfx1030", "gfx1031", "gfx90a:xnack-", "gfx90a:xnack+", "gfx1100", "gfx1101"};
    std::ranges::shuffle(targets, random_);
    targets.resize(2 + random_() % 4);
    return targets;
  }

  std::string some_object(const std::string& target) {
    return one_in(6) ? broken_object_for(target) : object_for(target);
  }

  std::string some_bundle() {
    Entries entries;
    for (const std::string& target : some_targets()) entries.emplace_back(target, some_object(target));
    return one_in(3) ? compressed_bundle(bundle(entries), 2) : bundle(entries);
  }

  void add_kernel_files(Entries& files) {
    const bool in_folders = one_in(2);
    for (const std::string& target : some_targets()) {
      const std::string name = replace_all(target, ":", "-");
      const std::string content = one_in(8) ? some_bundle() : some_object(target);
      files.emplace_back(in_folders ? "kernels/" + name + "/k.co" : "kernels/k_" + name + ".co", content);
    }
  }

  void add_rocblas(Entries& files) {
    const Words all{"gfx1030", "gfx1031", "gfx90a", "gfx1100", "gfx1101"};
    files.emplace_back("lib/librocblas.so.4", library_for(all, {.soname = "librocblas.so.4"}));
    const std::string folder = "lib/rocblas/library/";
    for (const std::string& processor : all) {
      if (one_in(3)) continue;
      const std::string stem = "TensileLibrary_H_" + processor;
      files.emplace_back(folder + "TensileLibrary_lazy_" + processor + ".dat", tensile_root({stem}));
      files.emplace_back(folder + stem + ".dat", tensile_leaf(true, false));
      files.emplace_back(folder + "Kernels.so-000-" + processor + ".hsaco", object_for(processor));
      for (const std::string& suffix : processor == "gfx90a" ? Words{"-xnack-", "-xnack+"} : Words{""}) {
        if (!one_in(5)) files.emplace_back(folder + stem + suffix + ".co", some_object(processor));
      }
    }
  }

  std::mt19937 random_;
};

/// For each GPU and release, the verdict and the codes of its errors.
using Outcomes = std::map<std::string, std::set<std::string>>;

Outcomes outcomes_of(const CheckReport& report) {
  Outcomes outcomes;
  for (const Result& result : report.results) {
    std::set<std::string>& outcome = outcomes[result.gpu_name() + " " + result.rocm.release.name];
    outcome.emplace(to_string(result.verdict));
    for (const Finding& finding : result.findings) {
      if (finding.severity == Severity::Error) outcome.emplace(to_string(finding.code));
    }
  }
  return outcomes;
}

CheckRequest request_for(const Words& paths, const Words& gpus = kAskedGpus) {
  return {.inputs = {.paths = paths, .jobs = 1}, .gpus = gpus, .releases = kAskedReleases};
}

Outcomes outcomes_for(const Words& paths, const Words& gpus = kAskedGpus) {
  return outcomes_of(run_check(request_for(paths, gpus)));
}

class Independence : public testing::Test {
 protected:
  /// A folder or, for every third seed, an archive, which is read in one pass.
  std::string deployment(unsigned seed, const std::string& parent = "plain") const {
    const Entries files = RandomDeployment(seed).files();
    const std::string path = fmt::format("{}/app{}", parent, seed);
    return seed % 3 == 0 ? scratch_.write(path + ".tar", tar(files)) : unpack(scratch_, path, files);
  }

  Scratch scratch_;
};

TEST_F(Independence, TheDeploymentsPassAndFailInManyWays) {
  std::set<std::string> seen;
  for (unsigned seed = 0; seed < kDeployments; ++seed) {
    for (const auto& [asked, outcome] : outcomes_for({deployment(seed)})) seen.insert(outcome.begin(), outcome.end());
  }
  EXPECT_THAT(seen, testing::IsSupersetOf({"pass", "fail", "target-missing", "feature-mismatch", "undefined-symbol",
                                           "kernel-library-missing"}));
  EXPECT_THAT(seen, Not(testing::Contains("not-checked")));
}

TEST_F(Independence, AVerdictIsTheSameUnderAFullReadAndWhateverOtherGpusAreAsked) {
  for (unsigned seed = 0; seed < kDeployments; ++seed) {
    const Words paths{deployment(seed)};
    Outcomes one_by_one;
    for (const std::string& gpu : kAskedGpus) one_by_one.merge(outcomes_for(paths, {gpu}));
    EXPECT_EQ(one_by_one, outcomes_for(paths)) << "seed " << seed;

    const Question question{.machines = named_machines(kAskedGpus), .releases = parse_release_lists(kAskedReleases)};
    CollectRequest everything{.plan = {.depth = ReadPlan::Depth::Everything}, .follow_references = true};
    for (const Machine& machine : question.machines) everything.plan.gpus.push_back(machine.gpus[0].target);
    EXPECT_EQ(one_by_one, outcomes_of(judge(read_inputs({.paths = paths}, everything), question))) << "seed " << seed;
  }
}

TEST_F(Independence, AVerdictIsTheSameInAnyOrderOfInputs) {
  for (unsigned seed = 0; seed < kDeployments; seed += 4) {
    const std::string wheel_name = fmt::format("demo{}-1.0-py3-none-any.whl", seed);
    Words paths{deployment(seed), deployment(seed + 1),
                scratch_.write("a" + wheel_name, wheel(RandomDeployment(seed + 2).files(), "a")),
                scratch_.write("b" + wheel_name, wheel(RandomDeployment(seed + 3).files(), "b"))};
    const Outcomes forwards = outcomes_for(paths);
    std::ranges::reverse(paths);
    EXPECT_EQ(forwards, outcomes_for(paths)) << "seed " << seed;
  }
}

TEST_F(Independence, AVerdictIsTheSameUnderAnyParentFolder) {
  const Words parents{"home/test", "triton-demo", "triton", "hipblaslt", "rocblas", "aiter", "gfx942", "a!b", "tests"};
  for (unsigned seed = 0; seed < kDeployments; seed += 4) {
    const Outcomes plain = outcomes_for({deployment(seed)});
    for (const std::string& parent : parents) {
      EXPECT_EQ(outcomes_for({deployment(seed, parent)}), plain) << "seed " << seed << " under " << parent;
    }
  }
}

TEST_F(Independence, EveryOverrideAndXnackModeThatIsOfferedPasses) {
  size_t offers = 0;
  for (unsigned seed = 0; seed < kDeployments; ++seed) {
    const Words paths{deployment(seed)};
    for (const Result& result : run_check(request_for(paths)).results) {
      for (const Finding& finding : result.findings) {
        for (const Fix& fix : finding.fixes) {
          const bool is_override = fix.action == Action::Override;
          if (!is_override && !contains(fix.text, kXnackVariable)) continue;
          ++offers;
          const Machine changed{
              .gpus = {result.gpu.physical},
              .environment = {{std::string(is_override ? kOverrideVariable : kXnackVariable), fix.value}}};
          const CheckReport again =
              run_check({.inputs = {.paths = paths}, .releases = {result.rocm.release.name}, .machines = {changed}});
          EXPECT_EQ(again.verdict, Verdict::Pass) << "seed " << seed << ", " << result.gpu_name() << ": " << fix.text;
        }
      }
    }
  }
  EXPECT_GT(offers, kDeployments);
}

}  // namespace
}  // namespace gfxcheck::test
