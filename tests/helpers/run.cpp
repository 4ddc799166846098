#include "helpers/run.h"

#include <sys/wait.h>

#include <array>
#include <cstdio>

namespace gfxcheck::test {

nlohmann::json run_json(Words words, const Environment& environment) {
  words.insert(words.end(), {"--format", "json"});
  const ProgramResult result = run(words, environment);
  nlohmann::json document = nlohmann::json::parse(result.out);
  document["exit_code"] = result.exit_code;
  return document;
}

std::vector<nlohmann::json> findings(const nlohmann::json& document, const std::string& severity) {
  std::vector<nlohmann::json> found;
  const auto take = [&](const nlohmann::json& holder) {
    for (const auto& finding : holder.at("findings")) {
      if (finding.at("severity") == severity) found.push_back(finding);
    }
  };
  take(document);
  for (const auto& result : document.value("results", nlohmann::json::array())) take(result);
  return found;
}

Words codes(const nlohmann::json& document, const std::string& severity) {
  Words found;
  for (const auto& finding : findings(document, severity)) found.push_back(finding.at("code"));
  return found;
}

ProgramResult shell(const std::string& command) {
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): the tests' own commands
  if (pipe == nullptr) throw std::runtime_error("cannot run " + command);
  ProgramResult result;
  std::array<char, 4096> piece{};
  while (const size_t count = fread(piece.data(), 1, piece.size(), pipe)) result.out.append(piece.data(), count);
  const int status = pclose(pipe);
  result.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

}  // namespace gfxcheck::test
