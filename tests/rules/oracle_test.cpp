// Holds the rules against what real HIP runtimes answered: the tables in fixtures/oracle.
#include <gtest/gtest.h>

#include <functional>
#include <map>

#include "commands/check/check.h"
#include "findings/catalogue.h"
#include "helpers/files.h"
#include "helpers/host_library.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> read_table(const std::string& name) {
  const std::vector<std::string> lines = split_list(test::read_fixture("oracle/" + name), "\n");
  const auto header = split(lines.front(), "\t");
  std::vector<Row> rows;
  for (const std::string& line : std::span(lines).subspan(1)) {
    const auto fields = split(line, "\t");
    Row& row = rows.emplace_back();
    for (size_t column = 0; column < header.size(); ++column) row[std::string(header[column])] = fields.at(column);
  }
  return rows;
}

/// By the name of the release that each column stands for. The two builds near 7.0 count only where they agree.
Row answers_by_release(Row row) {
  for (const char* label : {"file", "gpu", "question"}) row.erase(label);
  if (row.contains("near-10.0")) {
    row["10.0"] = row["near-10.0"];
    if (row["near-7.0-a"] == row["near-7.0-b"]) row["7.0"] = row["near-7.0-a"];
  }
  std::erase_if(row, [](const auto& cell) { return cell.first.starts_with("near-"); });
  return row;
}

/// These were built over the comgr of 7.2, so what that decides says nothing of the release.
bool borrowed_comgr(std::string_view release) {
  return release == "7.9" || release == "7.11" || release == "7.13" || release == "10.0";
}

struct Asked {
  Machine machine{.origin = Machine::Origin::Snapshot};
  int node_in_use = 1;
};

/// "gfx1036,gfx1100*", with a star on the one to use.
Asked machine_of(std::string_view description, const Environment& environment = {}) {
  Asked asked;
  asked.machine.environment = environment;
  for (std::string_view gpu : split(description, ",")) {
    const int node = static_cast<int>(asked.machine.gpus.size()) + 1;
    if (gpu.ends_with('*')) {
      asked.node_in_use = node;
      gpu.remove_suffix(1);
    }
    asked.machine.gpus.push_back({.target = with_usual_features(*parse_target_id(gpu)), .node = node});
  }
  return asked;
}

std::string crash_in_tables_words(int outcome) { return "signal:" + std::to_string(-outcome); }

/// In the tables' words, or "unconfirmed".
std::string prediction(const std::string& path, std::string_view gpus, const std::string& release) {
  const Asked asked = machine_of(gpus);
  CheckRequest request{.inputs = {.paths = {path}}, .releases = {release}};
  if (asked.machine.gpus.size() == 1) {
    request.gpus = {std::string(gpus)};
  } else {
    request.machines = {asked.machine};
  }
  const CheckReport report = run_check(request);
  const std::vector<Finding>* findings = &report.findings;
  Verdict verdict = report.verdict;
  for (const Result& result : report.results) {
    if (result.gpu.physical.node != asked.node_in_use) continue;
    findings = &result.findings;
    verdict = result.verdict;
  }
  if (verdict == Verdict::Pass) {
    const bool in_doubt = std::ranges::any_of(*findings, [](const Finding& each) {
      return each.code == Code::CodeObjectVersion && each.severity == Severity::Warning;
    });
    if (in_doubt) return "unconfirmed";
    return path.ends_with(".so") ? "launch:0" : "load:0";
  }
  const Finding& first = findings->front();
  if (verdict != Verdict::Fail || !first.symptom) return std::string(to_string(first.code)) + " without a symptom";
  if (first.symptom->crash) return crash_in_tables_words(contains(first.symptom->text, "abort") ? kAbort : kSegfault);
  return std::string(to_string(first.symptom->stage)) + ":" + std::to_string(first.symptom->hip_error);
}

size_t expect_files_predicted(const std::string& table) {
  size_t compared = 0;
  for (Row& row : read_table(table)) {
    const std::string& file = row["file"];
    const bool is_before_v4 = file.ends_with("_v2.co") || file.ends_with("_v3.co");
    for (const auto& [release, recorded] : answers_by_release(row)) {
      EXPECT_EQ(prediction(test::fixture("oracle/" + file), row["gpu"], release),
                is_before_v4 && borrowed_comgr(release) ? "unconfirmed" : recorded)
          << file << " on " << row["gpu"] << " with " << release;
      ++compared;
    }
  }
  return compared;
}

TEST(Oracle, EveryAnswerOfTheSevenRuntimesIsPredicted) { EXPECT_EQ(expect_files_predicted("measured.tsv"), 101U * 7); }

TEST(Oracle, EveryAnswerOfTheOtherHip7BuildsIsPredicted) {
  constexpr size_t kWhereThoseNear70Differ = 2;
  EXPECT_EQ(expect_files_predicted("recorded-7.tsv"), 101U * 5 - kWhereThoseNear70Differ);
}

/// The questions of behaviours-7.tsv, each as a way to get gfxcheck's answer for a release.
class Behaviours {
 public:
  using Answer = std::function<std::string(const std::string& release)>;

