#include "commands/config.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "commands/toml_library.h"
#include "findings/catalogue.h"
#include "io/file.h"
#include "io/input_error.h"
#include "rocm/names/gpu_name.h"
#include "support/ranges.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

using Names = std::vector<std::string>;

Names top_keys() { return {"gpus", "rocm", "skip", "self_contained", "fail_on_warnings", "exempt"}; }
Names exemption_keys() { return {"path", "code", "gpu", "kernel", "reason"}; }

std::string suggestion(std::string_view typed, const Names& known) {
  const auto guess = closest_match(typed, known);
  return guess ? fmt::format("; did you mean {}?", *guess) : ". There are: " + join(known);
}

Code parse_code(const std::string& name) {
  if (const CatalogueEntry* entry = find_code(lowercase(name))) return entry->code;
  Names known;
  for (const CatalogueEntry& entry : catalogue()) known.emplace_back(entry.name);
  throw UsageError(fmt::format("unknown finding code \"{}\"{}", name, suggestion(name, known)));
}

/// Unlike a GPU to judge for, one that is excused has only the settings that are written.
std::vector<TargetId> parse_exempt_gpus(const std::string& list) {
  std::vector<TargetId> gpus;
  for (const NamedGpu& named : parse_gpu_list(list)) {
    TargetId& gpu = gpus.emplace_back(named.target);
    if (!contains(lowercase(list), "xnack")) gpu.xnack = Feature::Any;
    if (!contains(lowercase(list), "sramecc")) gpu.sramecc = Feature::Any;
  }
  return gpus;
}

// toml++ 3.3 and 3.4 have undefined behaviour when they test some letters beyond ASCII, such as é, for being blanks.
// So each such byte reaches the parser as a private-use character, U+F0080 to U+F00FF, and is turned back afterwards.
constexpr std::string_view kPrivateUse = "\xf3\xb0";

std::string to_private_use(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x80) {
      result += c;
      continue;
    }
    result += kPrivateUse;
    result += static_cast<char>(0x80U | (byte >> 6U));
    result += static_cast<char>(0x80U | (byte & 0x3fU));
  }
  return result;
}

std::string from_private_use(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool is_stand_in = text.starts_with(kPrivateUse) && text.size() >= 4;
    result += is_stand_in ? static_cast<char>(((text[2] & 0x03) << 6) | (text[3] & 0x3f)) : text[0];
    text.remove_prefix(is_stand_in ? 4 : 1);
  }
  return result;
}

