// What triage knows about messages. The rows are in signatures/, one file for each subject.
//
// A signature recognises one message. Its meaning, which several messages may share, gives the causes that can lie
// behind it. A meaning lists every cause that has to be ruled out before its first can be called likely; one that
// needs something else in the text to point to it, such as an override, is left to clues.cpp.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "findings/finding.h"
#include "triage/pattern.h"

namespace gfxcheck::triage {

/// What went wrong, as far as it matters to the clues. Bits.
enum Failure : unsigned {
  /// The runtime found no code for the GPU, or refused it.
  kNoCode = 1U << 0U,
  kNoKernelFiles = 1U << 1U,
  kNoGpu = 1U << 2U,
  kHostLink = 1U << 3U,
  kCompile = 1U << 4U,
  /// A kernel ran and went wrong.
  kGpuFault = 1U << 5U,
  kCrash = 1U << 6U,
  /// Anything else that a call into ROCm can return.
  kCallFailed = 1U << 7U,
  /// No fact about the machine changes what the message says.
  kSettled = 1U << 8U,
  /// The text doesn't say.
  kUntold = 1U << 9U,
};

/// How much a message tells. The most telling one decides.
enum class Level {
  /// Healthy runs print it. It hides whatever else matches near it.
  Harmless,
  /// Somebody says that GPU work fails, and no more.
  Complaint,
  /// The program goes on after it, often unharmed.
  Notice,
  /// What people say of a failure, in their own words.
  Account,
  /// How the program ended, whatever the reason.
  Ending,
  Error,
  /// It gives the reason for an error.
  Reason,
  /// gfxcheck's own finding, pasted back.
  Finding,
};

using enum Code;

/// The usual one first.
class Causes {
 public:
  constexpr Causes(std::initializer_list<Code> codes) : count_(codes.size()) {
    std::ranges::copy(codes, codes_.begin());
  }
  const Code* begin() const { return codes_.data(); }
  const Code* end() const { return codes_.data() + count_; }
  size_t size() const { return count_; }

 private:
  std::array<Code, 7> codes_{};
  size_t count_;
};

/// Takes the place of the usual fixes of a meaning's first cause. `{gpu}` and `{subject}` are filled in.
struct OwnFix {
  Action action = Action::Workaround;
  std::string_view text;
};

enum Trait : unsigned {
  /// Programs that have nothing to do with ROCm print it too, so it counts only in a text about AMD GPUs.
  kAnyProgram = 1U << 0U,
  /// The program may go on after it, so a later error about something else outranks it.
  kMayGoOn = 1U << 1U,
  /// If it has a subject, it counts only if that is one of ROCm's own libraries.
  kOfRocmLibrary = 1U << 2U,
};

struct Meaning {
  std::string_view text;
  Level level = Level::Error;
  Failure failure = kSettled;
  Causes causes{};
  unsigned traits = 0;
  OwnFix fix;

  /// People say it; no program prints it.
  bool is_in_words() const { return level == Level::Account || level == Level::Complaint; }
};

struct Signature {
  std::string_view name;
  const Meaning& meaning;
  /// Its first group, if it has one, is the message's subject: a library or a symbol.
  Pattern pattern;
  /// A line that it must match.
  std::string_view example;
  /// The project and file that print it, or one of the two below.
  std::string_view source;
};

inline constexpr std::string_view kSeenInReports = "seen in reports; its source was not looked up";
inline constexpr std::string_view kOwnWords = "people's own words";

std::span<const Signature> loading_signatures();
std::span<const Signature> library_signatures();
std::span<const Signature> device_signatures();
std::span<const Signature> host_signatures();
std::span<const Signature> running_signatures();
std::span<const Signature> harmless_signatures();
std::span<const Signature> account_signatures();

inline std::vector<const Signature*> all_signatures() {
  std::vector<const Signature*> all;
  for (const auto table : {loading_signatures(), library_signatures(), device_signatures(), host_signatures(),
                           running_signatures(), harmless_signatures(), account_signatures()}) {
    for (const Signature& row : table) all.push_back(&row);
  }
  return all;
}

}  // namespace gfxcheck::triage
