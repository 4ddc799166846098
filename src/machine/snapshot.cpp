#include "machine/snapshot.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "machine/variables.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

using Json = nlohmann::json;

// In the order of their enumerations.
constexpr std::string_view kAccessNames[] = {"granted", "absent", "denied", "blocked"};
constexpr std::string_view kCaveatNames[] = {"no-environment", "override-unseen", "override-deduced", "partial"};

[[noreturn]] void damaged(std::string_view key, std::string_view expected) {
  throw UsageError(fmt::format("the snapshot is damaged: \"{}\" should be {}", key, expected));
}

// Typed access to an object's keys. One that is absent or null has its default.
class Fields {
 public:
  Fields(const Json& object, std::string_view name) : object_(object) {
    if (!object.is_object()) damaged(name, "an object");
  }

  const Json* find(const char* key) const {
    const auto found = object_.find(key);
    return found == object_.end() || found->is_null() ? nullptr : &*found;
  }

  std::string text(const char* key) const {
    const Json* value = typed(key, &Json::is_string, "text");
    return value != nullptr ? value->get<std::string>() : "";
  }

  std::optional<bool> flag(const char* key) const {
    const Json* value = typed(key, &Json::is_boolean, "true or false");
    return value != nullptr ? std::optional(value->get<bool>()) : std::nullopt;
  }

  int number(const char* key, int usual = 0) const { return find(key) != nullptr ? count_of(*find(key), key) : usual; }

  uint64_t hex(const char* key) const {
    const std::string digits = text(key);
    const auto value = digits.empty() ? 0 : parse_unsigned(digits, 16);
    if (!value) damaged(key, "hexadecimal digits");
    return *value;
  }

  Access access(const char* key) const {
    if (find(key) == nullptr) return Access::Granted;
    const auto* found = std::ranges::find(kAccessNames, text(key));
    if (found == std::end(kAccessNames)) damaged(key, "granted, absent, denied or blocked");
    return static_cast<Access>(found - kAccessNames);
  }

  std::span<const Json> list(const char* key) const {
    const Json* value = typed(key, &Json::is_array, "a list");
    return value != nullptr ? std::span(value->get_ref<const Json::array_t&>()) : std::span<const Json>();
  }

  static int count_of(const Json& value, const char* key) {
    constexpr uint64_t kLargest = 1'000'000;
    if (!value.is_number_unsigned() || value.get<uint64_t>() > kLargest) damaged(key, "a whole number");
    return value.get<int>();
  }

 private:
  const Json* typed(const char* key, bool (Json::*is_right)() const, std::string_view expected) const {
    const Json* value = find(key);
    if (value != nullptr && !(value->*is_right)()) damaged(key, expected);
    return value;
  }

  const Json& object_;
};

Gpu gpu_of(const Fields& fields, int next_node) {
  const auto target = parse_target_id(fields.text("target"));
  if (!target || !target->processor.starts_with("gfx")) damaged("target", "a target such as gfx90a:sramecc+:xnack-");
  return {.target = with_usual_features(*target),
          .name = fields.text("name"),
          .node = fields.number("node", next_node),
          .device_id = static_cast<uint16_t>(fields.hex("device_id")),
          .unique_id = fields.hex("unique_id"),
          .pcie_atomics = fields.flag("pcie_atomics"),
          .compute_units = fields.number("compute_units"),
          .pci_address = fields.text("pci_address"),
          .render_minor = fields.number("render_minor"),
          .access = fields.access("access")};
}

std::optional<RocmVersion> version_in(const Fields& fields, const char* key) {
  const auto version = parse_rocm_version(fields.text(key));
  if (!version && fields.find(key) != nullptr) damaged(key, "a release such as \"6.4\"");
  return version;
}

RuntimeCopy runtime_of(const Fields& fields) {
  return {.path = fields.text("path"),
          .soname = fields.text("soname"),
          .version = version_in(fields, "version"),
          .full_version = fields.text("full_version"),
          .debian = fields.flag("debian").value_or(false),
          .is_exact = fields.flag("exact").value_or(true),
          .stated_release = version_in(fields, "stated_release")};
}

