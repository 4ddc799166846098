// The formats of `check`, one file each. `config` is the path of the configuration that was used, or empty.
#pragma once

#include <functional>
#include <string>

#include "output/format.h"
#include "output/sink.h"
#include "output/terminal.h"
#include "verdict/result.h"

namespace gfxcheck {

std::string check_text(const CheckReport& report, const Style& style, const std::string& config = {});
std::string check_json(const CheckReport& report, const std::string& config = {});
std::string check_markdown(const CheckReport& report, const std::string& config = {});
std::string check_github(const CheckReport& report, const std::string& config = {});
void write_junit(const CheckReport& report, const std::string& config, const Sink& sink);

/// Any of them.
void write_check(const CheckReport& report, Format format, const Style& style, const std::string& config,
                 const Sink& sink);

/// Writes a run that gave no answer, as a report that can't be taken for a pass.
std::function<void(Format, const Sink&)> no_answer(const Finding& reason);

}  // namespace gfxcheck
