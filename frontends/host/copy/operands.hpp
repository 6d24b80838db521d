// A call's arrays as plain data, so that one piece of code can copy those of every routine.
#pragma once

#include "frontends/host/copy/lines.hpp"

namespace mgpu {

enum class Access : uint8_t { read, update, overwrite };

struct Operand {
  // The call's own members: its pointer, and its leading dimension or increment if it has one.
  void *pointer;
  Int *spacing;

  char *data;
  size_t element_bytes;
  Lines lines;
  Access access;
};

struct Operands {
  static constexpr int most = 8;

  Operand each[most];
  int count = 0;
  // The call's member that counts columns or rows of its output which do not depend on each other.
  Int *independent = nullptr;

  template <class T> void add(T *&array, Int *spacing, const Lines &lines, Access access) {
    char *data = const_cast<char *>(reinterpret_cast<const char *>(array));
    each[count++] = {static_cast<void *>(&array), spacing, data, sizeof(T), lines, access};
  }
};

} // namespace mgpu
