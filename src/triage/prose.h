// What the words around a fact say about it. English only.
#pragma once

#include <string_view>

#include "triage/lines.h"

namespace gfxcheck::triage {

/// At most `length` characters of the folded line.
std::string_view text_before(Place place, size_t length);

std::string_view clause_at(Place place);

bool is_in_quotes(Place place);

/// The line says that one failure is overcome, and another has come.
bool moves_on(const Line& line);

/// The clause says that something works.
bool says_it_works(std::string_view clause);

/// The GPU or release here is one that works, that was replaced, or that is somebody else's.
bool is_elsewhere(Place place);

/// The message here is named in order to say that it doesn't appear.
bool is_ruled_out(Place place);

}  // namespace gfxcheck::triage
