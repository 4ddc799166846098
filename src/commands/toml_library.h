// toml++, set up so that it doesn't trust its input.
#pragma once

#define TOML_ENABLE_FORMATTERS 0
// It asserts things that it goes on to check, and under NDEBUG lets the compiler assume them.
#define TOML_ASSERT(condition) static_cast<void>(0)
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")
