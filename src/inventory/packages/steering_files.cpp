#include "inventory/packages/steering_files.h"

#include "inventory/packages/image_environment.h"
#include "inventory/packages/owners.h"
#include "support/paths.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// It has the kernel's target and the shared memory that it is launched with.
bool describes_triton_kernel(std::string_view name, const Bytes& content) {
  constexpr uint64_t kLongest = 64U << 10U;
  if (!name.ends_with(".json") || content.size() > kLongest) return false;
  const std::string text = content.peek(0, content.size());
  return contains(text, "\"shared\"") && contains(text, "\"target\"");
}

}  // namespace

bool steers_a_search(std::string_view path, const Bytes& content, const CollectRequest& request) {
  constexpr uint64_t kLongestText = 16U << 20U;
  if (content.size() > kLongestText) return false;
  const std::string_view folder = parent_path(path);
  const std::string_view name = base_name(path);
  if (path == "/etc/ld.so.cache" || path == "/etc/ld.so.conf" || folder == "/etc/ld.so.conf.d") return true;
  if (path == "/control" || sets_image_environment(path)) return true;
  if (name == "version" && base_name(folder) == ".info") return true;
  if (name.starts_with("hipblasltExtOpLibrary") && name.ends_with(".dat")) return true;
  if (describes_triton_kernel(name, content)) return true;
  if (request.name_packages && lists_installed_files(path)) return true;
  if (parent_path(folder) != "/blobs" && !(folder == "/" && name.ends_with(".json"))) return false;
  const std::string head = content.peek(0, 64);
  return trim(head).starts_with('{') || trim(head).starts_with('[');
}

}  // namespace gfxcheck
