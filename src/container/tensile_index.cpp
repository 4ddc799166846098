// Tensile's indexes are one deep MessagePack tree (YAML in some builds). Only two things in it decide which files the
// library will open: maps of type "Placeholder", and each solution's "sourceKernel".
#include <algorithm>
#include <set>

#include "container/formats.h"
#include "io/inflated.h"
#include "io/msgpack.h"
#include "io/yaml.h"
#include "support/ranges.h"

namespace gfxcheck {
namespace {

enum class IndexKey { Other, Type, Value, SourceKernel };

// By length first: an index has a million strings, and few are these.
[[gnu::always_inline]] inline IndexKey index_key(std::string_view text) {
  const auto is = [&]<size_t size>(const char (&word)[size]) {
    return text.size() == size - 1 && std::equal(word, word + size - 1, text.begin());
  };
  if (is("type")) return IndexKey::Type;
  if (is("value")) return IndexKey::Value;
  return is("sourceKernel") ? IndexKey::SourceKernel : IndexKey::Other;
}

class Summary {
 public:
  /// Told of each key with a text or true-or-false value, in file order.
  void note(IndexKey key, std::string_view value) {
    if (key == IndexKey::SourceKernel) {
      (value == "true" ? index_.has_source_kernels : index_.has_assembly_kernels) = true;
    } else if (key == IndexKey::Value && after_placeholder_) {
      prefixes_.emplace(value);
    } else if (key == IndexKey::Value) {
      if (value.starts_with("gfx") && find_processor(value) != nullptr) add_unique(index_.processors, value);
      last_prefix_ = value.starts_with("Tensile") ? value : "";
      return;
    } else if (key == IndexKey::Type && value == "Placeholder" && !last_prefix_.empty()) {
      prefixes_.emplace(last_prefix_);
    }
    after_placeholder_ = key == IndexKey::Type && value == "Placeholder";
    last_prefix_.clear();
  }

  TensileIndex finish(bool has_solutions) {
    // Newer generators write only assembly kernels, and no longer say so.
    if (has_solutions && !index_.has_source_kernels) index_.has_assembly_kernels = true;
    index_.placeholders.assign(prefixes_.begin(), prefixes_.end());
    return index_;
  }

 private:
  TensileIndex index_;
  std::set<std::string> prefixes_;
  bool after_placeholder_ = false;
  /// A placeholder's value may come before its type.
  std::string last_prefix_;
};

TensileIndex read_msgpack(std::string_view data) {
  MsgPack reader(data, "the Tensile index", 0);
  Summary summary;
  bool has_solutions = false;
  reader.map([&](std::string_view section) {
    // A key is not told from a value by position, which would take a stack: no value is spelt like these keys.
    IndexKey key = IndexKey::Other;
    const MsgPack::Token opening = reader.token();
    has_solutions = has_solutions || (section == "solutions" && opening.children() > 0);
    for (uint64_t left = opening.children(); left > 0; --left) {
      const MsgPack::Token token = reader.token();
      left += token.children();
      if (key == IndexKey::Other) {
        key = index_key(token.text);
        continue;
      }
      if (token.type == MsgPack::Type::Boolean) summary.note(key, token.number != 0 ? "true" : "false");
      if (!token.text.empty()) summary.note(key, token.text);
      key = IndexKey::Other;
    }
    return true;
  });
  return summary.finish(has_solutions);
}

TensileIndex read_yaml(std::string_view text, const Limits& limits) {
  Summary summary;
  bool has_solutions = false;
  walk_yaml(text, "the Tensile index", 0, limits, [&](std::span<const std::string> keys, std::string_view value) {
    if (keys.empty()) return;
    has_solutions = has_solutions || keys.front() == "solutions";
    if (const IndexKey key = index_key(keys.back()); key != IndexKey::Other) summary.note(key, value);
  });
  return summary.finish(has_solutions);
}

}  // namespace

bool is_tensile_index_name(std::string_view name) {
  return name.starts_with("TensileLibrary") &&
         (name.ends_with(".dat") || name.ends_with(".dat.zlib") || name.ends_with(".yaml"));
}

void read_tensile_index(const Bytes& bytes, std::string_view name, const Limits& limits, FileContents& contents) {
  Bytes plain = bytes;
  if (name.ends_with(".zlib")) {
    const FrameSize size = measure_frame(bytes, Codec::Zlib, limits);
    if (size.compressed != bytes.size()) throw bytes.corrupt(size.compressed, "there is data after the zlib stream");
    plain = inflate_whole(bytes, Codec::Zlib, size.inflated, limits);
  }
  enforce(limits, &Limits::table, plain.size(), "the size of the Tensile index");
  const Buffer buffer = plain.load();
  contents.tensile_index = name.ends_with(".yaml") ? read_yaml(buffer.text(), limits) : read_msgpack(buffer.text());
}

}  // namespace gfxcheck
