#include "machine/privacy.h"

#include <unistd.h>

#include <algorithm>

#include "machine/variables.h"
#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

// A number, a version or a UUID means something to the runtime, even on a host named "gpu".
bool is_meaningful(std::string_view item) {
  const std::string text = lowercase(item);
  const size_t uuid = text.find("gpu-");
  if (uuid == std::string::npos) return text.find_first_not_of("0123456789.+-x \"") == std::string::npos;
  return text.find_first_not_of(" \"") == uuid &&
         text.find_first_not_of("0123456789abcdef \"", uuid + 4) == std::string::npos;
}

bool bears_on_rocm(std::string_view folder, const std::vector<RuntimeCopy>& runtimes) {
  const auto holds_it = [&](const RuntimeCopy& copy) { return parent_path(copy.path) == normal_path(folder); };
  return contains(lowercase(folder), "rocm") || std::ranges::any_of(runtimes, holds_it);
}

std::string masked_value(const std::string& name, std::string_view value, const Machine& machine,
                         const Masker& masker) {
  const bool is_path = is_path_variable(name);
  const char* separator = is_path ? ":" : ",";
  std::vector<std::string> items;
  for (const std::string_view item : split(value, separator)) {
    if (name == "LD_LIBRARY_PATH" && !bears_on_rocm(item, machine.runtimes)) continue;
    items.push_back(!is_path && is_meaningful(item) ? std::string(item) : masker.path(item));
  }
  return join(items, separator);
}

// A line is "name:password:uid:gid:full name:home:shell". getpwuid would need modules that a static program can't load.
void add_own_account(std::string_view accounts, Identity& identity) {
  for (const std::string_view line : split(accounts, "\n")) {
    const std::vector<std::string_view> fields = split(line, ":");
    if (fields.size() != 7 || parse_unsigned(fields[2]) != getuid()) continue;
    identity.users.emplace_back(fields[0]);
    identity.homes.emplace_back(fields[5]);
  }
}

}  // namespace

Identity local_identity(const Environment& environment, const System& system) {
  const auto value = [&](std::string_view name) { return variable(environment, name).value_or(""); };
  Identity identity{.homes = {value("HOME")}, .users = {value("USER"), value("LOGNAME"), value("SUDO_USER")}};
  add_own_account(system.read("/etc/passwd"), identity);
  for (std::string& home : identity.homes) home = normal_path(home);
  std::erase_if(identity.homes, [](const std::string& home) { return home.size() < 2; });
  // A directory service's "ada@example.org" has the folder "ada".
  for (const std::string& user : std::vector(identity.users)) identity.users.emplace_back(split(user, "@").front());

  for (const std::string& host :
       {system.read("/proc/sys/kernel/hostname"), value("HOSTNAME"), value("SLURMD_NODENAME")}) {
    identity.hosts.push_back(host);
    identity.hosts.emplace_back(split(host, ".").front());
  }
  return identity;
}

Machine anonymous(Machine machine, const Identity& identity) {
  const Masker masker(identity);
  for (auto& [name, value] : machine.environment) value = masked_value(name, value, machine, masker);
  if (variable(machine.environment, "LD_LIBRARY_PATH") == "") machine.environment.erase("LD_LIBRARY_PATH");
  for (RuntimeCopy& copy : machine.runtimes) copy.path = masker.path(copy.path);
  for (std::string& source : machine.sources) source = masker.path(source);
  if (!names_unique_ids(machine.environment)) {
    for (Gpu& gpu : machine.gpus) gpu.unique_id = 0;
  }
  return machine;
}

}  // namespace gfxcheck
