#include "commands/check/scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "rocm/release_ranges.h"
#include "support/host_list.h"
#include "support/paths.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

/// One GPU of one machine, which has a result for each release.
struct Card {
  size_t machine = 0;
  int index = 0;
  std::string gpu;

  friend auto operator<=>(const Card&, const Card&) = default;
};

std::map<Card, Results> by_card(const Results& results) {
  std::map<Card, Results> cards;
  for (const Result* result : results)
    cards[{result->machine, result->gpu.filter_index, result->gpu_name()}].push_back(result);
  return cards;
}

/// The values of each key, with the keys in the order of their first mention.
template <class Key, class Value>
class Buckets {
 public:
  void add(const Key& key, Value value) {
    const auto [at, is_new] = index_of_.try_emplace(key, list.size());
    if (is_new) list.emplace_back(key, std::vector<Value>());
    list[at->second].second.push_back(std::move(value));
  }

  std::vector<std::pair<Key, std::vector<Value>>> list;

 private:
  std::map<Key, size_t> index_of_;
};

/// A machine is called by its file, without the folders that all the files share and without the usual endings.
std::vector<std::vector<std::string>> machine_names(const std::vector<Machine>& machines) {
  std::vector<std::string> sources;
  for (const Machine& machine : machines) append(sources, machine.sources);
  std::string_view shared = sources.empty() ? std::string_view() : parent_path(sources.front());
  for (const std::string& source : sources) {
    while (shared.size() > 1 && !source.starts_with(std::string(shared) + "/")) shared = parent_path(shared);
  }
  std::vector<std::vector<std::string>> names;
  for (const Machine& machine : machines) {
    for (std::string& name : names.emplace_back(machine.sources)) {
      if (!shared.empty() && name.starts_with(std::string(shared) + "/")) name.erase(0, shared.size() + 1);
      if (name.ends_with(".json") || name.ends_with(".txt")) name.erase(name.rfind('.'));
    }
  }
  return names;
}

}  // namespace

std::string releases_of(const Results& results) {
  std::vector<std::string> names;
  for (const Result* result : results) add_unique(names, result->rocm.release.name);
  return release_ranges(names);
}

Scopes::Scopes(const CheckReport& report) : names_(machine_names(report.machines)) {
  for (const Result& result : report.results) all_.push_back(&result);
  const auto has_name = [](const Machine& machine) { return !machine.sources.empty(); };
  is_fleet_ = std::ranges::any_of(report.machines, has_name) &&
              (report.machines.size() > 1 || report.machines.front().sources.size() > 1);
}

std::string Scopes::machines(const std::set<size_t>& indexes) const {
  std::vector<std::string> names;
  for (const size_t index : indexes) append(names, names_[index]);
  return host_list(names);
}

std::set<size_t> Scopes::machines_without_results() const {
  std::set<size_t> indexes;
  for (size_t index = 0; index < names_.size(); ++index) indexes.insert(index);
  for (const Result* result : all_) indexes.erase(result->machine);
  return indexes;
}

std::string Scopes::by_gpu(const Results& some, const Results& among, bool is_whole) const {
  const std::map<Card, Results> every_card = by_card(among);
  // Keyed by the GPU's name and the words for its releases.
  Buckets<std::pair<std::string, std::string>, Card> alike;
  for (const auto& [card, results] : by_card(some)) {
    const bool names_releases = is_whole || results.size() < every_card.at(card).size();
    alike.add({card.gpu, names_releases ? " with ROCm " + releases_of(results) : ""}, card);
  }

  // Keyed by all the words that follow the names.
  Buckets<std::string, std::string> gpus;
  for (const auto& [key, cards] : alike.list) {
    std::set<size_t> holders;
    std::vector<int> indexes;
    for (const Card& card : cards) {
      holders.insert(card.machine);
      indexes.push_back(card.index);
    }
    size_t namesakes = 0;
    size_t namesakes_there = 0;
    for (const auto& [card, results] : every_card) {
      namesakes += card.gpu == key.first ? 1 : 0;
      namesakes_there += card.gpu == key.first && holders.contains(card.machine) ? 1 : 0;
    }
    std::string place = namesakes_there > cards.size() ? fmt::format(" (GPU {})", number_ranges(indexes)) : "";
    const std::string names = is_fleet_ && (is_whole || namesakes > namesakes_there) ? machines(holders) : "";
    if (!names.empty()) place += " in " + names;
    gpus.add(place + key.second, key.first);
  }

  std::vector<std::string> parts;
  parts.reserve(gpus.list.size());
  for (const auto& [words, names] : gpus.list) parts.push_back(join(names) + words);
  return join(parts, "; ");
}

std::string Scopes::telling(const Results& some, const Results& among) const {
  if (some.size() == among.size()) return {};
  const auto tells_alone = [&](auto name_of) {
    std::set<std::string> names;
    for (const Result* result : some) names.insert(name_of(*result));
    return std::cmp_equal(
        std::ranges::count_if(among, [&](const Result* each) { return names.contains(name_of(*each)); }), some.size());
  };
  const bool by_release = !tells_alone([](const Result& result) { return result.gpu_name(); }) &&
                          tells_alone([](const Result& result) { return result.rocm.release.name; });
  return by_release ? "ROCm " + releases_of(some) : by_gpu(some, among, false);
}

std::string Scopes::whole(const Results& some) const { return by_gpu(some, all_, true); }

}  // namespace gfxcheck
