// GPUs as people name them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rocm/product.h"
#include "rocm/target_id.h"
#include "support/usage_error.h"

namespace gfxcheck {

struct NamedGpu {
  /// With every feature of the processor settled.
  TargetId target;
  /// The product's proper name, if it was named by product.
  std::string product;
};

/// A name that is nothing like a GPU's, or only a slip for one.
class UnknownGpu : public UsageError {
 public:
  UnknownGpu(std::string_view typed, const std::string& suggestion);
  /// May be empty.
  std::string suggestion() const { return suggestion_.what(); }

 private:
  /// Rather than a string, whose copying can throw.
  std::runtime_error suggestion_;
};

/// Reads what `--gpu` takes: target ids, product names and families, separated by commas or semicolons, in any
/// letter case. A family gives its `family_members`. Throws UsageError, with a suggestion for a mistyped name and
/// the candidates for an ambiguous one.
std::vector<NamedGpu> parse_gpu_list(std::string_view list);

/// The families' names as `--gpu` takes them, oldest first.
std::vector<std::string> all_families();
/// The proper name of a family as people type it ("RDNA 3", "vega"), or empty.
std::string_view find_family(std::string_view typed);
/// The processors of a family that a product reports itself as. Code for the others (gfx909, gfx940) is in hardly any
/// library, so with them a check of the family could never pass.
std::vector<const Processor*> family_members(std::string_view family);
/// The processors that a generic target's code runs on.
std::vector<std::string> processors_covered_by(const Processor& generic);

struct ProductMention {
  size_t offset = 0;
  size_t length = 0;
  /// One for each processor: more than one where the words fit products of different processors ("Radeon RX 6800/6800
  /// XT / 6900 XT" doesn't).
  std::vector<const Product*> products;
};

/// Finds product names and code names in a line of free text, in time linear in its length.
std::vector<ProductMention> find_product_mentions(std::string_view line);

}  // namespace gfxcheck
