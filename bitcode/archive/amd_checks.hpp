// Included in the bitcode of every public name, so that an AMD link which takes one of them takes
// gfx12_check.cpp and spill_check.cpp too.
#pragma once

#include "backends/core/language.hpp"

#ifdef __AMDGCN__
extern "C" {
void mgpu_gfx12_check();
void mgpu_spill_check();
// Nobody calls this, so LTO drops it.
// NOLINTNEXTLINE(misc-definitions-in-headers): the link keeps one
MGPU_WEAK void mgpu_look_for_checks() {
  mgpu_gfx12_check();
  mgpu_spill_check();
}
}
#endif
