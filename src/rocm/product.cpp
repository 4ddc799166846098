#include "rocm/product.h"

#include <fmt/core.h>

#include <deque>

#include "rocm/product_table.h"
#include "support/ranges.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

const SeriesRow* series_of(std::string_view processor) {
  const auto rows = series_rows();
  return find_where(rows, [&](const SeriesRow& row) { return row.processor == processor; });
}

struct Products {
  /// A deque, since `list` points into it.
  std::deque<std::string> names;
  std::vector<Product> list;

  Products() {
    for (const ProductRow& row : product_rows()) {
      const bool model_is_name = row.line.empty() || row.line == Product::kCodeName;
      for (const std::string_view piece : split(row.models, ",")) {
        const std::string_view model = trim(piece);
        const std::string_view name = model_is_name ? model : names.emplace_back(fmt::format("{} {}", row.line, model));
        list.push_back({name, row.processor, row.kind, row.line, model});
      }
    }
  }
};

}  // namespace

std::span<const Product> all_products() {
  static const Products products;
  return products.list;
}

std::vector<const Product*> products_of(std::string_view processor) {
  std::vector<const Product*> products;
  for (const Product& product : all_products()) {
    if (product.processor == processor && !product.is_code_name()) products.push_back(&product);
  }
  return products;
}

std::vector<std::string> code_names_of(std::string_view processor) {
  std::vector<std::string> names;
  for (const Product& product : all_products()) {
    if (product.processor == processor && product.is_code_name()) names.emplace_back(product.name);
  }
  return names;
}

std::string_view product_series(std::string_view processor) {
  const SeriesRow* row = series_of(processor);
  return row == nullptr ? std::string_view() : row->words;
}

const Processor* processor_for_pci_id(uint16_t device_id) {
  const std::string digits = fmt::format("{:04x}", device_id);
  const auto rows = series_rows();
  const SeriesRow* found = find_where(rows, [&](const SeriesRow& row) { return contains(row.pci_ids, digits); });
  return found == nullptr ? nullptr : find_processor(found->processor);
}

std::vector<uint16_t> pci_ids_of(std::string_view processor) {
  std::vector<uint16_t> ids;
  const SeriesRow* row = series_of(processor);
  for (const std::string& digits : split_list(row == nullptr ? "" : row->pci_ids, " ")) {
    ids.push_back(static_cast<uint16_t>(parse_unsigned(digits, 16).value_or(0)));
  }
  return ids;
}

}  // namespace gfxcheck
