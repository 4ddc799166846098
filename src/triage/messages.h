// The messages among one person's lines, and the one that tells most.
#pragma once

#include <string>
#include <vector>

#include "triage/lines.h"

namespace gfxcheck::triage {

struct Message {
  const Signature* signature = nullptr;
  Place place;
  /// As written: the library or symbol that it names. May be empty.
  std::string subject;
  /// It stands as output, or is quoted word for word, and isn't just spoken of.
  bool printed = false;
  /// Those of its meaning, unless its place in the text says otherwise.
  Level level = Level::Error;
  Causes causes{};

  const Meaning& meaning() const { return signature->meaning; }
};

/// The first of each signature, in the order of the text. `about_amd` lets those count that any program may print.
std::vector<Message> read_messages(const std::vector<Line>& lines, bool about_amd);

/// Null if there is none.
const Message* deciding_message(const std::vector<Message>& messages);

/// Whether the two can be signs of one failure.
bool go_together(const Message& first, const Message& second);

}  // namespace gfxcheck::triage
