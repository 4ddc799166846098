#include <re2/re2.h>

#include <algorithm>

#include "machine/privacy.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kUserMask = "<user>";
constexpr std::string_view kHostMask = "<host>";
constexpr std::string_view kTokenMask = "<token>";

/// Something private that shows by its form. The pattern's one group is the part to hide.
struct PrivateForm {
  LazyRE2 pattern;
  std::string_view mask;
};

// clang-format off
const PrivateForm kPrivateForms[] = {
    // Secrets: by their own prefix, by the name that they are given, and inside an address.
    {{R"(\b((?:gh[pousr]_|github_pat_|hf_|sk-|glpat-|xox[a-z]-|pypi-|npm_|AKIA|ASIA|AIza)[\w-]{12,}))"}, kTokenMask},
    {{R"(\b(eyJ[\w-]{8,}\.[\w.-]+))"}, kTokenMask},
    {{R"((?i)\b(?:bearer|authorization: *(?:basic|token)) +([\w.~+/=-]{6,}))"}, kTokenMask},
    {{R"((?i)(?:token|secret|passw(?:or)?d|credentials?|signature|\bsig)["']?(?:=|: ?)["']?([^\s"'&]+))"}, kTokenMask},
    {{R"((?i)(?:api|access|secret|private)[_-]?key["']?(?:=|: ?)["']?([^\s"'&]+))"}, kTokenMask},
    {{R"((?i)--[\w-]*(?:token|password|secret|key) +([^\s-]\S*))"}, kTokenMask},
    {{R"(://([^/\s@]+)@)"}, kUserMask},
    // Windows's home folders, whose names may have spaces.
    {{R"((?i)(?:\b[a-z]:|/mnt/[a-z])[\\/]+Users[\\/]+([^\\/:*?"<>|]{1,40})[\\/])"}, kUserMask},
    {{R"((?i)\b[a-z]:\\+Users\\+([^\s\\/]+))"}, kUserMask},
    // Prompts and mail addresses, but not a symbol or package with its version: hipMalloc@hip_4.2, rocblas@7.2.
    {{R"(([\w.+-]+@[A-Za-z][A-Za-z\d-]*(?:\.[A-Za-z\d-]+)*)\b(?:[^_]|$))"}, "<user>@<host>"},
    {{R"(([\w.+-]+@[\w-]+)(?::[~/]| ~))"}, "<user>@<host>"},
    // rocminfo, the journal, uname, RCCL and MPI.
    {{R"((\S+) is (?:not )?member of )"}, kUserMask},
    {{R"((?:\d\d:\d\d:\d\d[\d.]*(?:Z|[+-][\d:]+)?|^\[ *\d+\.\d+\]) ([\w.-]+) (?:kernel|[\w.@-]+\[\d+\]):)"}, kHostMask},
    {{R"(\b[A-Z][a-z]{2} +\d{1,2} \d\d:\d\d:\d\d ([\w.-]+) [\w.-]+:)"}, kHostMask},
    {{R"(\bLinux ([\w.-]+) \d+\.\d+\.\d+\S* #\d)"}, kHostMask},
    {{R"(([\w.-]+):\d+:\d+ \[\d+\])"}, kHostMask},
    {{R"(\[([A-Za-z][\w.-]*):\d{3,}\])"}, kHostMask},
    // Settings and addresses.
    {{R"((?i)\b(?:\w+_host|host_?name|node_?name)["']?(?:=|: ?)["']?([\w.:/-]+))"}, kHostMask},
    {{R"((?i)\bhost=["']?([\w.:-]+))"}, kHostMask},
    {{R"((?i)\b(?:user_?name["']?(?:=|: ?)|user=)["']?([\w.-]+))"}, kUserMask},
    {{R"((?i)\b([a-z][\w.-]*\.(?:local|lan|internal|corp|localdomain))(?:$|[^\w/.-]))"}, kHostMask},
    {{R"((?:^|[\s=/(\["'])((?:[1-9]\d|[12]\d\d)(?:\.(?:1?\d?\d|2[0-5]\d)){3})(?:$|[^\w.-]|\. ))"}, "<address>"},
};
// clang-format on

std::string without_form(std::string_view text, const PrivateForm& form) {
  std::string masked;
  size_t done = 0;
  re2::StringPiece parts[2];
  while (form.pattern->Match({text.data(), text.size()}, done, text.size(), RE2::UNANCHORED, parts, 2)) {
    const auto start = static_cast<size_t>(parts[1].data() - text.data());
    masked.append(text.substr(done, start - done)).append(form.mask);
    done = start + parts[1].size();
  }
  return masked.append(text.substr(done));
}

bool holds_homes(std::string_view folder) {
  const std::string name = lowercase(folder.substr(0, folder.find_last_not_of("0123456789") + 1));
  return name == "home" || name == "homes" || name == "users" || name == "media";
}

// A name of up to three characters turns up by chance, so it counts only between other characters than letters.
bool name_occurs_at(std::string_view name, std::string_view text, size_t at) {
  if (!text.substr(at).starts_with(name)) return false;
  const size_t end = at + name.size();
  return name.size() > 3 || ((at == 0 || !is_letter(text[at - 1])) && (end == text.size() || !is_letter(text[end])));
}

}  // namespace

Masker::Masker(const Identity& identity) : homes_(identity.homes) {
  for (const std::string& user : identity.users) names_.push_back({lowercase(user), kUserMask});
  for (const std::string& host : identity.hosts) names_.push_back({lowercase(host), kHostMask});
  std::erase_if(names_, [](const Name& name) { return name.text.empty(); });
  // "ada-laptop" before "ada".
  std::ranges::sort(names_, std::greater(), [](const Name& name) { return name.text.size(); });
}

std::string Masker::path(std::string_view text) const {
  std::string shortened(text);
  for (const std::string& home : homes_) {
    if (text == home || text.starts_with(home + "/")) shortened = "~" + std::string(text.substr(home.size()));
  }
  std::vector<std::string> parts;
  bool is_home = false;
  for (const std::string_view part : split(shortened, "/")) {
    const bool is_tilde_user = parts.empty() && part.size() > 1 && part.starts_with('~');
    if (is_tilde_user) {
      parts.push_back("~" + std::string(kUserMask));
    } else {
      parts.push_back(is_home && !part.empty() ? std::string(kUserMask) : without_names(part));
    }
    if (!part.empty()) is_home = holds_homes(part);
  }
  return join(parts, "/");
}

std::string Masker::line(std::string_view text) const {
  std::string rest(text);
  for (const PrivateForm& form : kPrivateForms) rest = without_form(rest, form);
  // Names are looked for in paths alone: a user called "test" must not change the words of a sentence.
  std::string masked;
  for (size_t start = 0; start < rest.size();) {
    const size_t end = std::min(rest.find_first_of(" \t\n\"'`=:,;()[]", start), rest.size());
    const std::string_view word = std::string_view(rest).substr(start, end - start);
    masked += contains(word, "/") ? path(word) : std::string(word);
    masked += rest.substr(end, 1);
    start = end + 1;
  }
  return masked;
}

std::string Masker::without_names(std::string_view text) const {
  const std::string lowered = lowercase(text);
  std::string masked;
  for (size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const Name* name = find_where(names_, [&](const Name& one) { return name_occurs_at(one.text, lowered, at); });
    const bool already = rest.starts_with(kUserMask) || rest.starts_with(kHostMask);
    const std::string_view kept = rest.substr(0, already ? kUserMask.size() : 1);
    masked += name != nullptr ? name->mask : kept;
    at += name != nullptr ? name->text.size() : kept.size();
  }
  return masked;
}

}  // namespace gfxcheck
