#include "cli/commands.h"

#include <fmt/core.h>
#include <unistd.h>

#include <set>

#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

using Words = std::vector<std::string>;

/// Learns which options take a value.
class ValueOptions final : public Options {
 public:
  std::set<std::string, std::less<>> names{"--format", "--color"};

  void text(const std::string& spelt, const std::string&, std::string&, const std::string&) override { add(spelt); }
  void texts(const std::string& spelt, const std::string&, Words&, const std::string&) override { add(spelt); }
  void number(const std::string& spelt, const std::string&, uint64_t&, const std::string&) override { add(spelt); }
  void flag(const std::string&, bool&, const std::string&) override {}
  void argument(const std::string&, std::string&, const std::string&) override {}
  void optional_arguments(const std::string&, Words&, const std::string&) override {}
  void arguments(const std::string&, Words&, const std::string&) override {}
  void command_words(const std::string&, Words&, const std::string&) override {}

 private:
  void add(std::string_view spellings) {
    for (const std::string_view name : split(spellings, ",")) names.emplace(name);
  }
};

bool is_option(const std::string& word) { return word.size() > 1 && word.starts_with('-') && word != "--"; }

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

struct LeadingOptions {
  size_t words = 0;
  /// Some are not those that every command has.
  bool any_special = false;
};

LeadingOptions leading_options(const Commands& commands, const Words& words) {
  LeadingOptions leading;
  if (words.empty() || !is_option(words.front())) return leading;
  ValueOptions options;
  for (const auto& command : commands) command->declare(options);
  while (leading.words < words.size() && is_option(words[leading.words])) {
    const std::string& word = words[leading.words];
    const std::string_view name = split(word, "=").front();
    leading.any_special = leading.any_special || !has(Words{"--format", "--color", "--verbose", "--help", "-h"}, name);
    leading.words = std::min(leading.words + (options.names.contains(word) ? 2 : 1), words.size());
  }
  return leading;
}

Command* command_named(const Commands& commands, const std::string& name) {
  const auto* found = find_where(commands, [&](const auto& command) { return command->name() == name; });
  return found != nullptr ? found->get() : nullptr;
}

std::string guess_at_command(const Commands& commands, const std::string& word) {
  Words names;
  for (const auto& command : commands) names.push_back(command->name());
  return closest_match(word, names).value_or("");
}

Call help_call(const Commands& commands, const Words& topics) {
  if (topics.empty() || is_option(topics.front()) || topics.front() == "help") return {nullptr, {"--help"}};
  if (Command* command = command_named(commands, topics.front())) return {command, {"--help"}};
  const std::string guess = guess_at_command(commands, topics.front());
  throw UsageError(fmt::format("there is no command \"{}\"; {}", topics.front(),
                               guess.empty() ? "gfxcheck help lists them" : "did you mean " + guess + "?"));
}

bool is_program_name(const std::string& word, const Environment& environment) {
  // Many systems have only python3, and people type what they are used to.
  if (word == "python") return true;
  return std::ranges::any_of(split_list(variable(environment, "PATH").value_or(""), ":"),
                             [&](const auto& folder) { return access(join_path(folder, word).c_str(), X_OK) == 0; });
}

}  // namespace

Commands all_commands() {
  Commands commands;
  commands.push_back(make_check_command());
  commands.push_back(make_run_command());
  commands.push_back(make_supports_command());
  commands.push_back(make_list_command());
  commands.push_back(make_extract_command());
  commands.push_back(make_doctor_command());
  commands.push_back(make_triage_command());
  commands.push_back(make_diff_command());
  commands.push_back(make_explain_command());
  return commands;
}

Call find_call(const Commands& commands, Words words) {
  const LeadingOptions leading = leading_options(commands, words);
  const auto place = words.begin() + static_cast<std::ptrdiff_t>(leading.words);
  const std::string word = place != words.end() ? *place : "";
  if (word == "help" && (words.size() == 1 || !exists(word))) return help_call(commands, {place + 1, words.end()});

  Command* command = command_named(commands, word);
  // Where a word has always meant a file, it still does if there is one.
  const bool may_be_file = command != nullptr && (leading.any_special || command->yields_to_file());
  if (command != nullptr && (!may_be_file || !exists(word) || (word == "run" && has(words, "--")))) {
    words.erase(place);
    return {command, std::move(words)};
  }
  if (!words.empty() && has(Words{"-h", "--help", "--version"}, words.front())) return {nullptr, {words.front()}};
  return {commands.front().get(), std::move(words), word};
}

void reject_misplaced_word(const Commands& commands, const Call& call, const Environment& environment) {
  const std::string& word = call.first_argument;
  if (word.empty() || contains(word, "/") || exists(word)) return;
  // Under --root it is a path in there.
  if (std::ranges::any_of(call.words, [](const std::string& each) { return split(each, "=")[0] == "--root"; })) return;
  if (is_program_name(word, environment)) {
    const Words command(std::ranges::find(call.words, word), call.words.end());
    throw UsageError(fmt::format("there is no file \"{}\" here. To watch what that program loads: gfxcheck run -- {}",
                                 word, join(command, " ")));
  }
  const std::string guess = word.find_first_of(".-") == std::string::npos ? guess_at_command(commands, word) : "";
  if (!guess.empty())
    throw UsageError(fmt::format("\"{}\" is neither a file nor a command; did you mean {}?", word, guess));
}

}  // namespace gfxcheck
