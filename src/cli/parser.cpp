#include "cli/parser.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "support/text.h"
#include "support/usage_error.h"
#include "support/version.h"

namespace gfxcheck {
namespace {

constexpr const char* kDescription =
    R"(Tells whether the AMD GPU code in a file will load on a GPU under a ROCm release; if not, why and what to do.

  gfxcheck model.so                                    on this machine
  gfxcheck dist/*.whl --gpu gfx90a,gfx1100 --rocm 6.4  on others; needs no GPU and no ROCm
  gfxcheck run -- python train.py                      when all you know is what crashes
)";

constexpr const char* kFooter = R"(Exit codes: 0 pass, 1 fail, 2 unknown (the check is incomplete).
gfxcheck help COMMAND lists a command's options, such as --gpu, --rocm and --format.)";

/// Put before a word that CLI11 would take for more than a word: "[a,b]", "++", or anything after `--`. No argument
/// can contain it.
constexpr char kLiteral = '\0';

std::optional<uint64_t> parse_number(std::string text, bool is_size) try {
  // CLI11 would read 010 as octal, -1 as the largest number, and a unit alone as one of it.
  text.erase(0, text.find_first_not_of('0'));
  if (text.empty() || !is_digit(text.front())) return std::nullopt;
  if (is_size) CLI::AsSizeValue(false)(text);
  return parse_unsigned(text);
} catch (const CLI::ValidationError&) {
  return std::nullopt;
}

// Everything is bound through callbacks: CLI11's typed bindings take long to compile and read "a,b" and "[a]" in ways
// that file names don't expect.
class Cli11Options final : public Options {
 public:
  Cli11Options(CLI::App& app, Parsed& parsed) : app_(app), parsed_(parsed) {}

  void flag(const std::string& names, bool& value, const std::string& help) override {
    app_.add_flag_callback(names, [&value] { value = true; }, help)->disable_flag_override();
  }

  void text(const std::string& names, const std::string& metavar, std::string& value,
            const std::string& help) override {
    add(names, help, [&value](const std::string& word) { value = word; })->type_name(metavar);
  }

  void texts(const std::string& names, const std::string& metavar, std::vector<std::string>& values,
             const std::string& help) override {
    add(names, help, [&values](const std::string& word) { values.push_back(word); })->type_name(metavar);
  }

  void number(const std::string& names, const std::string& metavar, uint64_t& value, const std::string& help) override {
    const bool is_size = metavar == "SIZE";
    const auto store = [this, &value, names, is_size](const std::string& word) {
      const std::optional<uint64_t> number = parse_number(word, is_size);
      value = number.value_or(value);
      if (number) return;
      note_wrong_value(fmt::format("{} takes a whole number above 0{}, not \"{}\"", long_name(names),
                                   is_size ? ", with K, M, G or T if you like" : "", word));
    };
    const std::string usual = is_size ? human_size(value) : std::to_string(value);
    add(names, value == 0 ? help : fmt::format("{} (default: {})", help, usual), store)->type_name(metavar);
  }

  void argument(const std::string& name, std::string& value, const std::string& help) override {
    add(name, help, [&value](const std::string& word) { value = word; })->required();
  }

  void optional_arguments(const std::string& name, std::vector<std::string>& values, const std::string& help) override {
    add(name, help, [&values](const std::string& word) { values.push_back(word); })
        ->expected(1, -1)
        ->allow_extra_args();
  }

  void arguments(const std::string& name, std::vector<std::string>& values, const std::string& help) override {
    optional_arguments(name, values, help);
    app_.get_option(name)->required();
  }

  void command_words(const std::string& name, std::vector<std::string>& values, const std::string& help) override {
    command_words_ = &values;
    const auto refuse = [this](const std::string& word) {
      throw UsageError(
          fmt::format("the command goes after --, so that its options are not taken for ours: "
                      "gfxcheck {} -- {} ...",
                      app_.get_name(), word));
    };
    add(name, help, refuse)->expected(1, -1)->allow_extra_args();
  }

  /// The words as CLI11 must be given them.
  std::vector<std::string> translate(const std::vector<std::string>& words) const {
    std::vector<std::string> translated;
    const auto mark = std::ranges::find(words, "--");
    for (const std::string& word : std::span(words.begin(), mark)) {
      // CLI11 would make up for the empty value of `--root=` with the next word.
      if (word.starts_with("--") && word.ends_with('=') && takes_value(word.substr(0, word.size() - 1))) {
        translated.insert(translated.end(), {word.substr(0, word.size() - 1), ""});
      } else {
        translated.push_back(word.starts_with('[') || word == "++" ? kLiteral + word : word);
      }
    }
    if (mark == words.end()) return translated;
    if (!translated.empty() && takes_value(translated.back())) translated.emplace_back();
    for (const std::string& word : std::span(mark + 1, words.end())) {
      if (command_words_ != nullptr) {
        command_words_->push_back(word);
      } else {
        translated.push_back(kLiteral + word);
      }
    }
    return translated;
  }

 private:
  static std::string_view long_name(std::string_view names) { return split(names, ",").back(); }

  bool takes_value(const std::string& word) const {
    const CLI::Option* option = word.starts_with('-') ? app_.get_option_no_throw(word) : nullptr;
    return option != nullptr && option->get_expected_min() > 0;
  }

  void note_wrong_value(std::string message) {
    if (!parsed_.wrong_value) parsed_.wrong_value = std::move(message);
  }

  CLI::Option* add(const std::string& names, const std::string& help, std::function<void(const std::string&)> store) {
    const auto store_each = [this, names, store = std::move(store)](const CLI::results_t& words) {
      for (const std::string& given : words) {
        const std::string word = given.starts_with(kLiteral) ? given.substr(1) : given;
        if (word.empty()) {
          note_wrong_value(fmt::format("the value of {} is empty; is a variable unset?", long_name(names)));
        } else {
          store(word);
        }
      }
      return true;
    };
    return app_.add_option(names, store_each, help)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  CLI::App& app_;
  Parsed& parsed_;
  std::vector<std::string>* command_words_ = nullptr;
};

std::string unknown_option(const CLI::App& app, const std::string& word) {
  if (!word.starts_with('-')) return fmt::format("unexpected argument \"{}\"", word.substr(word.starts_with(kLiteral)));
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  if (const auto guess = closest_match(split(word, "=").front(), names))
    return fmt::format("unknown option {}; did you mean {}?", word, *guess);
  const bool may_be_a_programs = app.get_name() == "check";
  return fmt::format("unknown option {}{}", word,
                     may_be_a_programs ? "; a program with its own options goes after gfxcheck run --" : "");
}

void declare_common_options(Options& options, const Command& command, Parsed& parsed) {
  std::vector<std::string> formats;
  for (const Format format : command.formats()) formats.emplace_back(to_string(format));
  options.text("--format", "FORMAT", parsed.format, "The output format: " + join(formats));
  options.text("--color", "WHEN", parsed.colour, "Colour the text: auto, always, never");
  options.flag("--verbose", parsed.verbose, "Leave nothing out of the text, and shorten nothing");
}

}  // namespace

Parsed parse_call(const Commands& commands, const Call& call) {
  CLI::App app(kDescription, "gfxcheck");
  app.set_help_flag("-h,--help", "Show this help");
  app.set_version_flag("--version", fmt::format("gfxcheck {}\n", program_version()), "Print the version");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);
  for (const auto& command : commands) {
    app.add_subcommand(command->name(), command->summary())->group("Commands (check is implied)");
  }

  Parsed parsed;
  // Only the command that is called declares its options, which is most of the cost of starting.
  CLI::App& called = call.command != nullptr ? *app.get_subcommand(call.command->name()) : app;
  Cli11Options options(called, parsed);
  std::vector<std::string> words = call.words;
  if (call.command != nullptr) {
    call.command->declare(options);
    declare_common_options(options, *call.command, parsed);
    words = options.translate(words);
    words.insert(words.begin(), called.get_name());
  } else {
    app.footer(kFooter);
    app.get_formatter()->column_width(13);
  }
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    parsed.reply = app.help();
  } catch (const CLI::CallForVersion& version) {
    parsed.reply = version.what();
  } catch (const CLI::ParseError& error) {
    const auto extras = called.remaining();
    const std::string reason = extras.empty() ? error.what() : unknown_option(called, extras.front());
    throw UsageError(fmt::format("{} (see gfxcheck help {})", reason, called.get_name()));
  }
  return parsed;
}

}  // namespace gfxcheck
