// The real runtime that the tests ask: the system's, or the libamdhip64 that the variable GFXCHECK_TEST_HIP names.
#pragma once

#include <string>

#include "helpers/files.h"
#include "helpers/run.h"

namespace gfxcheck::test {

inline std::string real_hip() {
  return variable(process_environment(), "GFXCHECK_TEST_HIP").value_or(GFXCHECK_TEST_HIP);
}

/// "5.2-debian" on Debian 12, and "5.7-debian" on Debian 13.
inline std::string real_hip_release() {
  const auto answer = run_json({fixture("oracle/gfx1030_v4.co"), "--gpu", "gfx1030", "--hip-library", real_hip()});
  return answer["results"][0]["rocm"];
}

}  // namespace gfxcheck::test
