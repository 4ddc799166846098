// What a command is. Only parser.cpp includes CLI11, which is slow to compile.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "output/format.h"
#include "output/sink.h"
#include "output/terminal.h"
#include "support/environment.h"
#include "support/progress.h"

namespace gfxcheck {

/// Binds a command's options to its variables. No value is ever empty: that is refused as a wrong call.
class Options {
 public:
  virtual ~Options() = default;

  virtual void flag(const std::string& names, bool& value, const std::string& help) = 0;
  virtual void text(const std::string& names, const std::string& metavar, std::string& value,
                    const std::string& help) = 0;
  /// Repeatable, with one value each time.
  virtual void texts(const std::string& names, const std::string& metavar, std::vector<std::string>& values,
                     const std::string& help) = 0;
  /// At least 1. The variable's value is the default. A size takes units: 512M, 4G.
  virtual void number(const std::string& names, const std::string& metavar, uint64_t& value,
                      const std::string& help) = 0;
  virtual void argument(const std::string& name, std::string& value, const std::string& help) = 0;
  virtual void optional_arguments(const std::string& name, std::vector<std::string>& values,
                                  const std::string& help) = 0;
  virtual void arguments(const std::string& name, std::vector<std::string>& values, const std::string& help) = 0;
  /// The words after `--`, exactly as they were given. No other argument is then taken.
  virtual void command_words(const std::string& name, std::vector<std::string>& values, const std::string& help) = 0;
};

/// What every command is given.
struct Invocation {
  Format format = Format::Text;
  Style style;
  Environment environment;
  /// Empty unless there is a terminal to show it on.
  Progress progress;
  /// For what goes to standard error.
  Style error_style;
  /// Standard output and standard error, for what can't wait for the outcome or is too large for it.
  Sink out;
  Sink err;
};

struct Outcome {
  int exit_code = 0;
  /// For standard output.
  std::string text;
  /// For standard error.
  std::string error_text;
};

class Command {
 public:
  virtual ~Command() = default;

  virtual std::string name() const = 0;
  virtual std::string summary() const = 0;
  virtual std::vector<Format> formats() const { return {Format::Text, Format::Json}; }
  /// Whether its name means a file where there is one, as it did before the command came.
  virtual bool yields_to_file() const { return false; }
  virtual void declare(Options& options) = 0;
  /// May throw UsageError or InputError, which end the run with exit code 2.
  virtual Outcome run(const Invocation& invocation) = 0;
  /// Called when the options were read but there will be no answer, so that a command can say so wherever else it
  /// would have written one. Standard error gets the reason anyway, and JSON gets its document.
  virtual void refuse(const Finding& /*reason*/, const Invocation& /*invocation*/) {}
};

std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_supports_command();
std::unique_ptr<Command> make_list_command();
std::unique_ptr<Command> make_extract_command();
std::unique_ptr<Command> make_doctor_command();
std::unique_ptr<Command> make_triage_command();
std::unique_ptr<Command> make_diff_command();
std::unique_ptr<Command> make_explain_command();

}  // namespace gfxcheck
