// Warnings in the user's device link, about calls whose arguments it finds constant. The link
// prints the text of each call to an MGPU_WARNING function that reaches code generation.
#pragma once

#include "frontends/arguments.hpp"

// The link may lose the last call only in code generation. AMD's back end then crashes, unless the
// function's address is taken.
#define MGPU_WARNING(name, text)                                                                   \
  [[gnu::noinline, gnu::warning("mgpu: " text)]] static void name() {                              \
    [[maybe_unused]] void (*volatile address)() = name;                                            \
    asm volatile("");                                                                              \
  }

// See bitcode/link_questions.cpp.
extern "C" {
__attribute__((const)) bool mgpu_is_known_size(mgpu::Int size);
void mgpu_warn_if_known(bool fact, void (*warning)());
}

namespace mgpu {

// For code that no device link sees. For each public name in kernels, the generator makes a struct
// with the same members.
struct NoWarnings {
  static constexpr bool is_known(bool /*fact*/) { return false; }
  static void illegal_argument(int /*position*/, bool /*is_illegal*/) {}
  static void too_large_for_a_team(bool /*is_too_large*/) {}
};

// Fails only the checks that fail whatever values the program gives the other arguments. Ask before
// any branch on them: behind it, the optimiser knows that one has failed.
template <class Warnings, int Count>
MGPU_EARLY_INLINE Checks<Count> certain_part(Checks<Count> checks) {
#pragma unroll
  for (Check &check : checks.each)
    check.good |= !Warnings::is_known(check.good);
  return checks;
}

template <class Warnings, int Count>
MGPU_EARLY_INLINE void warn_of_first(const Checks<Count> &certain) {
  bool has_warned = false;
#pragma unroll
  for (const Check &check : certain.each) {
    Warnings::illegal_argument(check.position, !check.good && !has_warned);
    has_warned |= !check.good;
  }
}

template <class Warnings, class Call>
MGPU_EARLY_INLINE void warn_if_too_large_for_a_team(const Call &call) {
  // A gemm of order 645. The whole GPU does it in about the time that a launch takes.
  constexpr double multiply_adds = 1 << 28;
  Warnings::too_large_for_a_team(call.work() >= multiply_adds);
}

} // namespace mgpu
