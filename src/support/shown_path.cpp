#include "support/shown_path.h"

#include "support/paths.h"

namespace gfxcheck {

ShownPath::ShownPath(std::string on_disk) : parts_(std::make_shared<Parts>(Parts{std::move(on_disk)})) {}

ShownPath ShownPath::from(Parts parts) {
  ShownPath path;
  path.parts_ = std::make_shared<Parts>(std::move(parts));
  return path;
}

ShownPath ShownPath::member(std::string_view name) const {
  Parts longer = parts();
  longer.separators.push_back(text().size());
  longer.text += '!';
  longer.text += name;
  return from(std::move(longer));
}

ShownPath ShownPath::archive() const {
  Parts shorter = parts();
  shorter.text.resize(shorter.separators.back());
  shorter.separators.pop_back();
  return from(std::move(shorter));
}

std::string_view ShownPath::on_disk() const {
  return std::string_view(text()).substr(0, is_member() ? parts().separators.front() : text().size());
}

std::string_view ShownPath::name() const {
  return base_name(std::string_view(text()).substr(is_member() ? parts().separators.back() + 1 : 0));
}

std::string ShownPath::as_folders() const {
  std::string folders = text();
  for (const size_t at : parts().separators) folders[at] = '/';
  return folders;
}

std::vector<std::string> texts_of(const std::vector<ShownPath>& paths) { return {paths.begin(), paths.end()}; }

}  // namespace gfxcheck
