#include "helpers/fuzz_targets.h"

#include <nlohmann/json.hpp>

#include "cli/program.h"
#include "codeobject/demangle.h"
#include "commands/check/check.h"
#include "commands/check/check_report.h"
#include "container/objects.h"
#include "container/read_file.h"
#include "helpers/files.h"
#include "inventory/loader/search_path.h"
#include "rocm/names/gpu_name.h"
#include "rocm/names/name_tag.h"
#include "support/text.h"
#include "support/usage_error.h"
#include "verdict/judge.h"
#include "verdict/reading_plan.h"

namespace gfxcheck::test {
namespace {

/// Small, so that a mutated size is refused rather than inflated.
constexpr uint64_t kMostInflated = 4U << 20U;

void read_and_judge(std::string_view input, std::string_view name) {
  static const Question question{named_machines({"gfx1030,gfx90a"}), parse_release_lists({"5.7-debian,6.4"})};
  const Bytes bytes =
      input.size() % 3 == 0 ? file_like_bytes(too_long_to_read_whole(input)) : memory_bytes(std::string(input));
  ReadPlan plan = reading_plan_for({question.machines[0].gpus[0].target, question.machines[1].gpus[0].target});
  if (input.size() % 2 == 0) plan.depth = ReadPlan::Depth::Everything;
  plan.host_symbols = true;
  plan.limits.inflated = kMostInflated;
  Inventory inventory{.inputs = {{.paths = {ShownPath("input")}}}};
  const auto contents = std::make_shared<FileContents>(read_file_contents(bytes, name, plan));
  inventory.files.push_back({.path = ShownPath("input"), .named = true, .contents = contents});
  const CheckReport report = judge(inventory, question);
  if (!contents->problems.empty() && report.verdict == Verdict::Pass) throw std::logic_error("a damaged file passed");
  check_text(report, Style{});

  ObjectOpener opener(bytes, plan.limits);
  for (const LoadUnit& unit : contents->units) {
    for (const CodeObject& object : unit.objects) {
      if (object.contents && !is_code_object(opener.open(object).peek(0, kElfHeaderSize))) {
        throw std::logic_error("a code object is not where the reader says");
      }
    }
  }
}

void read_any_file(std::string_view input) { read_and_judge(input, "input"); }

void read_side_file(std::string_view input) {
  for (const char* name : {"TensileLibrary.dat", "TensileLibrary.yaml", "TensileLibrary.dat.zlib"})
    read_and_judge(input, name);
}

/// Runs the command line with the input as a file in place of "FILE".
void run_with_file(std::string_view input, std::vector<std::string> words) {
  static const Scratch scratch;
  std::ranges::replace(words, std::string("FILE"), scratch.write("input", input));
  words.insert(words.end(), {"--format", "json"});
  const ProgramResult result = run_program(words, {});
  const auto document = nlohmann::json::parse(result.out);
  if (result.err.starts_with("gfxcheck: internal error")) throw std::logic_error(result.err);
  if (document.contains("verdict") && (document["verdict"] == "pass") != (result.exit_code == 0)) {
    throw std::logic_error("the exit code belies the verdict");
  }
}

void run_pipeline(std::string_view input) {
  std::vector<std::string> words{"FILE", "--jobs", "1", "--max-inflated", std::to_string(kMostInflated)};
  if (input.size() % 4 != 3) words.insert(words.end(), {"--gpu", "gfx1030,gfx1031"});
  run_with_file(input, std::move(words));
}

void read_names(std::string_view input) {
  const std::string text(input.substr(0, 2048));
  demangle(text);
  targets_in_name(text);
  find_product_mentions(text);
  parse_loader_cache(input);
  try {
    if (input.size() % 2 == 0) parse_gpu_list(text);
    parse_release_lists({text});
  } catch (const UsageError&) {
    return;
  }
}

// Files are told by content, so the first four differ only in their seeds.
constexpr FuzzTarget kTargets[] = {
    {"object", read_any_file},
    {"bundle", read_any_file},
    {"host", read_any_file},
    {"embedded", read_any_file},
    {"side", read_side_file},
    {"package", run_pipeline},
    {"machine", [](std::string_view input) { run_with_file(input, {"doctor", "--machine", "FILE"}); }},
    {"triage", [](std::string_view input) { run_with_file(input, {"triage", "FILE"}); }},
    {"config", [](std::string_view input) { run_with_file(input, {fixture("libvector.so"), "--config", "FILE"}); }},
    {"names", read_names},
};

}  // namespace

std::span<const FuzzTarget> fuzz_targets() { return kTargets; }

}  // namespace gfxcheck::test
