#include "inventory/packages/largest_first.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace gfxcheck {

std::vector<size_t> largest_first(const std::vector<uint64_t>& sizes) {
  constexpr uint64_t kLarge = 16U << 20U;
  constexpr std::ptrdiff_t kMostMoved = 16;
  std::vector<size_t> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t index) { return std::max(sizes[index], kLarge); });
  std::sort(order.begin() + std::min(std::ssize(order), kMostMoved), order.end());
  return order;
}

}  // namespace gfxcheck
