#pragma once

#include <stdarg.h>
#include <stdio.h>

namespace mgpu {

// The first thing that went wrong in a host call.
class Failure {
public:
  Failure() { text_[0] = '\0'; }

  explicit operator bool() const { return text_[0] != '\0'; }
  const char *text() const { return text_; }

  __attribute__((format(printf, 2, 3))) void set(const char *format, ...) {
    if (*this)
      return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text_, sizeof(text_), format, arguments);
    va_end(arguments);
  }

private:
  char text_[320];
};

} // namespace mgpu
