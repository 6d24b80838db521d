// LAPACK's indefinite systems and condition estimates. A routine returns its info, or on a stream
// the status.
#pragma once

#include "lapack.hpp"

namespace mgpu {
inline namespace v1 {
namespace detail {

template <auto Function, class Scope, class A, class Pivot, class B>
MGPU_ANYWHERE mgpu_int solve_indefinite(const char *routine, Scope scope, A a, Pivot *pivots, B b) {
  return call<Function>(scope, of<A>::layout, uplo(a), order(routine, a, rows(b)), cols(b).value,
                        a.data, a.ld, pivots, b.data, ld_beside<A>(routine, b));
}

} // namespace detail

template <class Scope, class A> MGPU_ANYWHERE mgpu_int sytrf(Scope scope, A a, mgpu_int *pivots) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >)
  return call<names::sytrf>(scope, of<A>::layout, uplo(a), order("sytrf", a), a.data, a.ld, pivots);
}

template <class Scope, class A, class B>
MGPU_ANYWHERE mgpu_int sytrs(Scope scope, A factors, const mgpu_int *pivots, B b) {
  MGPU_ROUTINE_TAKING(A, takes<A, triangle>, takes<B, right_side>)
  return solve_indefinite<names::sytrs>("sytrs", scope, factors, pivots, b);
}

template <class Scope, class A, class B>
MGPU_ANYWHERE mgpu_int sysv(Scope scope, A a, mgpu_int *pivots, B b) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes<B, right_side>)
  return solve_indefinite<names::sysv>("sysv", scope, a, pivots, b);
}

template <class Scope, class A> MGPU_ANYWHERE mgpu_int hetrf(Scope scope, A a, mgpu_int *pivots) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >)
  return call<names::hetrf>(scope, of<A>::layout, uplo(a), order("hetrf", a), a.data, a.ld, pivots);
}

template <class Scope, class A, class B>
MGPU_ANYWHERE mgpu_int hetrs(Scope scope, A factors, const mgpu_int *pivots, B b) {
  MGPU_ROUTINE_TAKING(A, takes<A, triangle>, takes<B, right_side>)
  return solve_indefinite<names::hetrs>("hetrs", scope, factors, pivots, b);
}

template <class Scope, class A, class B>
MGPU_ANYWHERE mgpu_int hesv(Scope scope, A a, mgpu_int *pivots, B b) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | written >, takes<B, right_side>)
  return solve_indefinite<names::hesv>("hesv", scope, a, pivots, b);
}

// `size` is that norm of the matrix before its factorisation.
template <class Scope, class A>
MGPU_ANYWHERE mgpu_int gecon(Scope scope, norm kind, A lu, detail::real<A> size,
                             detail::real<A> *reciprocal) {
  MGPU_ROUTINE_TAKING(A, takes<A, general>)
  return call<names::gecon>(scope, of<A>::layout, char(kind), order("gecon", lu), lu.data, lu.ld,
                            size, reciprocal);
}

template <class Scope, class A>
MGPU_ANYWHERE mgpu_int pocon(Scope scope, A factor, detail::real<A> size,
                             detail::real<A> *reciprocal) {
  MGPU_ROUTINE_TAKING(A, takes<A, triangle>)
  return call<names::pocon>(scope, of<A>::layout, uplo(factor), order("pocon", factor), factor.data,
                            factor.ld, size, reciprocal);
}

template <class Scope, class A>
MGPU_ANYWHERE mgpu_int trcon(Scope scope, norm kind, A a, detail::real<A> *reciprocal) {
  MGPU_ROUTINE_TAKING(A, takes<A, triangle>)
  return call<names::trcon>(scope, of<A>::layout, char(kind), uplo(a), diag(a), order("trcon", a),
                            a.data, a.ld, reciprocal);
}

} // namespace v1
} // namespace mgpu
