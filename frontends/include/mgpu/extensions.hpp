// The extensions of BLAS. A routine returns 0, or on a stream the status.
#pragma once

#include "blas.hpp"

namespace mgpu {
inline namespace v1 {

template <class Scope, class X, class Y>
MGPU_ANYWHERE mgpu_int axpby(Scope scope, detail::element<Y> alpha, X x, detail::element<Y> beta,
                             Y y) {
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes<X, line>)
  return call<names::axpby>(scope, same("axpby", rows(x), rows(y)), scalar(alpha), start(x),
                            x.stride, scalar(beta), start(y), y.stride);
}

// b = alpha a
template <class Scope, class A, class B>
MGPU_ANYWHERE mgpu_int omatcopy(Scope scope, detail::element<B> alpha, A a, B b) {
  MGPU_ROUTINE_TAKING(B, takes < B, general | written >, takes < A, general | with_op >) {
    same("omatcopy", rows(a), rows(b));
    same("omatcopy", cols(a), cols(b));
    return call<names::omatcopy>(scope, of<B>::layout, trans(a), a.rows, a.cols, scalar(alpha),
                                 a.data, a.ld, b.data, b.ld);
  }
}

// Stores alpha a in a's own array, with a new leading dimension.
template <class Scope, class A>
MGPU_ANYWHERE mgpu_int imatcopy(Scope scope, detail::element<A> alpha, A a, mgpu_int new_ld) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | with_op | written >)
  return call<names::imatcopy>(scope, of<A>::layout, trans(a), a.rows, a.cols, scalar(alpha),
                               a.data, a.ld, new_ld);
}

// c = alpha a + beta b
template <class Scope, class A, class B, class C>
MGPU_ANYWHERE mgpu_int omatadd(Scope scope, detail::element<C> alpha, A a, detail::element<C> beta,
                               B b, C c) {
  MGPU_ROUTINE_TAKING(C, takes < C, general | written >, takes < A, general | with_op >, takes < B,
                      general | with_op >)
  return call<names::omatadd>(scope, of<C>::layout, trans(a), trans(b),
                              same("omatadd", rows(a), rows(b), rows(c)),
                              same("omatadd", cols(a), cols(b), cols(c)), scalar(alpha), a.data,
                              a.ld, scalar(beta), b.data, b.ld, c.data, c.ld);
}

// c = left right, where either factor is a vector that stands for a diagonal matrix.
template <class Scope, class Left, class Right, class C>
MGPU_ANYWHERE mgpu_int dgmm(Scope scope, Left left, Right right, C c) {
  constexpr bool from_left = detail::is<Left, storage::vector>;
  MGPU_ROUTINE_TAKING(C, takes < C, general | written >, takes < Left, from_left ? line : general >,
                      takes < Right, from_left ? general : line >) {
    const auto with = [&](int side, auto a, auto x) {
      return call<names::dgmm>(scope, of<C>::layout, side, same("dgmm", rows(a), rows(c)),
                               same("dgmm", cols(a), cols(c)), a.data, a.ld, start(x), x.stride,
                               c.data, c.ld);
    };
    if constexpr (from_left) {
      same("dgmm", rows(left), rows(c));
      return with(MGPU_LEFT, right, left);
    } else {
      same("dgmm", rows(right), cols(c));
      return with(MGPU_RIGHT, left, right);
    }
  }
}

MGPU_OTHER_NAME(gemm3m, gemm, false)

} // namespace v1
} // namespace mgpu
