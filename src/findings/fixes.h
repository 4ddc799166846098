// The fixes that several rules or commands give. A rebuild is told in the words of the tool that built the file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "container/file_contents.h"
#include "findings/finding.h"

namespace gfxcheck {

/// `file_name` tells the projects that have a setting of their own.
std::vector<Fix> rebuild_fixes(Producer producer, std::string_view file_name, const std::string& processor);

/// For a file that the reader has installed rather than built.
Fix other_build_fix(const std::string& processor);
Fix object_version_fix(Producer producer, int version);

/// Names the device library that defines each symbol.
std::vector<Fix> undefined_symbol_fixes(const std::vector<std::string>& symbols, int object_version);

/// "set NAME=value"
Fix set_variable_fix(std::string_view name, const std::string& value);

/// `list` is the value of HIP_VISIBLE_DEVICES that hides `what`.
Fix hide_gpus_fix(std::string_view what, const std::string& list);

/// For a GPU that ROCm can't serve.
Fix other_back_end_fix();

std::vector<Fix> pcie_atomics_fixes();

Fix pass_devices_fix();

Fix join_groups_fix();

}  // namespace gfxcheck
