#include "triage/facts.h"

#include <algorithm>

#include "rocm/override.h"
#include "support/ranges.h"
#include "support/text.h"
#include "triage/gpu_mentions.h"
#include "triage/structure.h"

namespace gfxcheck::triage {
namespace {

struct Marker {
  Mark mark;
  const char* pattern;
};

constexpr Marker kMarkers[] = {
    {Mark::Amd,
     R"(rocm|\bhip|_hip\b|amdhip|amdgpu|amdgcn|\bhsa|radeon|gfx\d|zluda|therock|miopen|rocblas|\bkfd|comgr|aomp)"},
    {Mark::Amd, R"(\bamd\W*(?:$|gpu|card|graphics|one|host|system)|\b(?:on|for|is|an|with) amd\b)"},
    {Mark::Windows, R"(windows|\bwin ?1[01]\b|\b[a-z]:\\|\.dll\b|\.exe\b|\.bat\b|adrenalin|hip sdk)"},
    {Mark::Wsl, R"(\bwsl(?:[^"]|$)|"wsl": ?true|/dev/dxg)"},
    {Mark::Docker, R"(docker|podman)"},
    {Mark::Container, R"(docker|podman|container|\blxc\b|distrobox|toolbox|kubernetes|\bk8s\b|apptainer)"},
    {Mark::DevicesPassedIn, R"(--device[ =]"?/dev/kfd|^crw.* /dev/kfd|/dev/kfd.*(?:permission denied|invalid arg))"},
    {Mark::DevicesPassedIn, R"(/dev/kfd:|- .?/dev/kfd|--privileged|--runtime[ =]amd|--device[ =]amd\.com)"},
    {Mark::ContainerCommand, R"((?:docker|podman) run +-(?:[^.]|\.[^.])*$)"},
    {Mark::MayOpenDevices, R"(^crw-rw-rw-.*kfd| is member of render)"},
    {Mark::Torch, R"(torch|runtimeerror: hip error|comfyui|stable.diffusion.webui|vllm)"},
    {Mark::PublishedBuild, R"(torch|runtimeerror: hip error|comfyui|stable.diffusion|vllm|tensorflow|ollama|\.py\b)"},
    {Mark::PublishedBuild, R"(llama-b\d+-bin|lm ?studio)"},
    {Mark::BuiltFromSource, R"(from source|source build|\b(?:i|we) (?:re)?(?:built|compiled)|self-built|\+git[\da-f])"},
    {Mark::BuiltByItsRocm, R"((?:cxx|compiler)="?(?:/opt/rocm|\$\(hipconfig)|^(?:\$ )?/opt/rocm\S*/hipcc )"},
    {Mark::CudaOrCpuTorch, R"(\b2\.\d+\.\d\S*\+(?:cu1\d\d|cpu)\b|version\.hip\W+none)"},
    {Mark::MultiArchWheels, R"(multi-arch|device-gfx|device-all)"},
    {Mark::DevicePackageInstalled, R"((?:torch-device-|torch\[device-)(?:gfx\w+|all)\]?(?:==| +\d))"},
    {Mark::Tvm, R"(\btvm|\bmlc)"},
    {Mark::Iree, R"(\biree)"},
    {Mark::Ggml, R"(ggml|llama[.-](?:cpp|server|cli|bench)|ollama|koboldcpp)"},
    {Mark::OpenMp, R"(omptarget|libgomp|-fopenmp)"},
    {Mark::IntegratedGpu, R"(\bigpu?\b|(?:integrated|built-in|onboard) (?:gpu|graphics|radeon))"},
    {Mark::IntegratedGpu, R"((?:device \d+:|\[\d\]) amd radeon(?:\(tm\))? graphics(?:$|, compute))"},
    {Mark::GpuAccepted, R"(amdgpu is supported|inference compute.*library=rocm)"},
    {Mark::FellBack, R"(hipblaslt failed, falling back)"},
    {Mark::OverrideSpokenOf, R"(\b(?:set|using|use|used) (?:the )?\W?hsa_override_gfx)"},
    {Mark::HipLog, R"(^:[1-4]:\w+\.cpp)"},
    {Mark::RunReport,
     R"(^(?:program|seen)  +\S|"loads": ?\[|^error\[not-checked\]: .*(?:ended with|never used the gpu))"},
    {Mark::DoctorReport, R"(^variables  +\S|"snapshot": ?\d)"},
    {Mark::AllCodeLoaded, R"(all the gpu code that (?:it had used by then had|\S+ used has) loaded)"},
    {Mark::DoctorPassed, R"(^pass +hip can use )"},
};

std::map<Mark, Place> read_marks(const std::vector<Line>& lines, const Message* failure = nullptr) {
  static const PatternSet patterns = [] {
    std::vector<const char*> sources;
    for (const Marker& marker : kMarkers) sources.push_back(marker.pattern);
    return PatternSet(sources);
  }();
  std::map<Mark, Place> marks;
  for (const Line& line : lines) {
    // PyTorch's report of its environment names ROCm on any machine.
    if (line.folded.ends_with("n/a")) continue;
    // Another log than the failing one may be another program's.
    const Line* failing = failure != nullptr ? failure->place.line : &line;
    const bool is_other_log = line.fenced && (!failing->fenced || line.block != failing->block);
    for (const int match : patterns.matching(line.folded)) {
      const Mark mark = kMarkers[match].mark;
      if (mark != Mark::PublishedBuild || !is_other_log) marks.emplace(mark, Place{&line});
    }
  }
  return marks;
}

bool is_about_amd(const std::vector<Line>& lines) {
  return read_marks(lines).contains(Mark::Amd) ||
         std::ranges::any_of(find_gpu_mentions(lines), [](const auto& gpu) { return gpu.role != Role::Cpu; });
}

bool reports_failure(const Contribution& person, bool about_amd) {
  return std::ranges::any_of(read_messages(person.lines, about_amd),
                             [](const Message& message) { return message.level >= Level::Account; });
}

// A program that skips one GPU or library and takes another has not failed.
void forget_what_was_overcome(Facts& facts) {
  std::erase_if(facts.messages, [&](const Message& message) {
    const std::string_view name = message.signature->name;
    return (name.starts_with("ollama-skips") && facts.has(Mark::GpuAccepted)) ||
           (name == "hipblaslt-files" && facts.has(Mark::FellBack));
  });
}

}  // namespace

