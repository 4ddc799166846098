#include <algorithm>

#include "codeobject/demangle.h"
#include "commands/check/check_json.h"
#include "commands/run/run_report.h"

namespace gfxcheck {
namespace {

Json ending_json(const Ending& ending) {
  if (ending.start_error != 0) return {{"started", false}};
  Json json = ending.signal != 0 ? Json{{"signal", ending.signal}} : Json{{"exit", ending.exit_status}};
  if (ending.stop != Ending::Stop::None)
    json["stopped"] = ending.stop == Ending::Stop::TimedOut ? "timeout" : "interrupt";
  return json;
}

Json load_json(const SeenLoad& load) {
  Json json{{"path", load.path}, {"call", load.call}, {"hip_error", nullptr}};
  if (!load.result) {
    json["returned"] = false;
  } else {
    json[load.is_hsa && *load.result != 0 ? "hsa_status" : "hip_error"] = *load.result;
  }
  if (!load.kernel.empty()) json["kernel"] = demangle(load.kernel);
  return json;
}

Json command_run_json(const CommandRun& run) {
  Json json;
  if (!run.machine.empty()) json["machine"] = run.machine;
  json["verdict"] = to_string(run.verdict);
  json["command"] = ending_json(run.ending);
  json["runtimes"] = run.runtimes;
  json["devices"] = run.devices;
  json["libraries"] = Json::array();
  for (const SeenLibrary& library : run.libraries) {
    json["libraries"].push_back({{"path", library.path}, {"late", library.late}});
  }
  json["missing_libraries"] = run.missing_libraries;
  return json;
}

}  // namespace

std::string run_json(const RunReport& report) {
  Json document = check_document(report.check);
  const auto worst = std::ranges::max_element(report.runs, {}, &CommandRun::verdict);
  document["command"] = worst != report.runs.end() ? ending_json(worst->ending) : Json{{"started", false}};
  document["virtual"] = report.is_virtual;
  document["loads"] = Json::array();
  document["runs"] = Json::array();
  for (const CommandRun& run : report.runs) {
    for (const SeenLoad& load : run.loads) {
      document["loads"].push_back(load_json(load));
      if (!run.machine.empty()) document["loads"].back()["machine"] = run.machine;
    }
    document["runs"].push_back(command_run_json(run));
  }
  return document_text(document);
}

}  // namespace gfxcheck
