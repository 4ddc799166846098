// A package's name and version.
#pragma once

#include <memory>
#include <string_view>

#include "inventory/packages/package.h"

namespace gfxcheck {

/// From the name of a package's file, or of a wheel's `.dist-info` folder. The version is empty if the name has none.
std::shared_ptr<const PackageId> id_from_name(PackageId::Kind kind, std::string_view name);

/// From the control file of a Debian package; null if that names none.
std::shared_ptr<const PackageId> id_from_control(std::string_view control);

/// If the ZIP file `name` is a wheel, gives it its id and moves its members to where pip installs them.
void install_if_wheel(Package& package, std::string_view name);

}  // namespace gfxcheck