Host host_of(const Fields& fields) {
  Host host{.driver_loaded = fields.flag("driver_loaded").value_or(true),
            .kfd = fields.access("kfd"),
            .dxg = fields.flag("dxg").value_or(false),
            .container = fields.flag("container").value_or(false),
            .kernel = fields.text("kernel")};
  for (const Json& entry : fields.list("unlisted_gpus")) {
    const Fields card(entry, "unlisted_gpus[]");
    host.unlisted_gpus.push_back(
        {card.text("pci_address"), static_cast<uint16_t>(card.hex("device_id")), card.text("driver")});
  }
  return host;
}

Environment environment_of(const Json& object) {
  const Fields fields(object, "environment");
  Environment environment;
  for (auto entry = object.begin(); entry != object.end(); ++entry) {
    if (!entry->is_null()) environment[entry.key()] = fields.text(entry.key().c_str());
  }
  return rocm_variables(environment);
}

Machine machine_of(const Fields& fields) {
  Machine machine{.origin = Machine::Origin::Snapshot, .wsl = fields.flag("wsl").value_or(false)};
  if (fields.find("gpus") == nullptr) damaged("gpus", "a list");
  for (const Json& gpu : fields.list("gpus")) {
    machine.gpus.push_back(gpu_of({gpu, "gpus[]"}, machine.gpus.empty() ? 1 : machine.gpus.back().node + 1));
  }
  if (const Json* environment = fields.find("environment")) machine.environment = environment_of(*environment);
  for (const Json& runtime : fields.list("runtimes")) machine.runtimes.push_back(runtime_of({runtime, "runtimes[]"}));
  if (const Json* host = fields.find("host")) machine.host = host_of({*host, "host"});
  for (const Json& node : fields.list("closed_nodes")) {
    machine.closed_nodes.push_back(Fields::count_of(node, "closed_nodes[]"));
  }
  for (const Json& caveat : fields.list("gaps")) {
    const auto* found = std::ranges::find(kCaveatNames, caveat.is_string() ? caveat.get<std::string>() : "");
    if (found != std::end(kCaveatNames)) machine.caveats.push_back(static_cast<Caveat>(found - kCaveatNames));
  }
  return machine;
}

void read_document(std::string_view text, std::vector<Machine>& machines) {
  const Json document = Json::parse(text, nullptr, false);
  if (document.is_discarded()) {
    throw UsageError(
        "the snapshot is cut short or is not valid JSON. Save it again: gfxcheck doctor --format json > FILE");
  }
  const Fields fields(document, "the snapshot");
  // Some other program's JSON may use the word too.
  if (fields.find("snapshot") == nullptr || fields.find("schema") == nullptr) return;
  const int version = fields.number("snapshot");
  if (version > kSnapshotVersion) {
    throw UsageError(
        fmt::format("the snapshot is of version {}, and this gfxcheck reads up to {}. Use a newer gfxcheck", version,
                    kSnapshotVersion));
  }
  if (version == 0) damaged("snapshot", "1 or more");
  if (fields.list("machines").empty()) damaged("machines", "a list of at least one");
  for (const Json& machine : fields.list("machines")) machines.push_back(machine_of({machine, "machines[]"}));
}

// Up to the brace that closes the first, or to a code fence, or all of it.
std::string_view leading_object(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string) {
      if (c == '\\') ++at;
      in_string = c != '"' && c != '\n';
    } else if (c == '`' || (c == '}' && --depth == 0)) {
      return text.substr(0, at + 1);
    } else {
      in_string = c == '"';
      if (c == '{') ++depth;
    }
  }
  return text;
}

}  // namespace

std::vector<Machine> read_snapshots(const std::vector<std::string>& lines) {
  const std::string text = join(lines, "\n");
  std::vector<Machine> machines;
  for (std::string_view rest = text; contains(rest, "{");) {
    rest.remove_prefix(rest.find('{'));
    const bool opens_object = trim(rest.substr(1)).starts_with('"');
    const std::string_view object = opens_object ? leading_object(rest) : rest.substr(0, 1);
    if (contains(object, "\"snapshot\"")) read_document(object, machines);
    rest.remove_prefix(object.size());
  }
  return machines;
}

std::string_view to_string(Access access) { return kAccessNames[static_cast<size_t>(access)]; }
std::string_view to_string(Caveat caveat) { return kCaveatNames[static_cast<size_t>(caveat)]; }

}  // namespace gfxcheck
