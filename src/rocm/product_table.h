// All that is sold with each processor. A processor needs no row here.
#pragma once

#include <span>
#include <string_view>

#include "rocm/product.h"

namespace gfxcheck {

struct SeriesRow {
  std::string_view processor;
  /// A few words for all its products.
  std::string_view words;
  /// As lspci prints them. Only graphics functions: a card's audio and bridge ids are shared between generations.
  std::string_view pci_ids;
};

/// The products of one line that share a processor.
struct ProductRow {
  std::string_view processor;
  ProductKind kind = ProductKind::Card;
  std::string_view line;
  /// Separated by commas.
  std::string_view models;
};

std::span<const SeriesRow> series_rows();
std::span<const ProductRow> product_rows();

}  // namespace gfxcheck
