#pragma once

#include <string>
#include <string_view>

#include "helpers/files.h"
#include "helpers/run.h"

namespace gfxcheck::test {

inline const std::string kNoCode = "\nRuntimeError: HIP error: invalid device function\n";
inline const std::string kNoGpu = "\nRuntimeError: No HIP GPUs are available\n";
inline const std::string kFault = "\nMemory access fault by GPU node-1 (Agent handle: 0x1) on address 0x2.\n";

inline nlohmann::json triage_of(std::string_view report, Words options = {}) {
  const Scratch scratch;
  options.insert(options.begin(), {"triage", scratch.write("report.txt", report)});
  return run_json(options);
}

inline std::string first_cause(const nlohmann::json& answer) {
  return answer.at("causes").empty() ? "none" : answer.at("causes")[0].at("code").get<std::string>();
}

/// One key of every fix that has it, whatever its cause.
inline Words of_fixes(const nlohmann::json& answer, const std::string& key) {
  Words values;
  for (const auto& cause : answer.at("causes")) {
    for (const auto& fix : cause.at("fixes")) {
      if (fix.contains(key)) values.push_back(fix.at(key));
    }
  }
  return values;
}

/// The values of the overrides that it advises.
inline Words overrides_in(const nlohmann::json& answer) {
  Words values;
  for (const auto& cause : answer.at("causes")) {
    for (const auto& fix : cause.at("fixes")) {
      if (fix.at("action") == "override") values.push_back(fix.at("value"));
    }
  }
  return values;
}

}  // namespace gfxcheck::test
