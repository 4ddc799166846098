#include "output/refusal.h"

#include <fmt/core.h>

#include <new>

#include "io/input_error.h"
#include "output/json.h"
#include "support/printable.h"
#include "support/usage_error.h"

namespace gfxcheck {

Finding refusal_reason() {
  try {
    throw;
  } catch (const UsageError& error) {
    return {.code = Code::BadUsage, .message = error.what()};
  } catch (const InputError& error) {
    const bool is_limit = error.kind() == Problem::Kind::Limit;
    return {.code = is_limit ? Code::LimitExceeded : Code::UnreadableInput, .message = error.what()};
  } catch (const std::bad_alloc&) {
    return {.code = Code::LimitExceeded, .message = "out of memory"};
  } catch (const std::exception& error) {
    return {.code = Code::NotChecked, .message = fmt::format("internal error: {}", error.what())};
  }
}

std::string refusal_text(const Finding& reason) { return fmt::format("gfxcheck: {}\n", printable(reason.message)); }

std::string refusal_json(std::string_view command, const Finding& reason) {
  Json document = new_document();
  document["verdict"] = to_string(Verdict::Unknown);
  document["findings"] = findings_json({reason});
  if (command == "check" || command == "run") document["results"] = Json::array();
  if (command == "run") document["loads"] = Json::array();
  if (command == "supports") document["gpus"] = Json::array();
  if (command == "list" || command == "extract") document["code_objects"] = Json::array();
  if (command == "triage") {
    document["decided"] = false;
    for (const char* key : {"gpus", "causes", "ask"}) document[key] = Json::array();
  }
  return document_text(document);
}

}  // namespace gfxcheck
