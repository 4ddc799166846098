#include "rocm/names/product_match.h"

#include <algorithm>
#include <map>

#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr size_t kLongestKey = 48;

enum class Fit { Whole, Start, Series };

struct Entry {
  std::string key;
  const Product* product = nullptr;
  Fit fit = Fit::Whole;
};

// "6750 GRE 12GB" is filed under itself, under "6750gre" and "6750", and under its series, "6000".
void add_entries(const Product& product, std::vector<Entry>& entries) {
  const std::string key = name_key(product.model);
  entries.push_back({key, &product, Fit::Whole});
  const size_t number = key.find_first_of(kDigits);
  if (number == std::string::npos || product.is_code_name()) return;
  const size_t end = std::min(key.find_first_not_of(kDigits, number), key.size());
  if (end < key.size()) entries.push_back({key.substr(0, end), &product, Fit::Start});
  if (key.ends_with("gb")) {
    entries.push_back({name_key(product.model.substr(0, product.model.rfind(' '))), &product, Fit::Start});
  }
  // The older lines' series mix in processors that the table lacks.
  const bool has_series = product.line == "Radeon RX" || product.line == "Radeon Pro" || product.line == "Instinct" ||
                          product.line.starts_with("Ryzen");
  if (!has_series || end - number < 3) return;
  const std::string series = key.substr(0, number + 1).append(end - number - 1, '0');
  if (!key.starts_with(series)) entries.push_back({series, &product, Fit::Series});
}

const std::vector<Entry>& entries_by_key() {
  static const std::vector<Entry> sorted = [] {
    std::vector<Entry> entries;
    for (const Product& product : all_products()) add_entries(product, entries);
    std::ranges::sort(entries, {}, &Entry::key);
    return entries;
  }();
  return sorted;
}

// The words that may come before the model, as keys.
std::vector<std::string> line_words(const Product& product) {
  std::vector<std::string> words{"amd", "ati"};
  if (!product.is_code_name()) {
    for (const std::string_view word : split(product.line, " ")) words.push_back(name_key(word));
  }
  if (product.kind == ProductKind::Cpu) {
    append(words, {"pro", "plus", "h"});
    if (words[2] == "ryzen" && words[3].size() == 1) words.push_back("r" + words[3]);
  } else if (!product.is_code_name()) {
    words.emplace_back("radeon");
    if (product.kind == ProductKind::Integrated && product.model.starts_with("Vega ")) words.emplace_back("rx");
  }
  return words;
}

bool made_of(std::string_view key, const std::vector<std::string>& words) {
  while (!key.empty()) {
    const auto* word = find_where(words, [&](const std::string& w) { return !w.empty() && key.starts_with(w); });
    if (word == nullptr) return false;
    key.remove_prefix(word->size());
    if (key.starts_with('.')) key.remove_prefix(1);
  }
  return true;
}

// Bare, "7900X" is as likely a cut-short "7900 XT" as a Ryzen.
void add_longer_models(std::string_view model, size_t line_length, std::vector<ProductMatch>& matches) {
  const auto& entries = entries_by_key();
  auto entry = std::ranges::upper_bound(entries, model, {}, [](const Entry& e) { return std::string_view(e.key); });
  for (; entry != entries.end() && entry->key.starts_with(model); ++entry) {
    if (entry->fit == Fit::Whole && entry->product->kind == ProductKind::Card) {
      matches.push_back({entry->product, line_length, true});
    }
  }
}

std::string digits_of(std::string_view key) {
  std::string digits(key);
  std::erase_if(digits, [](char c) { return !is_digit(c); });
  return digits;
}

bool differs_by_one_character(std::string_view one, std::string_view other) {
  const size_t shared = std::ranges::mismatch(one, other).in1 - one.begin();
  const size_t longest = std::max(one.size(), other.size());
  const auto rest = [&](std::string_view text) {
    return text.substr(std::min(shared + (text.size() == longest ? 1 : 0), text.size()));
  };
  return rest(one) == rest(other);
}

}  // namespace

