#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "cli/program.h"

namespace gfxcheck::test {

using Words = std::vector<std::string>;

/// Runs the command line in this process, with no variables but those given.
inline ProgramResult run(const Words& words, const Environment& environment = {}) {
  return run_program(words, environment);
}

/// The same with `--format json`. The exit code is added under "exit_code".
nlohmann::json run_json(Words words, const Environment& environment = {});

/// The findings of one severity in a document, those of its results included.
std::vector<nlohmann::json> findings(const nlohmann::json& document, const std::string& severity = "error");
Words codes(const nlohmann::json& document, const std::string& severity = "error");

/// Runs a shell command; standard error is left alone. A signal gives 128 and its number.
ProgramResult shell(const std::string& command);

}  // namespace gfxcheck::test
