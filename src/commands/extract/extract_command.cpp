#include "commands/extract/extract.h"
#include "commands/input_options.h"
#include "commands/listing_json.h"
#include "support/printable.h"
#include "support/text.h"

namespace gfxcheck {
namespace {

std::string extract_text(const Listing& listing, const Style& style) {
  std::string text;
  for (const ListedObject& listed : listing.objects) text += printable(listed.output) + "\n";
  text += "Wrote " + counted(listing.objects.size(), "code object") + ".\n";
  for (const Finding& finding : listing.findings) text += "\n" + finding_text(finding, style);
  return text;
}

class ExtractCommand final : public Command {
 public:
  std::string name() const override { return "extract"; }
  std::string summary() const override { return "Write each code object to a file of its own, decompressed"; }

  void declare(Options& options) override {
    options.text("-o,--output", "DIR", request_.output, "The folder to write to");
    options.texts("--gpu", "LIST", request_.gpus, "Write only the objects that run on these GPUs");
    declare_input_options(options, request_.inputs);
  }

  Outcome run(const Invocation& invocation) override {
    request_.inputs.progress = invocation.progress;
    const Listing listing = run_extract(request_);
    return {exit_code(verdict_of(listing.findings)), invocation.format == Format::Json
                                                         ? document_text(listing_document(listing))
                                                         : extract_text(listing, invocation.style)};
  }

 private:
  ExtractRequest request_;
};

}  // namespace

std::unique_ptr<Command> make_extract_command() { return std::make_unique<ExtractCommand>(); }

}  // namespace gfxcheck
