// Which package an installed file belongs to, by the lists that dpkg and pip keep.
#pragma once

#include <string_view>

namespace gfxcheck {

class Gatherer;

/// Whether this is such a list.
bool lists_installed_files(std::string_view path);

/// Gives each file of the inventory that has no package yet the one that lists it, if any does.
void name_owning_packages(Gatherer& gatherer);

}  // namespace gfxcheck
