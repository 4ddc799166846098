// Product names in free text. Logs are full of numbers, so a match counts only with a sign that it is AMD's: a brand
// word ("RX 7600"), or a model that nothing else is spelt like ("7900 XTX", "MI250X").
#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "rocm/names/gpu_name.h"
#include "rocm/names/product_match.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr size_t kMostWords = 7;
constexpr size_t kLongestWord = 24;

bool one_of(std::string_view word, Words words) { return has(words, word); }
bool contains_any(std::string_view text, Words parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

std::string_view word_at(std::string_view text, size_t at) {
  size_t end = at;
  while (end < text.size() && is_alphanumeric(text[end])) ++end;
  return text.substr(at, end - at);
}

std::string_view leading_letters(std::string_view word) {
  return word.substr(0, std::ranges::find_if_not(word, is_letter) - word.begin());
}

// Where the next word of the same name would begin.
size_t skip_gap(std::string_view text, size_t at) {
  static constexpr std::array<std::string_view, 9> kGaps{" ",   "-",      "_",      "+",     "(tm)",
                                                         "(r)", "\u2122", "\u00ae", "\u00a0"};
  for (int count = 0; count < 3; ++count) {
    const auto* gap = find_where(kGaps, [&](std::string_view g) { return text.substr(at).starts_with(g); });
    if (gap == nullptr) break;
    at += gap->size();
  }
  return at;
}

// The quick test that nearly every word of a log fails.
class Openers {
 public:
  Openers() {
    for (const Product& product : all_products()) {
      const std::string name = lowercase(product.name);
      for (const std::string_view word : split(name, " ")) add(leading_letters(word));
      add(leading_letters(name_key(name)));
    }
    add("amd");
  }

  bool may_open_name(std::string_view word) const {
    if (word.size() < 2 || word.size() > kLongestWord) return false;
    if (is_digit(word[0])) return word.size() >= 3 && word.size() <= 8 && is_digit(word[2]);
    const std::string_view letters = leading_letters(word);
    return has(by_initial_[word[0] - 'a'], letters) || letters.starts_with("radeon") || letters.starts_with("ryzen");
  }

 private:
  void add(std::string_view letters) {
    if (!letters.empty()) add_unique(by_initial_[letters[0] - 'a'], letters);
  }

  std::array<std::vector<std::string>, 26> by_initial_;
};

bool is_distinctive(const Product& product, std::string_view model) {
  const std::string_view letters = leading_letters(model);
  const std::string_view rest = model.substr(letters.size());
  const size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
  const std::string_view suffix = rest.substr(digits);
  if (product.line.empty()) return true;
  // Intel has a 7900X, a 7600U and a 6600H too.
  if (product.kind == ProductKind::Cpu) {
    return suffix == "extreme" || (digits == 4 && one_of(suffix, {"g", "ge", "x3d", "hs", "hx", "hx3d"}));
  }
  // "7600s" is also a time.
  if (letters.empty() && suffix == "s") return product.kind == ProductKind::Integrated;
  if (letters.empty()) return digits == 4 && contains_any(suffix, {"xt", "gre"});
  if (letters == "mi") return digits >= 2;
  if (letters == "vega") return digits > 0;
  return one_of(letters, {"w", "r"}) && digits == 4 && rest == name_key(product.model).substr(1);
}

class Scanner {
 public:
  explicit Scanner(std::string_view line) : text_(lowercase(line)) {}

  std::vector<ProductMention> mentions() {
    static const Openers openers;
    std::vector<ProductMention> found;
    std::string_view previous;
    for (size_t at = 0; at < text_.size();) {
      at = skip_count(at);
      const std::string_view word = word_at(text_, at);
      std::optional<Name> name;
      if (openers.may_open_name(word) && may_be_name(word, at) && !is_other_brand(previous))
        name = longest_name(at, "");
      if (name) {
        add_alternatives(*name);
        found.push_back({at, name->end - at, name->products});
      }
      if (!word.empty()) previous = word;
      at = name ? name->end : at + std::max<size_t>(word.size(), 1);
    }
    return found;
  }

 private:
  struct Name {
    size_t end = 0;
    std::string line_key;
    std::vector<const Product*> products;
  };

  static bool is_other_brand(std::string_view word) {
    return one_of(word, {"geforce", "gtx", "rtx", "gt", "fx", "quadro", "tesla", "xeon", "i3", "i5", "i7", "i9"});
  }

  std::string_view word_after(size_t end) const { return word_at(text_, skip_gap(text_, end)); }

  // The "2x" of "2xMI250".
  size_t skip_count(size_t at) const {
    const bool counted = at + 2 < text_.size() && text_[at] >= '1' && text_[at] <= '9' && text_[at + 1] == 'x';
    return counted ? at + 2 : at;
  }

  // Spares bare numbers the look-up.
  bool may_be_name(std::string_view word, size_t at) const {
    if (!is_digit(word[0])) return true;
    if (at > 1 && text_[at - 1] == '.' && is_digit(text_[at - 2])) return false;
    return !std::ranges::all_of(word, is_digit) ||
           one_of(word_after(at + word.size()), {"xt", "xtx", "xts", "xtxs", "gre", "x3d"});
  }

  // "RX 580 bytes", "AMD 6800.12"
  bool is_quantity(size_t end) const {
    if (!is_digit(text_[end - 1])) return false;
    if (end + 1 < text_.size() && text_[end] == '.' && is_digit(text_[end + 1])) return true;
    return one_of(word_after(end), {"bytes", "packets", "tx", "mhz"});
  }

  static bool may_be_plural(std::string_view word) {
    return word.size() > 2 && word.back() == 's' && (is_digit(word[word.size() - 2]) || contains(word, "x"));
  }

  // "Two RX 6800s" are cards, and an "RX 6800S" is another processor, for laptops.
  bool follows_count(size_t start) const {
    const size_t reach = std::min<size_t>(start, 24);
    return contains_any(std::string_view(text_).substr(start - reach, reach),
                        {"two ", "three ", "four ", "six ", "eight ", "dual ", "both ", "pair of ", "2x", "4x", "8x"});
  }

  std::optional<Name> longest_name(size_t start, const std::string& line_key) {
    std::optional<Name> longest;
    size_t at = start;
    for (size_t count = 0; count < kMostWords; ++count) {
      const std::string_view word = word_at(text_, at);
      if (word.empty() || word.size() > kLongestWord) break;
      const size_t end = at + word.size();
      const auto key_until = [&](size_t last) { return name_key(line_key + " " + text_.substr(start, last - start)); };
      std::string key = key_until(end);
      std::vector<ProductMatch> matches = match_products(key);
      if (may_be_plural(word) && (matches.empty() || follows_count(start))) {
        key = key_until(end - 1);
        matches = match_products(key);
      }
      // lspci gives the chip first, so its "Vega 10" is not the Ryzen's graphics of that name.
      const auto is_chip = [](const ProductMatch& match) { return match.product->is_code_name(); };
      const std::string_view text = text_;
      const bool in_lspci = text.substr(0, start).ends_with("] ") || text.substr(end).starts_with(" [radeon");
      if (std::ranges::any_of(matches, is_chip) && in_lspci) {
        std::erase_if(matches, std::not_fn(is_chip));
      }
      std::erase_if(matches, [&](const ProductMatch& match) { return !counts(match, key, start, end); });
      if (!matches.empty() && !is_quantity(end)) {
        longest = Name{end, key.substr(0, matches.front().line_length), one_per_processor(matches)};
      }
      at = skip_gap(text_, end);
    }
    return longest;
  }

  bool counts(const ProductMatch& match, std::string_view key, size_t start, size_t end) {
    const Product& product = *match.product;
    const std::string_view line = key.substr(0, match.line_length);
    const std::string_view model = key.substr(match.line_length);
    if (product.is_code_name()) return code_name_counts(product, start);
    if (contains_any(line, {"radeon", "rx", "ryzen", "instinct", "firepro", "wx", "epyc", "athlon"})) return true;
    if (line.starts_with("amd") && model.size() >= 4 && model != "vega") return true;
    if (product.kind == ProductKind::Cpu && !match.partial && contains_any(line, {"max", "hx"})) return true;
    // A key has a dot between two numbers. "R7 260" is a card and a Ryzen, but no Ryzen 9 has a card's number.
    if (one_of(line, {"r5", "r7", "r9", "r5.", "r7.", "r9."}) && is_letter(model.back())) return true;
    if (line == "r9." && product.kind == ProductKind::Card) return true;
    if (line == "pro" && model.starts_with('v')) return true;
    if (product.kind == ProductKind::Integrated && !match.partial && word_after(end) == "igpu") return true;
    return is_distinctive(product, model);
  }

  bool code_name_counts(const Product& product, size_t start) {
    // lspci names a card's other functions after older chips: every Navi has a "Navi 10 XL Upstream Port".
    if (!names_other_function_) {
      names_other_function_ = contains_any(text_, {"audio", "stream port", "usb", "crypto", "[amd] "});
      speaks_of_amd_ = contains_any(text_, {"amd ", "amd/ati", "radv", "radeon"});
    }
    if (*names_other_function_) return false;
    // A single word is also a painter, a place or a user's home folder.
    if (contains(product.name, " ") && product.name != "Van Gogh") return true;
    return speaks_of_amd_ && (start == 0 || text_[start - 1] != '/');
  }

  // "RX 6800/6800 XT / 6900 XT" is one device.
  void add_alternatives(Name& name) {
    for (;;) {
      const size_t slash = skip_gap(text_, name.end);
      if (slash >= text_.size() || text_[slash] != '/') return;
      const size_t start = skip_gap(text_, slash + 1);
      std::optional<Name> next = longest_name(start, name.line_key);
      if (!next) next = longest_name(start, "");
      if (!next) return;
      std::vector<const Product*> shared = name.products;
      std::erase_if(shared, [&](const Product* product) {
        return std::ranges::none_of(next->products,
                                    [&](auto* other) { return other->processor == product->processor; });
      });
      if (shared.empty()) return;
      name.products = std::move(shared);
      name.end = next->end;
    }
  }

  std::string text_;
  /// Facts about the whole line, found when a code name first needs them.
  std::optional<bool> names_other_function_;
  bool speaks_of_amd_ = false;
};

}  // namespace

std::vector<ProductMention> find_product_mentions(std::string_view line) { return Scanner(line).mentions(); }

}  // namespace gfxcheck
