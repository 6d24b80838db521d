#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

namespace mgpu {

// A message on the stack, since the host side has no C++ runtime. What does not fit is cut.
template <size_t Capacity> class Text {
public:
  Text() { text_[0] = '\0'; }

  explicit operator bool() const { return text_[0] != '\0'; }
  const char *text() const { return text_; }

  __attribute__((format(printf, 2, 3))) void add(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_list(format, arguments);
    va_end(arguments);
  }

protected:
  void add_list(const char *format, va_list arguments) {
    const size_t length = strlen(text_);
    vsnprintf(text_ + length, Capacity - length, format, arguments);
  }

private:
  char text_[Capacity];
};

} // namespace mgpu
