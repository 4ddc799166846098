#include "support/host_list.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "support/text.h"

namespace gfxcheck {
namespace {

/// Numbers as they are written, by length and then by value, so that 9 is before 10 and 08 is not 8.
using Numerals = std::set<std::pair<size_t, std::string>>;

std::string numeral_ranges(const Numerals& numerals) {
  std::vector<std::pair<std::string, std::string>> runs;
  std::string expected;
  for (const auto& [length, numeral] : numerals) {
    if (numeral != expected) runs.emplace_back(numeral, numeral);
    runs.back().second = numeral;
    expected = fmt::format("{:0{}}", parse_unsigned(numeral).value_or(0) + 1, length);
  }
  std::vector<std::string> ranges;
  ranges.reserve(runs.size());
  for (const auto& [first, last] : runs) ranges.push_back(first == last ? first : first + "-" + last);
  return join(ranges, ",");
}

}  // namespace

std::string host_list(const std::vector<std::string>& names) {
  constexpr const char* kDigits = "0123456789";
  // By what stands before and after the last number.
  std::map<std::pair<std::string, std::string>, Numerals> patterns;
  std::set<std::string> items;
  for (const std::string& name : names) {
    const size_t last = name.find_last_of(kDigits);
    if (last == std::string::npos) {
      items.insert(name);
      continue;
    }
    const size_t first = name.find_last_not_of(kDigits, last) + 1;
    const size_t length = last + 1 - first;
    patterns[{name.substr(0, first), name.substr(last + 1)}].emplace(length, name.substr(first, length));
  }
  for (const auto& [around, numerals] : patterns) {
    const std::string ranges = numeral_ranges(numerals);
    items.insert(around.first + (numerals.size() == 1 ? ranges : "[" + ranges + "]") + around.second);
  }
  return join({items.begin(), items.end()}, ",");
}

std::string number_ranges(const std::vector<int>& numbers) {
  Numerals numerals;
  for (const int number : numbers) numerals.emplace(std::to_string(number).size(), std::to_string(number));
  return numeral_ranges(numerals);
}

}  // namespace gfxcheck
