// The symbols that the assembler has made for this function tell which LLVM links. A check calls
// it, so that it is assembled before the check, and in the same partition.
#pragma once

#include "backends/core/language.hpp"

// NOLINTNEXTLINE(misc-definitions-in-headers): the link keeps one
extern "C" [[gnu::used, gnu::noinline]] MGPU_WEAK void mgpu_assembled_first() { asm(""); }