  Behaviours() {
    add_processors();
    add_failures();
    add_two_gpus();
    add_selection();
    add_formats();
    add_kpack();
    add_variables();
  }

  std::map<std::string, Answer> answers;

 private:
  void ask(const std::string& question, const std::string& path, const std::string& gpus) {
    answers[question] = [=](const std::string& release) { return prediction(path, gpus, release); };
  }

  std::string folder() { return std::to_string(answers.size()) + "/"; }

  void load(const std::string& question, const std::string& bytes, const std::string& gpus = "gfx1030") {
    ask(question, scratch_.write(folder() + "module.bin", bytes), gpus);
  }

  void launch(const std::string& question, const std::string& bundle, const std::string& gpus = "gfx1030") {
    ask(question, scratch_.write(folder() + "liba.so", test::host_library({.fatbin = bundle})), gpus);
  }

  void start(const std::string& question, const char* gpus, const Environment& environment = {}) {
    answers[question] = [machine = machine_of(gpus, environment).machine](const std::string& release) {
      const size_t count = visible_gpus(machine, parse_release(release)).size();
      return count == 0 ? "init:100" : "init:0(" + std::to_string(count) + ")";
    };
  }

  static std::string packed(const std::string& bundle, int version = 3) {
    return test::compressed_bundle(bundle, version);
  }

  /// The helpers' objects are of version 4, and generic code is of version 6 with a version of its own.
  static std::string as_generic(const std::string& object) {
    return test::patched(test::patched(object, 8, uint8_t{4}), 51, uint8_t{1});
  }

  static std::string code_for(const std::string& target) {
    return target.ends_with("-generic") ? as_generic(test::object_for(target)) : test::object_for(target);
  }

  static std::string bundle_of(const std::string& target) { return test::bundle({{target, code_for(target)}}); }

  void add_processors() {
    for (const std::string name : {"gfx909", "gfx940", "gfx950", "gfx1153", "gfx1250", "gfx1251"}) {
      load("processor " + name, test::object_for(name), name);
    }
    load("gfx803 with its real doorbell type", test::object_for("gfx803"), "gfx803");
    load("gfx1030 beside that gfx803", test::object_for("gfx1030"), "gfx803,gfx1030*");
    start("the same, gfx803 hidden by ROCR_VISIBLE_DEVICES", "gfx803,gfx1030", {{"ROCR_VISIBLE_DEVICES", "1"}});
  }

  void add_failures() {
    const std::string other = test::bundle_for({"gfx1100"});
    const std::string refused = test::bundle({{"gfx1030", test::broken_object_for("gfx1030")}});
    load("no entry, plain: load", other);
    load("hipModuleLoad: no entry", other);
    launch("no entry, plain: launch", other);
    launch("no entry: launch twice", other);
    load("no entry, compressed: load", packed(other));
    launch("no entry, compressed: launch", packed(other));
    load("refused: load", refused);
    launch("refused: launch", refused);
    ask("kernel missing from the object: launch", test::fixture("launch/libfor_one_gpu.so"), "gfx1030");
    answers["no entry: late launch"] = [](const std::string& release) {
      const int outcome = parse_release(release).late_no_entry;
      return outcome < 0 ? crash_in_tables_words(outcome) : "launch:" + std::to_string(outcome);
    };
    answers["gap: another bundle's kernel"] = [](const std::string& release) {
      return parse_release(release).gaps_spread ? "broken" : "launch:0";
    };
  }

  void add_two_gpus() {
    const std::string plain = test::bundle_for({"gfx1100"});
    const Row bundles{{"plain", plain}, {"z3", packed(plain)}, {"generic", bundle_of("gfx11-generic")}};
    for (const auto& [kind, bundle] : bundles) {
      launch(kind + ": GPU without code second, launch on first", bundle, "gfx1100*,gfx1036");
      launch(kind + ": GPU without code second, launch on it", bundle, "gfx1100,gfx1036*");
      launch(kind + ": GPU without code first, launch on second twice", bundle, "gfx1036,gfx1100*");
    }
  }

  void add_selection() {
    const std::string vega = bundle_of("gfx9-generic");
    load("gfx9-generic on gfx906: load", vega, "gfx906");
    launch("gfx9-generic on gfx906: launch", vega, "gfx906");
    load("gfx9-generic on gfx906, compressed: load", packed(vega), "gfx906");
    for (const std::string gpu : {"gfx1152", "gfx1153"}) {
      load("gfx11-generic on " + gpu + ": load", bundle_of("gfx11-generic"), gpu);
    }
    load("broken generic first, sound exact second (0 = exact wins)",
         test::bundle({{"gfx10-3-generic", as_generic(test::broken_object_for("gfx10-3-generic"))},
                       {"gfx1030", test::object_for("gfx1030")}}));
    test::Entries many(80, {"gfx900", test::object_for("gfx900")});
    many.front() = {"gfx1030", test::object_for("gfx1030")};
    load("table over 4096 bytes, entry early", test::bundle(many));
  }