const ReportedVariable* Facts::variable(std::string_view name) const {
  return find_where(variables, [&](const ReportedVariable& one) { return one.name == name && !one.tried; });
}

bool Facts::filters_gpus() const {
  return std::ranges::any_of(variables, [](const ReportedVariable& one) {
    return one.name.ends_with("_visible_devices") && !one.tried && !contains(one.value, ",");
  });
}

const Processor* Facts::posed_as() const {
  if (const ReportedVariable* override = variable(kFoldedOverride)) return processor_of_override(override->value);
  return machine.disguise ? machine.disguise->info() : nullptr;
}

const Processor* processor_of_override(std::string_view value) {
  const auto version = parse_override(value);
  return version ? find_processor(processor_name(*version)) : nullptr;
}

Facts read_facts(std::vector<Line> lines) {
  const bool about_amd = is_about_amd(lines);
  std::vector<Contribution> people = read_structure(std::move(lines));
  Contribution* reporter =
      people.size() == 1 ? nullptr
                         : find_where(people, [&](const Contribution& one) { return reports_failure(one, about_amd); });
  if (reporter == nullptr) reporter = &people.front();

  Facts facts;
  for (const Contribution& person : people) facts.posts_left_out += &person == reporter ? 0 : person.posts;
  facts.is_from_reply = reporter != &people.front();
  facts.lines = std::move(reporter->lines);
  facts.messages = read_messages(facts.lines, about_amd);
  facts.marks = read_marks(facts.lines, deciding_message(facts.messages));
  forget_what_was_overcome(facts);
  facts.deciding = deciding_message(facts.messages);
  facts.variables = read_variables(facts.lines);
  facts.release = read_release(facts.lines);
  if (facts.release) facts.rules = release_for(facts.release->version);
  read_machine(facts);
  facts.machine.doubtful = facts.machine.doubtful || facts.is_from_reply;
  return facts;
}

}  // namespace gfxcheck::triage
