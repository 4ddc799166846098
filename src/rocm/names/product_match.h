// Matches a name to products. Names are compared as keys, in which case, spacing and punctuation don't count.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rocm/product.h"

namespace gfxcheck {

/// The lower-case letters and digits, without "(TM)" and "(R)". A dot keeps two numbers apart: "ryzen5.7600x".
std::string name_key(std::string_view name);

struct ProductMatch {
  const Product* product = nullptr;
  /// The length of the key's first part, which holds words of the product's line.
  size_t line_length = 0;
  /// The key has only the start of the model ("RX 7900") or its series ("RX 7000").
  bool partial = false;
};

/// The products that all of `key` can name, in the table's order. Partial matches come only where no product matches
/// in full, or where no word of the line says which kind of product is meant: "7900" isn't just a Ryzen.
/// A CPU never matches in part alone, since the Ryzen 5 5600 has no graphics although the 5600G has.
std::vector<ProductMatch> match_products(std::string_view key);

/// The best match for each processor.
std::vector<const Product*> one_per_processor(const std::vector<ProductMatch>& matches);

/// The name that `key` is most likely a slip for. May be empty.
std::string_view closest_product(std::string_view key);

}  // namespace gfxcheck