  void add_formats() {
    const std::string stripped = test::read_fixture("oracle/stripped.co");
    load("stripped, bare", stripped);
    load("no .symtab but .strtab, bare", test::read_fixture("conformance/no_symbol_table.co"));
    load("stripped, in a bundle: load", test::bundle({{"gfx1030", stripped}}));
    launch("stripped, in a bundle: launch", test::bundle({{"gfx1030", stripped}}));
    load("v3 object", test::read_fixture("oracle/gfx1030_v3.co"));
    for (const int version : {1, 2, 3}) {
      load("compressed v" + std::to_string(version) + " zstd", packed(test::bundle_for({"gfx1030"}), version));
    }
  }

  void kpack(const std::string& question, const std::vector<std::string>& archives, const std::string& gpus) {
    for (const std::string& target : archives) {
      scratch_.write(folder() + ".kpack/a_" + target + ".kpack",
                     test::kpack_archive({{"lib/liba.so#0", {{target, code_for(target)}}}}, false));
    }
    const std::string library = test::kpack_library("lib/liba.so", {"../.kpack/a_@GFXARCH@.kpack"}, 1);
    ask("kpack: " + question, scratch_.write(folder() + "lib/liba.so", library), gpus);
  }

  void add_kpack() {
    kpack("archive present", {"gfx1030"}, "gfx1030");
    kpack("no archive, twice", {"gfx1100"}, "gfx1030");
    kpack("generic archive", {"gfx10-3-generic"}, "gfx1030");
    kpack("gfx9-generic on gfx906", {"gfx9-generic"}, "gfx906");
    kpack("two GPUs, both archives, launch on first", {"gfx1030", "gfx1100"}, "gfx1030*,gfx1100");
    kpack("two GPUs, both archives, launch on second", {"gfx1030", "gfx1100"}, "gfx1030,gfx1100*");
    kpack("first GPU has no archive, launch on second", {"gfx1100"}, "gfx1030,gfx1100*");
    kpack("first GPU has no archive, launch on it", {"gfx1100"}, "gfx1030*,gfx1100");
  }

  void add_variables() {
    const std::string plain(kOverrideVariable);
    start("override 10.3.0 on gfx1031", "gfx1031", {{plain, "10.3.0"}});
    start("override 10.3.0 on gfx1100", "gfx1100", {{plain, "10.3.0"}});
    start("override 11.0.0 on gfx1102 beside gfx1036", "gfx1102,gfx1036", {{plain, "11.0.0"}});
    start("the same, gfx1036 hidden by ROCR_VISIBLE_DEVICES", "gfx1102,gfx1036",
          {{plain, "11.0.0"}, {"ROCR_VISIBLE_DEVICES", "0"}});
    start("the same as HSA_OVERRIDE_GFX_VERSION_1", "gfx1102,gfx1036", {{plain + "_1", "11.0.0"}});
    start("empty override", "gfx1030", {{plain, ""}});
  }

  test::Scratch scratch_;
};

/// gfxcheck doesn't say what hipFuncGetAttributes gives, whether SPIR-V will compile, or how HIP takes a file without
/// GPU code. The versions have a test of their own.
bool is_beyond_a_verdict(std::string_view question) {
  return contains(question, "hipFuncGetAttributes") || question.starts_with("SPIR-V only") || question == "version" ||
         question == "hipModuleLoad: empty" || question == "hipModuleLoad: text" ||
         question == "hipModuleLoad: host library";
}

TEST(Oracle, EveryBehaviourOfHip7IsPredicted) {
  const Behaviours behaviours;
  for (Row& row : read_table("behaviours-7.tsv")) {
    const std::string& question = row["question"];
    if (is_beyond_a_verdict(question)) continue;
    const auto answer = behaviours.answers.find(question);
    if (answer == behaviours.answers.end()) {
      ADD_FAILURE() << "no case for: " << question;
      continue;
    }
    for (const auto& [release, recorded] : answers_by_release(row)) {
      // Of several calls, the first is the one that the user sees fail.
      const std::string first = recorded.substr(0, recorded.find(' '));
      EXPECT_EQ(answer->second(release), question == "v3 object" && borrowed_comgr(release) ? "unconfirmed" : first)
          << question << " with " << release;
    }
  }
}

TEST(Oracle, AnObjectThatKeepsOnlyItsStringTableIsRefusedWithoutACrash) {
  const std::string path = test::fixture("conformance/no_symbol_table.co");
  EXPECT_EQ(prediction(path, "gfx1030", "5.7-debian"), "load:303");
  EXPECT_EQ(prediction(path, "gfx1030", "6.3"), "load:209");
}

TEST(Oracle, EachBuildReportsTheHipVersionOfItsRow) {
  for (const auto& [release, recorded] : answers_by_release(read_table("behaviours-7.tsv").front())) {
    const auto number = static_cast<int>(parse_unsigned(split(recorded, "()").at(1)).value());
    EXPECT_EQ(parse_release(release).hip_version, (RocmVersion{number / 10'000'000, number / 100'000 % 100}))
        << release;
  }
}

}  // namespace
}  // namespace gfxcheck
