#include "cli/program.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/parser.h"
#include "output/refusal.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

// Looked for by hand, since JSON must come out even when the options can't be parsed.
bool asks_for_json(const std::vector<std::string>& words) {
  bool json = false;
  for (size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    if (words[at] == "--format" && at + 1 < words.size()) json = lowercase(words[at + 1]) == "json";
    if (words[at].starts_with("--format=")) json = lowercase(words[at]) == "--format=json";
  }
  return json;
}

bool use_colour(const std::string& when, const Environment& environment, bool on_terminal) {
  if (when == "always" || when == "never") return when == "always";
  if (when != "auto") throw UsageError(fmt::format("--color takes auto, always or never, not \"{}\"", when));
  return on_terminal && variable(environment, "NO_COLOR").value_or("").empty() &&
         variable(environment, "TERM") != "dumb";
}

Style style_for(const Channel& channel, const Parsed& parsed, const Environment& environment) {
  return {.colour = use_colour(parsed.colour, environment, channel.is_terminal),
          .width = parse_unsigned(variable(environment, "COLUMNS").value_or("")).value_or(channel.columns),
          .verbose = parsed.verbose};
}

Outcome run_command(Command& command, const Parsed& parsed, const Environment& environment, const Console& console) {
  Invocation invocation{
      .environment = environment, .progress = console.progress, .out = console.out.write, .err = console.err.write};
  try {
    invocation.format = parse_format(parsed.format, command.formats());
    invocation.style = style_for(console.out, parsed, environment);
    invocation.error_style = style_for(console.err, parsed, environment);
    if (parsed.wrong_value) throw UsageError(*parsed.wrong_value);
    return command.run(invocation);
  } catch (const std::exception&) {
    command.refuse(refusal_reason(), invocation);
    throw;
  }
}

}  // namespace

int run_program(const std::vector<std::string>& words, const Environment& environment, const Console& console) {
  const int unknown = exit_code(Verdict::Unknown);
  const Commands commands = all_commands();
  Call call;
  Outcome outcome;
  try {
    call = find_call(commands, words.empty() ? std::vector<std::string>{"--help"} : words);
    reject_misplaced_word(commands, call, environment);
    const Parsed parsed = parse_call(commands, call);
    if (!parsed.reply) {
      outcome = run_command(*call.command, parsed, environment, console);
    } else {
      outcome = words.empty() ? Outcome{unknown, "", *parsed.reply} : Outcome{0, *parsed.reply};
    }
  } catch (const std::exception&) {
    const Finding reason = refusal_reason();
    const std::string name = call.command != nullptr ? call.command->name() : "";
    outcome = {unknown, asks_for_json(words) ? refusal_json(name, reason) : "", refusal_text(reason)};
  }
  console.out.write(outcome.text);
  console.err.write(outcome.error_text);
  return outcome.exit_code;
}

ProgramResult run_program(const std::vector<std::string>& words, const Environment& environment, bool on_terminal) {
  ProgramResult result;
  const Console console{.out = {[&](std::string_view text) { result.out += text; }, on_terminal},
                        .err = {[&](std::string_view text) { result.err += text; }}};
  result.exit_code = run_program(words, environment, console);
  return result;
}

}  // namespace gfxcheck