std::string name_key(std::string_view name) {
  const std::string lowered = lowercase(name);
  std::string key;
  for (size_t at = 0; at < lowered.size(); ++at) {
    const std::string_view rest = std::string_view(lowered).substr(at);
    if (rest.starts_with("(tm)") || rest.starts_with("(r)")) at += rest.find(')');
    const char c = lowered[at];
    if (!is_alphanumeric(c)) continue;
    if (is_digit(c) && !key.empty() && is_digit(key.back()) && !is_digit(lowered[at - 1])) key += '.';
    key += c;
  }
  return key;
}

std::vector<ProductMatch> match_products(std::string_view key) {
  // "250" could be an MI250 or a Ryzen 7 250.
  const bool short_number = key.size() < 4 && key.find_first_not_of(kDigits) == std::string_view::npos;
  if (short_number || key.size() > kLongestKey) return {};
  std::vector<ProductMatch> matches;
  std::vector<ProductMatch> series;
  const size_t maker_length = key.starts_with("amd") ? 3 : 0;
  for (size_t at = 0; at < key.size(); ++at) {
    if (at > 0 && is_digit(key[at - 1]) && is_digit(key[at])) continue;
    const auto entries = std::ranges::equal_range(entries_by_key(), key.substr(at), {},
                                                  [](const Entry& entry) { return std::string_view(entry.key); });
    for (const Entry& entry : entries) {
      if (!made_of(key.substr(0, at), line_words(*entry.product))) continue;
      (entry.fit == Fit::Series ? series : matches).push_back({entry.product, at, entry.fit != Fit::Whole});
    }
  }

  const ProductMatch* whole = find_where(matches, [](const ProductMatch& match) { return !match.partial; });
  if (whole == nullptr) {
    if (matches.empty()) matches = std::move(series);
    const auto is_cpu = [](const ProductMatch& match) { return match.product->kind == ProductKind::Cpu; };
    if (std::ranges::all_of(matches, is_cpu) && one_per_processor(matches).size() == 1) return {};
  } else if (whole->line_length > maker_length) {
    std::erase_if(matches, [](const ProductMatch& match) { return match.partial; });
  } else if (whole->product->kind == ProductKind::Cpu && is_letter(key.back())) {
    add_longer_models(key.substr(whole->line_length), whole->line_length, matches);
  }
  std::ranges::sort(matches, {}, &ProductMatch::product);
  return matches;
}

std::vector<const Product*> one_per_processor(const std::vector<ProductMatch>& matches) {
  std::vector<const Product*> products;
  for (const bool partial : {false, true}) {
    for (const ProductMatch& match : matches) {
      const auto same = [&](const Product* other) { return other->processor == match.product->processor; };
      if (match.partial == partial && std::ranges::none_of(products, same)) products.push_back(match.product);
    }
  }
  std::ranges::sort(products);
  return products;
}

std::string_view closest_product(std::string_view key) {
  if (key.starts_with("amd")) key.remove_prefix(3);
  // Each product as it is written in full, from each later word of its line on, and with the first word alone.
  std::vector<std::string> spellings;
  std::map<std::string, std::string_view> names;
  const auto add = [&](const std::string& spelling, const Product& product) {
    if (names.emplace(spelling, product.name).second) spellings.push_back(spelling);
  };
  // Newest first, since the first of equally close names wins.
  for (size_t index = all_products().size(); index-- > 0;) {
    const Product& product = all_products()[index];
    const size_t model_at = product.name.size() - product.model.size();
    for (size_t at = 0; at <= model_at; ++at) {
      if (at == 0 || product.name[at - 1] == ' ') add(name_key(product.name.substr(at)), product);
    }
    if (model_at > 0) add(name_key(product.line.substr(0, product.line.find(' '))) + name_key(product.model), product);
  }
  // Another number is another product, so at most one slip is allowed in it: "HD 5450" is no mistyped "HD 8400".
  const std::string typed_digits = digits_of(key);
  std::vector<std::string> candidates;
  std::vector<std::string> renumbered;
  for (const std::string& other : spellings) {
    if (digits_of(other) == typed_digits) {
      candidates.push_back(other);
    } else if (std::ranges::is_permutation(key, other) || differs_by_one_character(key, other)) {
      renumbered.push_back(other);
    }
  }
  append(candidates, std::move(renumbered));
  const auto closest = closest_match(key, candidates);
  return closest ? names.at(*closest) : std::string_view();
}

}  // namespace gfxcheck
