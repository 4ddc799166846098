#include "helpers/checking.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck::test {
namespace {

json supports(Words words, const Environment& environment = {}) {
  words.insert(words.begin(), "supports");
  return run_json(std::move(words), environment);
}

json row_of(const json& table, const std::string& gpu) {
  for (const json& row : table.at("gpus")) {
    if (row.at("gpu") == gpu) return row;
  }
  return nullptr;
}

/// The status that one of `check`'s results stands for, worked out from its JSON alone.
std::string status_in(const json& result) {
  bool is_whole = true;
  for (const json& finding : result.at("findings")) {
    const json way_round = fix(finding, "override");
    if (!way_round.is_null() && way_round.at("risk") == "safe") return "override";
    is_whole = is_whole && !finding.contains("lost_part") && !finding.contains("exemption");
  }
  if (result.at("verdict") == "pass") return is_whole ? "works" : "partly";
  return result.at("verdict") == "fail" ? "no" : "unknown";
}

TEST(Supports, EveryCellAgreesWithCheck) {
  const Words order{"no", "unknown", "override", "partly", "works"};
  const auto rank = [&](const std::string& status) { return std::ranges::find(order, status) - order.begin(); };
  const std::string releases = "5.7,6.0,6.3,6.4,7.0";
  std::set<std::string> statuses;
  for (const char* name :
       {"libvector.so", "liboptional_part_lacks_gfx1030.so", "libone_bundle_lacks_gfx90a.so", "oracle/libgeneric.so",
        "oracle/libxnack_off.so", "device_libraries_missing.co", "norm.dll"}) {
    const json table = supports({fixture(name), "--rocm", releases});
    EXPECT_EQ(table["exit_code"], 0) << name;
    for (const json& row : table["gpus"]) {
      SCOPED_TRACE(fmt::format("{} {}", name, row.dump()));
      const std::string claimed = row["status"];
      statuses.insert(claimed);
      std::set<std::string> faulted;
      size_t matches = 0;
      const json report = check(fixture(name), row["gpu"], releases);
      for (const json& result : report["results"]) {
        const std::string status = status_in(result);
        EXPECT_LE(rank(status), rank(claimed)) << result["rocm"];
        matches += status == claimed ? 1 : 0;
        if (has(row["rocm"], result["rocm"])) {
          EXPECT_EQ(status, claimed) << result["rocm"];
        }
        // One is left out only for a warning that it may not load.
        if (status == "works" && !has(row["rocm"], result["rocm"])) {
          EXPECT_THAT(result["findings"], Not(IsEmpty())) << result["rocm"];
        }
        for (const json& finding : result["findings"]) faulted.insert(finding["path"]);
      }
      EXPECT_GT(matches, 0U);
      EXPECT_EQ(row["rocm"].empty(), claimed == "no");
      EXPECT_THAT(row["limited_by"].get<Words>(), testing::IsSubsetOf(faulted));
    }
  }
  EXPECT_THAT(statuses, testing::IsSupersetOf({"works", "partly", "override", "no"}));
}

TEST(Supports, ARangeHasBothEnds) {
  const json table = supports({fixture("libvector.so")}, {{"CI", "true"}});
  EXPECT_THAT(row_of(table, "gfx1030")["rocm"], ElementsAre("6.0", "6.1", "6.2", "6.3", "6.4"));
  EXPECT_EQ(row_of(table, "gfx1031")["override"], "10.3.0");
  EXPECT_THAT(row_of(table, "gfx1201")["limited_by"], ElementsAre(fixture("libvector.so")));
  EXPECT_THAT(run({"supports", fixture("libvector.so")}).out, testing::ContainsRegex("gfx90a .* 6.0 to 6.4 +works"));

  const Scratch scratch;
  const json dropped = row_of(supports({scratch.write("a.co", object_for("gfx940"))}), "gfx940");
  EXPECT_EQ(dropped["rocm"].front(), "5.7");
  EXPECT_EQ(dropped["rocm"].back(), "6.4");
}

TEST(Supports, ListsOldGpusAndOtherSettingsOnlyForCodeThatIsThere) {
  const Scratch scratch;
  const json table =
      supports({scratch.write("a", bundle_for({"gfx900", "gfx90a:xnack+", "gfx908:xnack+", "gfx908:xnack-"}))});
  EXPECT_EQ(row_of(table, "gfx900")["status"], "works");
  EXPECT_EQ(row_of(table, "gfx90a")["status"], "no");
  EXPECT_EQ(row_of(table, "gfx90a:xnack+")["status"], "works");
  for (const char* gpu : {"gfx803", "gfx908:xnack+"}) EXPECT_EQ(row_of(table, gpu), nullptr) << gpu;
}

TEST(Supports, ARiskyOverrideIsNone) {
  EXPECT_EQ(supports({fixture("oracle/libgfx1100_only.so"), "--gpu", "RX 7600"})["gpus"][0]["status"], "no");
}

TEST(Supports, NamesTheLimitByPackage) {
  const Scratch scratch;
  const Words wheels{
      scratch.write("wide-1.0-py3-none-any.whl", zip({{"wide/a.so", library_for({"gfx90a", "gfx1100"})}})),
      scratch.write("narrow-1.0-py3-none-any.whl", zip({{"narrow/b.so", library_for({"gfx90a"})}}))};
  const json row = supports({wheels[0], wheels[1], "--gpu", "gfx1100", "--by-package"})["gpus"][0];
  EXPECT_THAT(row["limited_by"], ElementsAre(wheels[1] + "!narrow/b.so"));
  EXPECT_EQ(row["limits"][0]["name"], "narrow");
  EXPECT_EQ(row["packages"], json::parse(R"([{"name":"narrow","status":"no"},{"name":"wide","status":"works"}])"));
  EXPECT_THAT(run({"supports", wheels[0], wheels[1], "--gpu", "gfx90a,gfx1100", "--by-package"}).out,
              testing::ContainsRegex("narrow +works +no\n"));
}

TEST(Supports, SettingsExemptButDoNotNarrow) {
  const Scratch scratch;
  const std::string config =
      scratch.write("gfxcheck.toml", "gpus = 'gfx90a'\nrocm = 6.2\n[[exempt]]\npath = 'libxnack_off.so'\nreason = 'r'");
  const json table =
      supports({fixture("oracle/libtwo_targets.so"), fixture("oracle/libxnack_off.so"), "--config", config});
  EXPECT_EQ(row_of(table, "gfx1030")["status"], "partly");
  EXPECT_GT(row_of(table, "gfx90a")["rocm"].size(), 1U);
  EXPECT_THAT(table["findings"], IsEmpty());
}

TEST(Supports, WhatCouldNotBeReadNeverWorks) {
  const Scratch scratch;
  const json table =
      supports({fixture("libvector.so"), scratch.write("cut.so", read_fixture("libvector.so").substr(0, 9000))});
  EXPECT_EQ(table["exit_code"], 2);
  EXPECT_THAT(codes(table), ElementsAre("corrupt-input"));
  for (const char* gpu : {"gfx1030", "gfx1031"}) EXPECT_EQ(row_of(table, gpu)["status"], "unknown");
  EXPECT_EQ(row_of(table, "gfx1100")["status"], "no");
}

}  // namespace
}  // namespace gfxcheck::test
