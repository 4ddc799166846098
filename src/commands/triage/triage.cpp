#include "commands/triage/triage.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "commands/triage/artifact.h"
#include "io/file.h"
#include "io/input_error.h"
#include "support/text.h"
#include "support/text_decoder.h"
#include "triage/facts.h"

namespace gfxcheck {
namespace {

constexpr size_t kPieceBytes = size_t{64} << 10U;

struct NotText {
  std::string_view magic;
  std::string_view advice;
};
constexpr std::string_view kUnpack = "compressed; unpack it, or pipe its text to gfxcheck triage -";
constexpr std::string_view kPicture = "a picture; triage needs the text itself";
constexpr NotText kNotText[] = {
    {"\177ELF", "a program or library, not a report; pass it with --artifact, or to gfxcheck check"},
    {"\x1f\x8b", kUnpack},
    {"PK\3\4", kUnpack},
    {"\x28\xb5\x2f\xfd", kUnpack},
    {"\3757zXZ", kUnpack},
    {"\x89PNG", kPicture},
    {"\xff\xd8\xff", kPicture},
};

// A pipe delivers what it has; the encoding is told from a full piece.
std::string_view read_piece(int descriptor, std::vector<char>& buffer, const std::string& name) {
  size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t count = read(descriptor, &buffer[filled], buffer.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw system_error(fmt::format("cannot read {}", name));
    if (count > 0) filled += static_cast<size_t>(count);
  }
  return {buffer.data(), filled};
}

std::string read_utf16(std::string bytes, int descriptor, std::vector<char>& buffer, const std::string& name) {
  constexpr size_t kMostBytes = size_t{256} << 20U;
  for (std::string_view piece; !(piece = read_piece(descriptor, buffer, name)).empty(); bytes += piece) {
    if (bytes.size() < kMostBytes) continue;
    throw InputError(Problem::Kind::Limit,
                     fmt::format("{} is more than {} of UTF-16; save it as UTF-8", name, human_size(kMostBytes)));
  }
  auto text = decode_text(bytes);
  if (!text) throw InputError(Problem::Kind::Unreadable, name + " is UTF-16 that is damaged or cut short");
  return std::move(*text);
}

triage::Facts read_report(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : path;
  const Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (!file) throw system_error(fmt::format("cannot open {}", name));
  std::vector<char> buffer(kPieceBytes);
  std::string_view piece = read_piece(file.get(), buffer, name);
  for (const NotText& kind : kNotText) {
    if (piece.starts_with(kind.magic))
      throw InputError(Problem::Kind::Unreadable, fmt::format("{} is {}", name, kind.advice));
  }
  if (contains(piece.substr(0, 2), std::string_view("\0", 1))) {
    throw InputError(Problem::Kind::Unreadable, name + " is not text, or is UTF-16 without its mark; save it as UTF-8");
  }
  triage::LineReader reader;
  if (is_utf16(piece)) {
    reader.feed(read_utf16(std::string(piece), file.get(), buffer, name));
  } else {
    // Piece by piece, so that a log of any size will do.
    reader.feed(piece);
    while (piece.size() == buffer.size()) {
      piece = read_piece(file.get(), buffer, name);
      reader.feed(piece);
    }
  }
  return triage::read_facts(std::move(reader).finish());
}

}  // namespace

triage::Ranking run_triage(const TriageRequest& request) {
  const triage::Facts facts = read_report(request.report);
  const auto artifact = request.artifact.empty() ? triage::ArtifactVerdict() : check_artifact(request.artifact, facts);
  triage::Ranking ranking = triage::rank_causes(facts, artifact);
  if (!request.with_steps) ranking.steps.clear();
  return ranking;
}

}  // namespace gfxcheck
