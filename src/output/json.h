// The pieces of the JSON format that every command shares.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "findings/finding.h"

namespace gfxcheck {

using Json = nlohmann::ordered_json;

/// {"schema": 1}, for a command to add to.
Json new_document();
/// Always valid UTF-8, with every control character escaped.
std::string document_text(const Json& document);

Json symptom_json(const Symptom& symptom);
Json fixes_json(const std::vector<Fix>& fixes);
Json findings_json(const std::vector<Finding>& findings);

}  // namespace gfxcheck