class ConfigReader {
 public:
  ConfigReader(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {}

  Config read() const {
    Config config{.path = path_};
    const toml::table table = parse();
    for (const auto& [key, value] : table) {
      if (key == "gpus") {
        config.gpus = texts(key, value, [](const std::string& list) { parse_gpu_list(list); });
      } else if (key == "rocm") {
        config.releases = texts(key, value, [](const std::string& list) { parse_release_lists({list}); });
      } else if (key == "skip") {
        config.skip = texts(key, value);
      } else if (key == "self_contained") {
        config.policy.self_contained = flag(key, value);
      } else if (key == "fail_on_warnings") {
        config.policy.warnings_fail = flag(key, value);
      } else if (key == "exempt") {
        config.policy.exemptions = exemptions(value);
      } else {
        const bool misplaced = has(exemption_keys(), key.str()) && key != "gpu";
        refuse(key.source(),
               fmt::format("unknown key \"{}\"{}", from_private_use(key.str()),
                           misplaced ? "; it belongs under [[exempt]]" : suggestion(key.str(), top_keys())));
      }
    }
    return config;
  }

 private:
  [[noreturn]] void refuse(const toml::source_region& where, std::string_view message) const {
    throw UsageError(fmt::format("{} line {}: {}", path_, where.begin.line, message));
  }

  toml::table parse() const {
    // Each dot of a key nests a table, and toml++ follows them by recursion.
    constexpr int kMostDots = 10'000;
    if (std::ranges::count(text_, '.') > kMostDots)
      throw UsageError(fmt::format("{}: it has more than the limit of {}", path_, counted(kMostDots, "dot")));
    try {
      return toml::parse(to_private_use(text_));
    } catch (const toml::parse_error& error) {
      // What it saw may be one byte of a letter.
      const std::string_view why = error.description();
      refuse(error.source(),
             fmt::format("this is not valid TOML ({}). Text goes in straight quotes, as in "
                         "gpus = [\"gfx90a\"] or rocm = \"6.2.4\"",
                         contains(why, kPrivateUse) ? "a character beyond ASCII is out of place" : why));
    }
  }

  /// As it is written, since the number 7.10 is 7.1, which is another release.
  std::string number_text(const toml::node& number) const {
    const toml::source_position start = number.source().begin;
    const std::string_view rest = split(text_, "\n").at(start.line - 1).substr(start.column - 1);
    return std::string(rest.substr(0, rest.find_first_of(",]# \t\r")));
  }

  /// One text or a list of them. `take` may throw UsageError, which is given the item's line.
  Names texts(const toml::key& key, const toml::node& value,
              const std::function<void(const std::string&)>& take = {}) const {
    std::vector<const toml::node*> items{&value};
    if (const toml::array* list = value.as_array()) {
      items.clear();
      for (const toml::node& item : *list) items.push_back(&item);
    }
    // Elsewhere an empty list would lift a promise or widen an exemption, and say nothing.
    if (items.empty() && key != "skip") refuse(value.source(), fmt::format("the list of {} is empty", key.str()));
    Names result;
    for (const toml::node* item : items) {
      const bool is_release = key == "rocm" && item->is_number();
      if (!item->is_string() && !is_release)
        refuse(item->source(), fmt::format("{} takes text in quotes, or a list of such", key.str()));
      result.emplace_back(is_release ? number_text(*item) : from_private_use(trim(item->as_string()->get())));
      if (result.back().empty()) refuse(item->source(), fmt::format("{} has an empty text", key.str()));
      try {
        if (take) take(result.back());
      } catch (const UsageError& error) {
        refuse(item->source(), error.what());
      }
    }
    return result;
  }

  bool flag(const toml::key& key, const toml::node& value) const {
    if (!value.is_boolean()) refuse(value.source(), fmt::format("{} takes true or false, without quotes", key.str()));
    return value.as_boolean()->get();
  }

  std::vector<Exemption> exemptions(const toml::node& value) const {
    constexpr std::string_view kForm = "each exemption is a table that begins with [[exempt]], in double brackets";
    if (!value.is_array()) refuse(value.source(), kForm);
    std::vector<Exemption> result;
    for (const toml::node& item : *value.as_array()) {
      if (!item.is_table()) refuse(item.source(), kForm);
      result.push_back(exemption(*item.as_table()));
    }
    return result;
  }

  Exemption exemption(const toml::table& table) const {
    Exemption result{.file = path_, .line = table.source().begin.line};
    for (const auto& [key, value] : table) {
      if (key == "path") {
        result.paths = texts(key, value);
      } else if (key == "kernel") {
        result.kernels = texts(key, value);
      } else if (key == "code") {
        texts(key, value, [&](const std::string& name) { result.codes.push_back(parse_code(name)); });
      } else if (key == "gpu") {
        texts(key, value, [&](const std::string& list) { append(result.gpus, parse_exempt_gpus(list)); });
      } else if (key == "reason") {
        if (!value.is_string()) refuse(value.source(), "reason takes text in quotes");
        result.reason = join(split_list(from_private_use(value.as_string()->get()), "\r\n"), " ");
      } else {
        const bool misplaced = has(top_keys(), key.str()) && key != "gpus";
        refuse(key.source(), fmt::format("unknown key \"{}\" in an exemption{}", from_private_use(key.str()),
                                         misplaced ? "; the project's settings go above the first [[exempt]]"
                                                   : suggestion(key.str(), exemption_keys())));
      }
    }
    if (result.reason.empty()) refuse(table.source(), "the exemption needs a reason: reason = \"...\"");
    if (result.paths.empty() && result.codes.empty() && result.gpus.empty() && result.kernels.empty())
      refuse(table.source(), "the exemption needs at least one of path, code, gpu and kernel");
    return result;
  }

  std::string path_;
  std::string text_;
};

}  // namespace

std::string find_config() {
  struct stat below{};
  for (std::string folder;; folder += "../") {
    struct stat status{};
    // A link that leads nowhere is found, and then refused: passing over it would drop the promise in silence.
    if (lstat((folder + kConfigName).c_str(), &status) == 0) return folder + kConfigName;
    if (stat((folder + ".").c_str(), &status) != 0) return {};
    if (status.st_dev == below.st_dev && status.st_ino == below.st_ino) return {};
    below = status;
  }
}

Config read_config(const std::string& path) {
  constexpr uint64_t kLargest = 1U << 20U;
  try {
    return ConfigReader(path, read_text_file(path, kLargest)).read();
  } catch (const InputError& error) {
    throw UsageError(fmt::format("the configuration \"{}\": {}", path, error.what()));
  }
}

}  // namespace gfxcheck
