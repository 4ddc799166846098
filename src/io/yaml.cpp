#include "io/yaml.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include <vector>

#include "io/input_error.h"

namespace gfxcheck {
namespace {

namespace yaml = llvm::yaml;

class YamlWalker {
 public:
  YamlWalker(const Limits& limits, const YamlVisitor& visit) : limits_(limits), visit_(visit) {}

  /// False for what no real file has: LLVM would step over such a part by recursion without a bound.
  bool walk(yaml::Node* node, size_t depth) {
    constexpr size_t kDeepest = 200;
    // LLVM keeps every node until the end.
    constexpr uint64_t kNodeWeight = 32;
    if (depth > kDeepest) return false;
    enforce(limits_, &Limits::table, ++nodes_ * kNodeWeight, "the size of the parsed YAML");

    if (auto* scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node)) {
      visit_(keys_, text_of(*scalar));
    } else if (auto* list = llvm::dyn_cast_or_null<yaml::SequenceNode>(node)) {
      for (yaml::Node& item : *list) {
        if (!walk(&item, depth + 1)) return false;
      }
    } else if (auto* map = llvm::dyn_cast_or_null<yaml::MappingNode>(node)) {
      for (yaml::KeyValueNode& pair : *map) {
        auto* key = llvm::dyn_cast_or_null<yaml::ScalarNode>(pair.getKey());
        if (key == nullptr) return false;
        keys_.emplace_back(text_of(*key));
        if (!walk(pair.getValue(), depth + 1)) return false;
        keys_.pop_back();
      }
    }
    return true;
  }

 private:
  std::string_view text_of(const yaml::ScalarNode& scalar) { return scalar.getValue(unescaped_); }

  const Limits& limits_;
  const YamlVisitor& visit_;
  std::vector<std::string> keys_;
  llvm::SmallString<64> unescaped_;
  uint64_t nodes_ = 0;
};

}  // namespace

void walk_yaml(std::string_view text, std::string_view what, uint64_t file_offset, const Limits& limits,
               const YamlVisitor& visit) {
  // LLVM's scanner looks at the byte after the end.
  const std::string terminated(text);
  llvm::SourceMgr sources;
  sources.setDiagHandler([](const llvm::SMDiagnostic&, void*) {});
  yaml::Stream stream(terminated, sources);
  if (!YamlWalker(limits, visit).walk(stream.begin()->getRoot(), 0) || stream.failed()) {
    throw InputError(Problem::Kind::Corrupt, fmt::format("{} is cut short or damaged", what), file_offset);
  }
}

}  // namespace gfxcheck
