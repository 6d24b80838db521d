// Warnings in the user's device link, about calls whose arguments it finds constant. The link
// prints the text of each call to an MGPU_WARNING function that reaches code generation.
#pragma once

#include "frontends/call/arguments.hpp"

// Unoptimised on AMD, where LLVM would list in each function's attributes all that it does not use.
#ifdef __AMDGCN__
#define MGPU_WARNING_STYLE clang::optnone
#else
#define MGPU_WARNING_STYLE gnu::noinline
#endif

// The store keeps the call alive. It takes the function's address, or AMD's back end crashes when
// the last call goes in code generation.
#define MGPU_WARNING(name, text)                                                                   \
  [[MGPU_WARNING_STYLE, gnu::warning("mgpu: " text)]] static void name() {                         \
    mgpu::last_warning = name;                                                                     \
  }

// See bitcode/archive/link_questions.cpp.
extern "C" {
__attribute__((const)) bool mgpu_is_known_size(mgpu::Int size);
void mgpu_warn_if_known(bool fact, uintptr_t warning);
}

namespace mgpu {

using Warning = void (*)();
[[maybe_unused]] static volatile Warning last_warning;

// For code that no device link sees. For each routine, the generator makes a struct with
// too_large() and of_argument(position).
struct NoWarnings {};
template <class Warnings> constexpr bool has_warnings = !__is_same(Warnings, NoWarnings);

// For the first check that fails whatever values the program gives the other arguments. It is
// chosen without branches: past 1100 blocks, AMD's back end inlines nothing more into a kernel.
template <class Warnings> class ArgumentWarning {
public:
  // Before any branch on the checks: behind it, the optimiser knows that one has failed.
  template <int Count> MGPU_EARLY_INLINE explicit ArgumentWarning(const Checks<Count> &checks) {
    if constexpr (has_warnings<Warnings>) {
#pragma unroll
      for (int i = Count - 1; i >= 0; --i) {
        const bool is_known = mgpu_is_known_size(checks.each[i].good);
        const bool fails = is_known && !checks.each[i].good;
        warning_ = fails ? Warnings::of_argument(checks.each[i].position) : warning_;
        is_due_ |= fails;
      }
    }
  }

  MGPU_EARLY_INLINE void give() const {
    if constexpr (has_warnings<Warnings>)
      mgpu_warn_if_known(is_due_, uintptr_t(warning_));
  }

private:
  Warning warning_ = nullptr;
  bool is_due_ = false;
};

template <class Warnings, class Call>
MGPU_EARLY_INLINE void warn_if_too_large_for_a_team(const Call &call) {
  // A gemm of order 645. The whole GPU does it in about the time that a launch takes.
  constexpr double multiply_adds = 1 << 28;
  if constexpr (has_warnings<Warnings>)
    mgpu_warn_if_known(call.multiply_adds() >= multiply_adds, uintptr_t(Warnings::too_large));
}

} // namespace mgpu
