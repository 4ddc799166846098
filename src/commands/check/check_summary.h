// Wording that the formats of `check` share. The text is raw.
#pragma once

#include <string>
#include <vector>

#include "verdict/result.h"

namespace gfxcheck {

/// "Radeon RX 6800 XT (gfx1030)", with what an override makes it report.
std::string gpu_label(const Result& result);
/// Where the GPU is known from: "detected", "as named", "in node1.json and 3 more".
std::string gpu_source(const CheckReport& report, const Result& result);
/// Tells a result's GPU from the others': "gfx1030", "gfx1100 (GPU 1 in node1.json)".
std::string gpu_key(const CheckReport& report, const Result& result);
/// "6.0.32831, /opt/rocm/lib/libamdhip64.so.6 (rules measured)"
std::string release_label(const ReleaseChoice& rocm);
/// The same for all results, with one label for the releases that differ only in their names.
std::vector<std::string> release_labels(const CheckReport& report);

/// What follows PASS, FAIL or UNKNOWN. It claims no more than the findings allow.
std::string verdict_sentence(const CheckReport& report);

/// "Needed but not checked: libamdhip64.so.6", or nothing.
std::string unchecked_clause(const std::vector<std::string>& libraries);

}  // namespace gfxcheck
