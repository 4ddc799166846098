#include "inventory/packages/image_environment.h"

#include <algorithm>
#include <array>

#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

// In the order in which they run: the ENV of the Docker image that it was made from, then its own.
constexpr std::array<std::string_view, 3> kApptainerScripts{"/.singularity.d/env/10-docker2singularity.sh",
                                                            "/.singularity.d/env/90-environment.sh",
                                                            "/.singularity.d/env/91-environment.sh"};
// Any system may have the first file, but only in enroot's images, which have the second too, is it applied.
constexpr std::string_view kEnrootVariables = "/etc/environment";
constexpr std::string_view kEnrootCommand = "/etc/rc";

size_t variable_name_length(std::string_view text) {
  return std::ranges::find_if(text, [](char c) { return !is_alphanumeric(c) && c != '_'; }) - text.begin();
}

/// The shell's value of the word at the start of `text`. Knows quotes, $NAME, ${NAME} and ${NAME:-DEFAULT}.
std::optional<std::string> expand_word(std::string_view text, const Environment& known) {
  constexpr size_t kLongestValue = 65536;
  std::string value;
  for (char quote = 0; !text.empty() && value.size() <= kLongestValue;) {
    const char c = text.front();
    text.remove_prefix(1);
    if (quote == 0 && (c == ' ' || c == '\t' || c == ';')) break;
    if ((c == '"' || c == '\'') && (quote == 0 || quote == c)) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == '\'' || (c != '$' && c != '`')) {
      value += c;
    } else {
      const bool braced = text.starts_with('{');
      const size_t end = braced ? text.find('}') : variable_name_length(text);
      if (c == '`' || end == 0 || end == std::string_view::npos) return std::nullopt;
      const std::string_view inside = braced ? text.substr(1, end - 1) : text.substr(0, end);
      const std::string_view operation = inside.substr(variable_name_length(inside));
      if (!operation.empty() && (!operation.starts_with(":-") || contains(operation, "$"))) return std::nullopt;
      const std::string old = variable(known, std::string(inside.substr(0, variable_name_length(inside)))).value_or("");
      value += old.empty() && !operation.empty() ? replace_all(operation.substr(2), "\"", "") : old;
      text.remove_prefix(braced ? end + 1 : end);
    }
  }
  return value.size() <= kLongestValue ? std::optional(value) : std::nullopt;
}

void apply_script(std::string_view script, Environment& environment) {
  constexpr size_t kMostVariables = 1000;
  for (std::string_view line : split(script, "\n")) {
    line = trim(line);
    // What follows may or may not run.
    if (line.starts_with("if ") || line.starts_with("case ") || environment.size() >= kMostVariables) return;
    if (line.starts_with("export ")) line = trim(line.substr(line.find(' ')));
    const std::string name(line.substr(0, variable_name_length(line)));
    if (name.empty() || !line.substr(name.size()).starts_with('=')) continue;
    if (auto value = expand_word(line.substr(name.size() + 1), environment)) {
      environment[name] = std::move(*value);
    } else {
      environment.erase(name);
    }
  }
}

}  // namespace

bool sets_image_environment(std::string_view path) { return path == kEnrootVariables || has(kApptainerScripts, path); }

std::optional<Environment> environment_in_scripts(const Package& image) {
  std::vector<std::string_view> scripts(kApptainerScripts.begin(), kApptainerScripts.end());
  if (image.members.contains(std::string(kEnrootCommand))) scripts.insert(scripts.begin(), kEnrootVariables);
  std::optional<Environment> environment;
  for (const std::string_view path : scripts) {
    const auto script = image.members.find(std::string(path));
    if (script == image.members.end() || script->second.kind != NodeKind::File) continue;
    if (!environment) environment.emplace();
    apply_script(script->second.text, *environment);
  }
  return environment;
}

}  // namespace gfxcheck
