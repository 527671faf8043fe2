#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

namespace interpolearn {

// A failure that the user can act on. `kind` becomes the class of the R condition.
class Error : public std::runtime_error {
 public:
  Error(std::string kind, const std::string& message)
      : std::runtime_error(message), kind_(std::move(kind)) {}
  const std::string& kind() const { return kind_; }

 private:
  std::string kind_;
};

// Unwinds work whose caller has gone away.
struct Cancelled : std::exception {};

[[noreturn, gnu::cold]] inline void throw_damaged() {
  throw Error("fit", "The fit is damaged: its parts do not agree. Fit it again.");
}

// Guards the reading of a stored fit, whose vectors the user may have altered.
inline void require_intact(bool condition) {
  if (!condition) throw_damaged();
}

}  // namespace interpolearn
