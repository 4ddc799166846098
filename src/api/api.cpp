#include <fmt/core.h>
#include <gfxcheck/abi.h>

#include <functional>
#include <string>
#include <string_view>

#include "commands/check/check.h"
#include "commands/check/check_report.h"
#include "findings/catalogue.h"
#include "output/refusal.h"
#include "support/printable.h"
#include "support/usage_error.h"

namespace gfxcheck {
namespace {

using Send = std::function<void(int key, std::string_view value)>;

CheckRequest request_from(std::span<const gfxcheck_field> query) {
  CheckRequest request;
  for (const gfxcheck_field& field : query) {
    std::string value(std::string_view(field.value, field.size));
    // The system would stop at the null, and another file would be judged.
    if (value.find('\0') != std::string::npos) throw UsageError(fmt::format("\"{}\" holds a null", printable(value)));
    switch (field.key) {
      case GFXCHECK_PATH: request.inputs.paths.push_back(std::move(value)); break;
      case GFXCHECK_GPU: request.gpus.push_back(std::move(value)); break;
      case GFXCHECK_ROCM: request.releases.push_back(std::move(value)); break;
      default: throw UsageError(fmt::format("this version of libgfxcheck takes no key {} in a query", field.key));
    }
  }
  request.environment = process_environment();
  // A program acts on the verdict as a CI job does: with no GPU found and none named, it must not get a pass.
  request.gpu_required = true;
  return request;
}

void send_finding(const Finding& finding, const Result* result, const Send& send) {
  send(GFXCHECK_FINDING, to_string(finding.code));
  send(GFXCHECK_SEVERITY, to_string(finding.severity));
  if (result != nullptr) {
    send(GFXCHECK_GPU, printable(result->gpu_name()));
    send(GFXCHECK_ROCM, printable(result->rocm.release.name));
  }
  send(GFXCHECK_MESSAGE, printable(finding.message));
  for (const Fix& fix : finding.fixes) send(GFXCHECK_FIX, printable(fix.text));
}

Verdict send_report(const CheckReport& report, const Send& send) {
  send(GFXCHECK_TEXT, check_text(report, Style{}));
  send(GFXCHECK_JSON, check_json(report));
  for (const Finding& finding : report.findings) send_finding(finding, nullptr, send);
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) send_finding(finding, &result, send);
  }
  return report.verdict;
}

Verdict answer(std::span<const gfxcheck_field> query, const Send& send) try {
  return send_report(run_check(request_from(query)), send);
} catch (const std::exception&) {
  const Finding reason = refusal_reason();
  send(GFXCHECK_TEXT, refusal_text(reason));
  send(GFXCHECK_JSON, refusal_json("check", reason));
  send_finding(reason, nullptr, send);
  return Verdict::Unknown;
}

}  // namespace
}  // namespace gfxcheck

int gfxcheck_check(const gfxcheck_field* query, size_t count, void (*receive)(void*, const gfxcheck_field*),
                   void* context) try {
  const auto send = [&](int key, std::string_view value) {
    const gfxcheck_field field{key, value.data(), value.size()};
    receive(context, &field);
  };
  return gfxcheck::exit_code(gfxcheck::answer({query, count}, send));
} catch (const std::exception&) {
  // No memory even to say so.
  return gfxcheck::exit_code(gfxcheck::Verdict::Unknown);
}
