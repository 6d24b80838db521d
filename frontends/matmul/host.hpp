// Low-precision calls on the host.
#pragma once

#include "frontends/host/host_caller.hpp"
#include "frontends/matmul/sparse24_call.hpp"

namespace mgpu {

struct MatmulBinding {
  static void print_sizes(LogText &text, const MatmulCall &call) {
    text.add(" m=%ld n=%ld k=%ld", long(call.m), long(call.n), long(call.k));
    if (call.at.batch_size)
      text.add(" batch_size=%ld", long(call.batch_size));
  }
  static void print_sizes(LogText &text, const Sparse24Call &call) {
    text.add(" m=%ld k=%ld", long(call.m), long(call.k));
  }
};

// Says why an argument is bad, where its position does not tell.
class MatmulCaller : public HostCaller {
public:
  using HostCaller::HostCaller;

  template <class Binding, class Call> Int call(const Call &call) {
    explain(call);
    return HostCaller::call<Binding>(call);
  }
  template <class Binding, class Call> Int submit(const Call &call, Int *info) {
    explain(call);
    return HostCaller::submit<Binding>(call, info);
  }

private:
  static constexpr const char *sparse_types =
      "a 2:4 sparse matrix is half, bfloat16, fp8, int8 or uint8";
  static constexpr const char *alignment = "a compressed matrix must be aligned to 16 bytes";

  void say_if(bool is_due, const char *cause) const {
    if (is_due)
      fprintf(stderr, "mgpu: %s: %s\n", spelling_.name, cause);
  }

  __attribute__((noinline)) void explain(const MatmulCall &call) const {
    const int bad = call.checks().first_bad();
    if (bad == 0)
      return;
    say_if(bad == call.at.a, alignment);
    say_if(bad == call.at.a_type,
           call.is_compressed ? sparse_types
                              : "A is half, bfloat16, fp8, int8, uint8 or MGPU_TF32; for floats in "
                                "full precision, call sgemm");
    say_if(bad == call.at.b_type,
           "A and B must have the same type, or both be fp8, or both be int8 or uint8");
    say_if(
        bad == call.at.fusion,
        "the fusion has an unknown activation or `per`, a negative stride, an a_scale per column "
        "or a b_scale per row");
  }

  void explain(const Sparse24Call &call) const {
    const int bad = call.checks().first_bad();
    say_if(bad == call.at.a_type, sparse_types);
    say_if(bad != 0 && bad == call.at.compressed && call.compressed, alignment);
  }
};

} // namespace mgpu
