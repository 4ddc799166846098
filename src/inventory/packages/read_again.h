#pragma once

#include <stdexcept>

namespace gfxcheck {

/// Thrown where a shortcut in reading a package might change the result. The package is then read without any.
/// It is no InputError, so that no reader takes it for damage.
class ReadAgainPlainly : public std::runtime_error {
 public:
  ReadAgainPlainly() : std::runtime_error("a package must be read again") {}
};

}  // namespace gfxcheck
