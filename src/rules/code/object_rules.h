// What the runtime checks in a code object once it has chosen it. All of these give the one error number.
#pragma once

#include <vector>

#include "container/file_contents.h"
#include "findings/finding.h"
#include "rocm/release.h"

namespace gfxcheck {

/// For an object whose target fits `gpu`. A finding has a symptom only if that is something else than the release's one
/// number, such as a crash.
std::vector<Finding> check_object(const CodeObject& object, Producer producer, const TargetId& gpu,
                                  const Release& release);

/// An error for symbols that stop the load, a warning for those that load as a wrong address.
Finding undefined_symbols_finding(const std::vector<std::string>& symbols, Severity severity, int version);

/// The first few, demangled: as a list for Finding::kernels, and as text for a message.
std::vector<std::string> readable_names(const std::vector<std::string>& names);
std::string some_names(const std::vector<std::string>& names);

}  // namespace gfxcheck
