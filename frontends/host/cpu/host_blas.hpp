// The CPU libraries that calls on host arrays are forwarded to, and what can be wrong with one.
#pragma once

#include "backends/launch/vendor_libraries.hpp"
#include "backends/runtime/system/failure.hpp"

namespace mgpu {

// The path of the library that holds a function.
const char *library_of(const void *function);

// In the same program or shared library as this copy of mgpu.
bool is_beside_mgpu(const void *function);
// The same, or in any copy of mgpu's shared library.
bool is_mgpus(const void *function);

// Finds out by a tiny call to the function's library. False if that has no routine that tells.
bool has_other_integer_width(const void *function, Domain domain);

// Lives while a CPU library has a call. A library may call mgpu, as a LAPACK calls the BLAS, but
// one that only passes the call back would do so until the stack ends. The outermost call then
// fails.
class ForwardedCall {
public:
  ForwardedCall(const void *function, Failure &failure) : failure_(failure) {
    if (++depth_ > deepest)
      in_cycle_ = function;
  }
  ForwardedCall(const ForwardedCall &) = delete;
  ForwardedCall &operator=(const ForwardedCall &) = delete;
  ~ForwardedCall() {
    if (--depth_ == 0 && in_cycle_)
      report_cycle();
  }

  static bool is_in_cycle() { return in_cycle_ != nullptr; }

private:
  static constexpr int deepest = 48; // more than a routine reaches that calls itself on halves

  void report_cycle();

  static constinit inline thread_local int depth_ = 0;
  static constinit inline thread_local const void *in_cycle_ = nullptr; // one of its functions
  Failure &failure_;
};

} // namespace mgpu
