#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

#include "helpers/run.h"
#include "rocm/override.h"
#include "rocm/release.h"
#include "rocm/target_id.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

using test::shell;
using Names = std::set<std::string>;

bool installed(const std::string& tool) { return shell("command -v " + tool).exit_code == 0; }

// The ELF header's e_flags for an empty file, or nothing if clang refuses the target id.
std::optional<uint32_t> flags_from(const std::string& clang, const std::string& target) {
  const auto result = shell(
      fmt::format("{} --target=amdgcn-amd-amdhsa -mcpu={} -x assembler -c /dev/null -o - 2>/dev/null", clang, target));
  constexpr size_t kFlagsOffset = 48;
  if (result.exit_code != 0 || result.out.size() < kFlagsOffset + 2) return std::nullopt;
  const auto byte = [&](size_t at) { return uint32_t{static_cast<unsigned char>(result.out[kFlagsOffset + at])}; };
  return byte(0) | (byte(1) << 8U);
}

Names processors_of(const std::string& llc) {
  Names known;
  for (const std::string& line : split_list(shell(llc + " -mtriple=amdgcn -mcpu=help </dev/null 2>&1").out, "\n")) {
    if (line.starts_with("gfx") && !line.starts_with("gfx6") && line.ends_with(" processor.")) {
      known.insert(line.substr(0, line.find(' ')));
    }
  }
  return known;
}

void expect_clang_agrees(const std::string& clang, const Processor& processor) {
  const std::string name(processor.name);
  const auto flags = flags_from(clang, name);
  ASSERT_TRUE(flags) << clang << " refuses " << name;
  EXPECT_EQ(*flags & 0xffU, processor.elf_machine) << name;
  // A feature sets its bits. The reverse needs a second run: gfx1250 has bits for one that its id can't name.
  for (const auto& [trait, bits, feature] : {std::tuple{kXnack, 0x300U, ":xnack+"}, {kSramecc, 0xc00U, ":sramecc+"}}) {
    const bool has_bits = (*flags & bits) != 0;
    EXPECT_TRUE(processor.has(trait) ? has_bits : !has_bits || !flags_from(clang, name + feature)) << name << feature;
  }
}

// The table may be newer than the LLVM at hand, and keeps processors that LLVM has dropped. 19 is the last to have
// them.
TEST(ProcessorTable, HasWhatEachLlvmAtHandHasFromGfx700On) {
  Names compared;
  for (const std::string version : {"23", "22", "19"}) {
    if (!installed("llc-" + version) || !installed("clang-" + version)) continue;
    for (const std::string& name : processors_of("llc-" + version)) {
      if (!compared.insert(name).second) continue;
      ASSERT_NE(find_processor(name), nullptr) << name << " of LLVM " << version;
      expect_clang_agrees("clang-" + version, *find_processor(name));
    }
  }
  if (compared.empty()) GTEST_SKIP() << "needs llc and clang of LLVM 19, 22 or 23";
}

TEST(ProcessorTable, HasTheValuesOfLlvm23) {
  const std::tuple<const char*, int, uint32_t> rows[] = {
      {"gfx942", 0x4c, 65536},          {"gfx950", 0x4f, 163840},          {"gfx1154", 0x57, 65536},
      {"gfx1170", 0x5d, 65536},         {"gfx1171", 0x5e, 65536},          {"gfx1172", 0x5c, 65536},
      {"gfx1250", 0x49, 327680},        {"gfx1251", 0x5a, 327680},         {"gfx1310", 0x50, 65536},
      {"gfx11-7-generic", 0x62, 65536}, {"gfx12-5-generic", 0x5b, 327680}, {"gfx13-generic", 0x63, 65536}};
  for (const auto& [name, number, lds_bytes] : rows) {
    EXPECT_EQ(processor_for_elf_machine(number), find_processor(name)) << name;
    EXPECT_EQ(find_processor(name)->lds_bytes, lds_bytes) << name;
  }
}

TEST(ProcessorTable, RowsReferToRowsAndSpellTheirVersions) {
  for (const Processor& processor : all_processors()) {
    EXPECT_EQ(processor_for_elf_machine(processor.elf_machine), &processor);
    EXPECT_TRUE(processor.has(kGeneric) || processor_name(gfx_version(processor)) == processor.name) << processor.name;
    for (const std::string_view other : {processor.generic, processor.safe_stand_in}) {
      EXPECT_TRUE(other.empty() || find_processor(other) != nullptr) << other;
    }
  }
  EXPECT_EQ(to_string(gfx_version(*find_processor("gfx90a"))), "9.0.10");
  EXPECT_EQ(find_processor(processor_name({1, 0, 48})), nullptr);
}

TEST(TargetId, ReadsFeaturesInEitherOrderAndWritesThemInOne) {
  EXPECT_EQ(to_string(parse_target_id("gfx90a:xnack-:sramecc+").value()), "gfx90a:sramecc+:xnack-");
  for (const char* text : {"", ":xnack+", "gfx90a:", "gfx90a:xnack", "gfx90a:ecc+", "gfx90a:xnack+:xnack+"}) {
    EXPECT_FALSE(parse_target_id(text)) << text;
  }
}

