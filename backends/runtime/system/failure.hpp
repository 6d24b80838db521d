#pragma once

#include "backends/runtime/system/text.hpp"

namespace mgpu {

// The first thing that went wrong in a host call.
class Failure : public Text<512> {
public:
  __attribute__((format(printf, 2, 3))) void set(const char *format, ...) {
    if (*this)
      return;
    va_list arguments;
    va_start(arguments, format);
    add_list(format, arguments);
    va_end(arguments);
  }
};

} // namespace mgpu
