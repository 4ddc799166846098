#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>

namespace gfxcheck {

/// The probe or the watcher can't do its work. That says nothing about the GPU code.
class ProbeError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void throw_system_failure(const std::string& action, int error = errno) {
  throw ProbeError("cannot " + action + ": " + std::strerror(error));
}

}  // namespace gfxcheck