TEST(TargetId, CodeFitsUnlessItFixesAFeatureOtherwise) {
  const TargetId gpu = with_usual_features({"gfx90a"});
  EXPECT_EQ(to_string(gpu), "gfx90a:sramecc+:xnack-");
  EXPECT_EQ(short_name(gpu), "gfx90a");
  EXPECT_EQ(to_string(with_usual_features({"gfx1030", Feature::On, Feature::On})), "gfx1030");
  EXPECT_TRUE(features_fit({"gfx90a"}, gpu));
  EXPECT_TRUE(features_fit({"gfx90a", Feature::On, Feature::Off}, gpu));
  EXPECT_FALSE(features_fit({"gfx90a", Feature::Any, Feature::On}, gpu));
  EXPECT_FALSE(features_fit({"gfx90a", Feature::Off, Feature::Any}, gpu));
}

TEST(Release, ReadsNamesAsPeopleTypeThem) {
  for (const char* text : {"6.2", "6.2.4", " ROCm 6.2 ", "rocm-6.2.1", "rocm6.2", "v6.2", "6.2.41134-65d174c3e"}) {
    EXPECT_EQ(parse_release(text).name, "6.2") << text;
  }
  EXPECT_TRUE(parse_release("5.7.1-Debian").processor_fallback);
  EXPECT_FALSE(parse_release("5.7").processor_fallback);
  for (const char* text : {"", "6", "4.5", "6.9", "6.2x", "6.1-debian", "latest", "8.4", "9.0", "62.4", "8.x"}) {
    EXPECT_THROW(parse_release(text), UsageError) << text;
  }
}

TEST(Release, EverySevenStaysAcceptedAndStaysASeven) {
  for (int minor = 0; minor < 100; ++minor) {
    const std::string name = fmt::format("7.{}", minor);
    EXPECT_EQ(parse_release(name).name, name);
    EXPECT_EQ(parse_release(name).hip_soname(), 7);
  }
  EXPECT_EQ(parse_release("7.x").name, "7.14");
  EXPECT_EQ(parse_release("10.0.1").hip_soname(), 7);
  EXPECT_EQ(parse_release("7.15").version, parse_release("10.0").version) << "it is the number of that release's HIP";
  EXPECT_EQ(parse_release("10.40").basis, Basis::Assumed);
}

TEST(Release, OnlyARuntimeThatWasRunCountsAsMeasured) {
  Names measured;
  for (const Release& release : all_releases()) {
    if (release.basis == Basis::Measured) measured.insert(release.name);
  }
  EXPECT_EQ(measured, (Names{"5.2-debian", "5.7-debian", "6.0", "6.1", "6.3", "6.4-debian", "7.2-debian"}));
}

TEST(Release, AnUnlistedVersionBorrowsItsOlderNeighboursRules) {
  const Release release = release_for({6, 5}).value();
  EXPECT_EQ(release.name, "6.5");
  EXPECT_EQ(release.basis, Basis::Assumed);
  EXPECT_EQ(release.module.no_entry, parse_release("6.4").module.no_entry);
  EXPECT_FALSE(release.debian);
  EXPECT_FALSE(release_for({4, 5}));
}

TEST(Release, KnowsAProcessorFromItsFirstReleaseToItsLast) {
  const Processor& early_mi300 = *find_processor("gfx940");
  EXPECT_FALSE(parse_release("5.6").knows(early_mi300));
  EXPECT_TRUE(parse_release("5.7").knows(early_mi300));
  EXPECT_TRUE(parse_release("6.4").knows(early_mi300));
  EXPECT_FALSE(parse_release("7.0").knows(early_mi300));
}

TEST(Override, TakesThreeDecimalNumbersAndNothingElse) {
  EXPECT_EQ(parse_override("10.3.0"), (GfxVersion{10, 3, 0}));
  EXPECT_EQ(parse_override(" 9.0.10"), (GfxVersion{9, 0, 10}));
  for (const char* text : {"", "10.3", "10.3.0 ", "10.3.0.0", "9.0.a", "gfx1030", "\"10.3.0\"", "64.0.0"}) {
    EXPECT_FALSE(parse_override(text)) << text;
  }
}

TEST(Override, AdviceOffersOnlyTheSafePairsAndRiskyOnesWithinGfx11) {
  Names safe;
  for (const Processor& physical : all_processors()) {
    for (const Processor* posed_as : override_candidates(physical)) {
      const OverrideRisk risk = override_risk(physical, *posed_as);
      if (risk == OverrideRisk::Safe) safe.insert(fmt::format("{}>{}", physical.name, posed_as->name));
      const bool within_gfx11 = physical.name.starts_with("gfx11") && posed_as->name.starts_with("gfx11");
      EXPECT_EQ(risk, within_gfx11 ? OverrideRisk::Risky : OverrideRisk::Safe) << physical.name;
    }
  }
  EXPECT_EQ(safe, (Names{"gfx902>gfx900", "gfx90c>gfx900", "gfx1011>gfx1010", "gfx1012>gfx1010", "gfx1013>gfx1010",
                         "gfx1031>gfx1030", "gfx1032>gfx1030", "gfx1033>gfx1030", "gfx1034>gfx1030", "gfx1035>gfx1030",
                         "gfx1036>gfx1030", "gfx1200>gfx1201", "gfx1201>gfx1200"}));
}

TEST(Override, AnotherInstructionSetIsHarmful) {
  for (const auto& [physical, posed_as] : {std::pair{"gfx1010", "gfx1030"}, std::pair{"gfx90a", "gfx900"},
                                           std::pair{"gfx1100", "gfx1030"}, std::pair{"gfx1201", "gfx1100"}}) {
    EXPECT_EQ(override_risk(*find_processor(physical), *find_processor(posed_as)), OverrideRisk::Harmful) << physical;
  }
}

}  // namespace
}  // namespace gfxcheck
