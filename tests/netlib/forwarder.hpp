// The library that Netlib's testers run on. It exports the standard names, whose definitions are
// generated, and hands each call to a site.
#pragma once

#include "tests/support/catalogue.hpp"

namespace mgpu::test {

Outcome forward_to_site(const AnyCall &call, Spelling spelling);

struct Forwarder {
  Spelling spelling;

  template <class T> T read(const T *scalar) const { return *scalar; }
  template <class T> void write(T *place, T value) const { *place = value; }

  template <class Call> ResultOfCall<Call> call(const Call &call) const {
    const Outcome outcome = forward_to_site(call, spelling);
    using Result = ResultOfCall<Call>;
    if constexpr (is_complex<Result>)
      return {Real<Result>(outcome.re), Real<Result>(outcome.im)};
    else
      return Result(outcome.re);
  }
};

} // namespace mgpu::test
