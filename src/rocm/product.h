// The products behind each processor: names as AMD writes them, and PCI ids.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rocm/processor.h"

namespace gfxcheck {

enum class ProductKind {
  /// A graphics or compute card: "Radeon RX 6800 XT", "Instinct MI250X".
  Card,
  /// Integrated graphics by its own name: "Radeon 780M".
  Integrated,
  /// A CPU whose name implies integrated graphics: "Ryzen 7 7800X3D".
  Cpu,
};

struct Product {
  std::string_view name;
  std::string_view processor;
  ProductKind kind = ProductKind::Card;
  /// The two halves of `name`: "Radeon RX", whose words people leave out at will, and "6800 XT".
  std::string_view line;
  std::string_view model;

  /// A chip's or platform's name, such as "Navi 21", rather than one that it is sold under.
  bool is_code_name() const { return line == kCodeName; }
  static constexpr std::string_view kCodeName = "code name";
};

/// Code names included. A name that was used for two processors, such as "Radeon Vega 8", is there twice.
std::span<const Product> all_products();
/// Without code names.
std::vector<const Product*> products_of(std::string_view processor);
std::vector<std::string> code_names_of(std::string_view processor);

/// A few words for a reader who doesn't know the number: "Radeon RX 7900 series" for gfx1100. May be empty.
std::string_view product_series(std::string_view processor);

/// By PCI device id (vendor 0x1002). Null if unknown.
const Processor* processor_for_pci_id(uint16_t device_id);
std::vector<uint16_t> pci_ids_of(std::string_view processor);

}  // namespace gfxcheck
