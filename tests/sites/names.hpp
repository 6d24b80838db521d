// The archive's public names. The generated invoke<Name>(call) makes a call through one.
#pragma once

#include "frontends/entry.hpp"
#include "tests/support/site.hpp"

#include <mgpu.h>
#include <mgpu_standard.h>

namespace mgpu::test {

enum class Name : uint8_t { fortran, fortran_plain, c, c_work, wave, team, stream };

constexpr Form form_of(Name name) {
  return name <= Name::fortran_plain ? Form::fortran
         : name == Name::c_work      ? Form::c
                                     : Form::c_without_workspace;
}

template <class Option> constexpr char in_either_case(int turn, Option option) {
  return char(letter_of(option) | (turn & 1) * ('a' - 'A'));
}

} // namespace mgpu::test
