#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <compare>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace gfxcheck {

/// A file's path as users see it. A member of an archive is "a.whl!dir/b.so"; since a name may hold a `!` too, the
/// places where members begin are kept beside the text. Copies share both, since each result names all its files.
class ShownPath {
 public:
  ShownPath() = default;
  ShownPath(std::string on_disk);

  /// The path of a member of this file.
  ShownPath member(std::string_view name) const;

  const std::string& text() const { return parts().text; }
  operator const std::string&() const { return text(); }

  bool is_member() const { return !parts().separators.empty(); }
  /// The archive that holds this member.
  ShownPath archive() const;
  /// The file on disk: this one, or the outermost archive around it.
  std::string_view on_disk() const;
  /// The last part, without folders or archives.
  std::string_view name() const;
  /// With each archive written as a folder: "a.whl/dir/b.so".
  std::string as_folders() const;

  friend bool operator==(const ShownPath& a, const ShownPath& b) {
    return a.parts_ == b.parts_ || a.parts() == b.parts();
  }
  friend std::strong_ordering operator<=>(const ShownPath& a, const ShownPath& b) { return a.parts() <=> b.parts(); }

 private:
  struct Parts {
    std::string text;
    std::vector<size_t> separators;

    friend auto operator<=>(const Parts&, const Parts&) = default;
  };

  static ShownPath from(Parts parts);

  const Parts& parts() const {
    static const Parts empty;
    return parts_ ? *parts_ : empty;
  }

  std::shared_ptr<const Parts> parts_;
};

std::vector<std::string> texts_of(const std::vector<ShownPath>& paths);

}  // namespace gfxcheck

template <>
struct fmt::formatter<gfxcheck::ShownPath> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  auto format(const gfxcheck::ShownPath& path, format_context& context) const {
    const std::string& text = path.text();
    return std::copy(text.begin(), text.end(), context.out());
  }
};
