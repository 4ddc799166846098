// Facts of the tables in words, shared by `explain` and the reference pages.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "findings/finding.h"
#include "rocm/release.h"

namespace gfxcheck {

std::vector<std::string> feature_names(const Processor& processor);
/// "1002:73bf"
std::vector<std::string> pci_id_names(const Processor& processor);
/// One text for each line of products: "Radeon RX 6800, 6800 XT".
std::vector<std::string> product_lines(const Processor& processor);

/// The last release that knows a processor since dropped; otherwise null.
const Release* last_release(const Processor& processor);
/// "5.7 to 6.4", "not before 10.1 (unconfirmed)", "none".
std::string release_range(const Processor& processor);

/// The override to try first, if advice may offer any.
std::optional<Fix> best_override(const Processor& processor);

/// What a release loads, and how it fails. Every release gives the same labels in the same order.
std::vector<Detail> release_formats(const Release& release);
std::vector<Detail> release_failures(const Release& release);

/// Breaks at blanks.
std::vector<std::string> wrap(std::string_view text, size_t width);

}  // namespace gfxcheck
