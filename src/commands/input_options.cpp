#include "commands/input_options.h"

namespace gfxcheck {

void declare_reading_options(Options& options, InputOptions& inputs) {
  options.number("-j,--jobs", "N", inputs.jobs, "Threads to use (default: every core)");
  for (const LimitOption& limit : limit_options()) {
    options.number(std::string(limit.option), limit.in_bytes ? "SIZE" : "N", inputs.limits.*limit.limit,
                   std::string(limit.meaning));
  }
}

void declare_input_options(Options& options, InputOptions& inputs) {
  options.optional_arguments("PATH", inputs.paths, "Files, folders and packages");
  options.text("--root", "PATH", inputs.root, "Read inside this unpacked root or saved container image");
  declare_reading_options(options, inputs);
}

}  // namespace gfxcheck
