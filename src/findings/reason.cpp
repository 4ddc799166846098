#include "findings/reason.h"

#include <fmt/args.h>

namespace gfxcheck {

std::string wording_of(const Cause& cause, const JudgedFor& judged_for) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const std::string& fact : cause.facts) arguments.push_back(fact);
  arguments.push_back(fmt::arg("gpu", judged_for.gpu));
  arguments.push_back(fmt::arg("rocm", judged_for.rocm));
  return fmt::vformat(cause.reason->wording, arguments);
}

}  // namespace gfxcheck
