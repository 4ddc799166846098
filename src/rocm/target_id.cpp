#include "rocm/target_id.h"

#include "support/text.h"

namespace gfxcheck {
namespace {

std::string suffix(const char* name, Feature feature) {
  if (feature == Feature::Any) return {};
  return std::string(":") + name + (feature == Feature::On ? "+" : "-");
}

bool fits(Feature code, Feature gpu) { return code == Feature::Any || code == gpu; }

}  // namespace

std::string to_string(const TargetId& target) {
  return target.processor + suffix("sramecc", target.sramecc) + suffix("xnack", target.xnack);
}

std::optional<TargetId> parse_target_id(std::string_view text) {
  const auto parts = split(text, ":");
  if (parts.front().empty()) return std::nullopt;
  TargetId target{std::string(parts.front())};
  for (const std::string_view part : std::span(parts).subspan(1)) {
    if (!part.ends_with('+') && !part.ends_with('-')) return std::nullopt;
    const std::string_view name = part.substr(0, part.size() - 1);
    if (name != "xnack" && name != "sramecc") return std::nullopt;
    Feature& feature = name == "xnack" ? target.xnack : target.sramecc;
    if (feature != Feature::Any) return std::nullopt;
    feature = part.ends_with('+') ? Feature::On : Feature::Off;
  }
  return target;
}

TargetId with_usual_features(TargetId gpu) {
  const Processor* processor = gpu.info();
  if (processor == nullptr) return gpu;
  if (gpu.xnack == Feature::Any) gpu.xnack = Feature::Off;
  if (gpu.sramecc == Feature::Any) gpu.sramecc = Feature::On;
  if (!processor->has(kXnack)) gpu.xnack = Feature::Any;
  if (!processor->has(kSramecc)) gpu.sramecc = Feature::Any;
  return gpu;
}

TargetId posing_as(TargetId gpu, const Processor& processor) {
  gpu.processor = processor.name;
  return with_usual_features(std::move(gpu));
}

std::string short_name(const TargetId& gpu) {
  TargetId unusual = gpu;
  if (unusual.xnack == Feature::Off) unusual.xnack = Feature::Any;
  if (unusual.sramecc == Feature::On) unusual.sramecc = Feature::Any;
  return to_string(unusual);
}

size_t table_position(const TargetId& target) {
  const Processor* processor = target.info();
  return processor == nullptr ? all_processors().size() : static_cast<size_t>(processor - all_processors().data());
}

bool features_fit(const TargetId& code, const TargetId& gpu) {
  return fits(code.xnack, gpu.xnack) && fits(code.sramecc, gpu.sramecc);
}

}  // namespace gfxcheck
