// BLAS. A routine with no value returns 0, or on a stream the status.
#pragma once

#include "call.hpp"

namespace mgpu {
inline namespace v1 {

template <class Scope, class X, class Y>
MGPU_ANYWHERE mgpu_int axpy(Scope scope, detail::element<Y> alpha, X x, Y y) {
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes<X, line>)
  return call<names::axpy>(scope, same("axpy", rows(x), rows(y)), scalar(alpha), start(x), x.stride,
                           start(y), y.stride);
}

template <class Scope, class Alpha, class X>
MGPU_ANYWHERE mgpu_int scal(Scope scope, Alpha alpha, X x) {
  MGPU_ROUTINE_TAKING(X, takes < X, line | written >) {
    const mgpu_int step = x.stride < 0 ? -x.stride : x.stride;
    if constexpr (of<X>::is_complex && std::is_arithmetic_v<Alpha>)
      return call<names::scal_by_real>(scope, x.size, real<X>(alpha), start(x), step);
    else
      return call<names::scal>(scope, x.size, scalar<element<X>>(alpha), start(x), step);
  }
}

template <class Scope, class X, class Y> MGPU_ANYWHERE mgpu_int copy(Scope scope, X x, Y y) {
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes<X, line>)
  return call<names::copy>(scope, same("copy", rows(x), rows(y)), start(x), x.stride, start(y),
                           y.stride);
}

template <class Scope, class X, class Y> MGPU_ANYWHERE mgpu_int swap(Scope scope, X x, Y y) {
  MGPU_ROUTINE_TAKING(X, takes < X, line | written >, takes < Y, line | written >)
  return call<names::swap>(scope, same("swap", rows(x), rows(y)), start(x), x.stride, start(y),
                           y.stride);
}

template <class Scope, class X, class Y>
MGPU_ANYWHERE mgpu_int rot(Scope scope, X x, Y y, detail::real<X> c, detail::real<X> s) {
  MGPU_ROUTINE_TAKING(X, takes < X, line | written >, takes < Y, line | written >)
  return call<names::rot>(scope, same("rot", rows(x), rows(y)), start(x), x.stride, start(y),
                          y.stride, c, s);
}

template <class Scope, class X, class Y>
MGPU_ANYWHERE mgpu_int rotm(Scope scope, X x, Y y, const detail::real<X> *parameters) {
  MGPU_ROUTINE_TAKING(X, takes < X, line | written | of_reals >, takes < Y, line | written >)
  return call<names::rotm>(scope, same("rotm", rows(x), rows(y)), start(x), x.stride, start(y),
                           y.stride, parameters);
}

template <class Scope, class T>
MGPU_ANYWHERE mgpu_int rotg(Scope scope, T *a, T *b, detail::real<vector<T>> *c, T *s) {
  MGPU_ROUTINE_TAKING(vector<T>, takes < vector<T>, line | written >)
  return call<names::rotg>(scope, a, b, c, s);
}

template <class Scope, class R>
MGPU_ANYWHERE mgpu_int rotmg(Scope scope, R *d1, R *d2, R *x, detail::real<vector<R>> y,
                             R *parameters) {
  MGPU_ROUTINE_TAKING(vector<R>, takes < vector<R>, line | written | of_reals >)
  return call<names::rotmg>(scope, d1, d2, x, y, parameters);
}

template <class Scope, class X, class Y> MGPU_ANYWHERE auto dot(Scope scope, X x, Y y) {
  MGPU_ROUTINE_TAKING(X, takes<X, line>, takes<Y, line>)
  return call<names::dot, element<X>>(scope, same("dot", rows(x), rows(y)), start(x), x.stride,
                                      start(y), y.stride);
  else return 0;
}

// The dot product with x conjugated.
template <class Scope, class X, class Y> MGPU_ANYWHERE auto dotc(Scope scope, X x, Y y) {
  MGPU_ROUTINE_TAKING(X, takes<X, line>, takes<Y, line>)
  return call<names::dotc, element<X>>(scope, same("dotc", rows(x), rows(y)), start(x), x.stride,
                                       start(y), y.stride);
  else return 0;
}

template <class Scope, class X> MGPU_ANYWHERE auto nrm2(Scope scope, X x) {
  MGPU_ROUTINE_TAKING(X, takes<X, line>)
  return call<names::nrm2, real<X>>(scope, x.size, start(x), x.stride);
  else return 0;
}

template <class Scope, class X> MGPU_ANYWHERE auto asum(Scope scope, X x) {
  MGPU_ROUTINE_TAKING(X, takes<X, line>)
  return call<names::asum, real<X>>(scope, x.size, start(x), x.stride < 0 ? -x.stride : x.stride);
  else return 0;
}

// The index of the largest element, counted from 0. The stride must be positive.
template <class Scope, class X> MGPU_ANYWHERE mgpu_int iamax(Scope scope, X x) {
  MGPU_ROUTINE_TAKING(X, takes<X, line>) {
    require("iamax", x.stride > 0);
    return call<names::iamax>(scope, x.size, x.data, x.stride);
  }
}

// For a general or banded matrix.
template <class Scope, class A, class X, class Y>
MGPU_ANYWHERE mgpu_int gemv(Scope scope, detail::element<Y> alpha, A a, X x,
                            detail::element<Y> beta, Y y) {
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes < A, general | band | with_op >,
                      takes<X, line>) {
    same("gemv", rows(a), rows(y));
    same("gemv", cols(a), rows(x));
    if constexpr (is<A, storage::band>)
      return call<names::gbmv>(scope, of<A>::layout, trans(a), a.rows, a.cols, a.below, a.above,
                               scalar(alpha), a.data, a.ld, start(x), x.stride, scalar(beta),
                               start(y), y.stride);
    else
      return call<names::gemv>(scope, of<A>::layout, trans(a), a.rows, a.cols, scalar(alpha),
                               a.data, a.ld, start(x), x.stride, scalar(beta), start(y), y.stride);
  }
}

// For half of a full, banded or packed matrix.
template <class Scope, class A, class X, class Y>
MGPU_ANYWHERE mgpu_int hemv(Scope scope, detail::element<Y> alpha, A a, X x,
                            detail::element<Y> beta, Y y) {
  MGPU_ROUTINE_TAKING(Y, takes < Y, line | written >, takes<A, half>, takes<X, line>) {
    const mgpu_int n = order("hemv", a, rows(x), rows(y));
    if constexpr (is<A, storage::half_band>)
      return call<names::sbmv>(scope, of<A>::layout, uplo(a), n, width(a), scalar(alpha), a.data,
                               a.ld, start(x), x.stride, scalar(beta), start(y), y.stride);
    else if constexpr (is<A, storage::packed>)
      return call<names::spmv>(scope, of<A>::layout, uplo(a), n, scalar(alpha), a.data, start(x),
                               x.stride, scalar(beta), start(y), y.stride);
    else
      return call<names::symv>(scope, of<A>::layout, uplo(a), n, scalar(alpha), a.data, a.ld,
                               start(x), x.stride, scalar(beta), start(y), y.stride);
  }
}
MGPU_OTHER_NAME(symv, hemv, true)

namespace detail {

template <auto Full, auto Banded, auto Packed, class Scope, class A, class X>
MGPU_ANYWHERE mgpu_int triangle_and_vector(const char *routine, Scope scope, A a, X x) {
  const mgpu_int n = order(routine, a, rows(x));
  if constexpr (is<A, storage::half_band>)
    return call<Banded>(scope, of<A>::layout, uplo(a), trans(a), diag(a), n, width(a), a.data, a.ld,
                        start(x), x.stride);
  else if constexpr (is<A, storage::packed>)
    return call<Packed>(scope, of<A>::layout, uplo(a), trans(a), diag(a), n, a.data, start(x),
                        x.stride);
  else
    return call<Full>(scope, of<A>::layout, uplo(a), trans(a), diag(a), n, a.data, a.ld, start(x),
                      x.stride);
}

// For trmm and trsm. One of `left` and `right` is the triangle, which gives BLAS's `side`.
template <auto Function, class Scope, class T, class Left, class Right>
MGPU_ANYWHERE mgpu_int triangle_and_matrix(const char *routine, Scope scope, T alpha, Left left,
                                           Right right) {
  const auto with = [&](int side, auto a, auto b) {
    order(routine, a, cols(left), rows(right));
    return call<Function>(scope, of<Left>::layout, side, uplo(a), trans(a), diag(a), b.rows, b.cols,
                          scalar(alpha), a.data, a.ld, b.data, b.ld);
  };
  if constexpr (is<Left, storage::triangle>)
    return with(MGPU_LEFT, left, right);
  else
    return with(MGPU_RIGHT, right, left);
}

template <auto Function, class Scope, class T, class Left, class Right, class C>
MGPU_ANYWHERE mgpu_int half_and_matrix(const char *routine, Scope scope, T alpha, Left left,
                                       Right right, T beta, C c) {
  const auto with = [&](int side, auto a, auto b) {
    order(routine, a, cols(left), rows(right));
    return call<Function>(scope, of<C>::layout, side, uplo(a), same(routine, rows(b), rows(c)),
                          same(routine, cols(b), cols(c)), scalar(alpha), a.data, a.ld, b.data,
                          b.ld, scalar(beta), c.data, c.ld);
  };
  if constexpr (is<Left, storage::triangle>)
    return with(MGPU_LEFT, left, right);
  else
    return with(MGPU_RIGHT, right, left);
}

// The rules for two factors, of which either is a triangle.
template <class Left, unsigned Triangle, unsigned Other>
constexpr unsigned on_the_left =
    is<Left, storage::triangle> ? triangle | Triangle : general | Other;
template <class Left, unsigned Triangle, unsigned Other>
constexpr unsigned on_the_right =
    is<Left, storage::triangle> ? general | Other : triangle | Triangle;

template <auto Function, class Scope, class T, class A, class B, class Beta, class C>
MGPU_ANYWHERE mgpu_int add_both_products(const char *routine, Scope scope, T alpha, A a, B b,
                                         Beta beta, C c) {
  static_assert(of<A>::applied == of<B>::applied, "mgpu: a and b are transposed alike");
  return call<Function>(scope, of<C>::layout, uplo(c), trans(a),
                        order(routine, c, rows(a), rows(b)), same(routine, cols(a), cols(b)),
                        scalar(alpha), a.data, a.ld, b.data, b.ld, scalar(beta), c.data, c.ld);
}

} // namespace detail

// trmv and trsv take a full, banded or packed triangle.
template <class Scope, class A, class X> MGPU_ANYWHERE mgpu_int trmv(Scope scope, A a, X x) {
  MGPU_ROUTINE_TAKING(X, takes < X, line | written >, takes < A, half | with_op >)
  return triangle_and_vector<names::trmv, names::tbmv, names::tpmv>("trmv", scope, a, x);
}

template <class Scope, class A, class X> MGPU_ANYWHERE mgpu_int trsv(Scope scope, A a, X x) {
  MGPU_ROUTINE_TAKING(X, takes < X, line | written >, takes < A, half | with_op >)
  return triangle_and_vector<names::trsv, names::tbsv, names::tpsv>("trsv", scope, a, x);
}

template <class Scope, class X, class Y, class A>
MGPU_ANYWHERE mgpu_int ger(Scope scope, detail::element<A> alpha, X x, Y y, A a) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes<X, line>, takes<Y, line>)
  return call<names::ger>(scope, of<A>::layout, same("ger", rows(a), rows(x)),
                          same("ger", cols(a), rows(y)), scalar(alpha), start(x), x.stride,
                          start(y), y.stride, a.data, a.ld);
}

// The rank-1 update with y conjugated.
template <class Scope, class X, class Y, class A>
MGPU_ANYWHERE mgpu_int gerc(Scope scope, detail::element<A> alpha, X x, Y y, A a) {
  MGPU_ROUTINE_TAKING(A, takes < A, general | written >, takes<X, line>, takes<Y, line>)
  return call<names::gerc>(scope, of<A>::layout, same("gerc", rows(a), rows(x)),
                           same("gerc", cols(a), rows(y)), scalar(alpha), start(x), x.stride,
                           start(y), y.stride, a.data, a.ld);
}

// her and her2 take half of a full or packed matrix.
template <class Scope, class X, class A>
MGPU_ANYWHERE mgpu_int her(Scope scope, detail::real<A> alpha, X x, A a) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | packed | written >, takes<X, line>) {
    const mgpu_int n = order("her", a, rows(x));
    if constexpr (is<A, storage::packed>)
      return call<names::spr>(scope, of<A>::layout, uplo(a), n, alpha, start(x), x.stride, a.data);
    else
      return call<names::syr>(scope, of<A>::layout, uplo(a), n, alpha, start(x), x.stride, a.data,
                              a.ld);
  }
}
MGPU_OTHER_NAME(syr, her, true)

template <class Scope, class X, class Y, class A>
MGPU_ANYWHERE mgpu_int her2(Scope scope, detail::element<A> alpha, X x, Y y, A a) {
  MGPU_ROUTINE_TAKING(A, takes < A, triangle | packed | written >, takes<X, line>, takes<Y, line>) {
    const mgpu_int n = order("her2", a, rows(x), rows(y));
    if constexpr (is<A, storage::packed>)
      return call<names::spr2>(scope, of<A>::layout, uplo(a), n, scalar(alpha), start(x), x.stride,
                               start(y), y.stride, a.data);
    else
      return call<names::syr2>(scope, of<A>::layout, uplo(a), n, scalar(alpha), start(x), x.stride,
                               start(y), y.stride, a.data, a.ld);
  }
}
MGPU_OTHER_NAME(syr2, her2, true)

// If c is a triangle, only that part of the product is formed.
template <class Scope, class A, class B, class C>
MGPU_ANYWHERE mgpu_int gemm(Scope scope, detail::element<C> alpha, A a, B b,
                            detail::element<C> beta, C c) {
  MGPU_ROUTINE_TAKING(C, takes < C, general | triangle | written >, takes < A, general | with_op >,
                      takes < B, general | with_op >) {
    const mgpu_int m = same("gemm", rows(a), rows(c)), n = same("gemm", cols(b), cols(c));
    const mgpu_int k = same("gemm", cols(a), rows(b));
    if constexpr (is<C, storage::triangle>)
      return call<names::gemmtr>(scope, of<C>::layout, uplo(c), trans(a), trans(b),
                                 order("gemm", c), k, scalar(alpha), a.data, a.ld, b.data, b.ld,
                                 scalar(beta), c.data, c.ld);
    else
      return call<names::gemm>(scope, of<C>::layout, trans(a), trans(b), m, n, k, scalar(alpha),
                               a.data, a.ld, b.data, b.ld, scalar(beta), c.data, c.ld);
  }
}

// c(i, j) = epilogue(value, i, j), where the value is what gemm would store.
template <class A, class B, class C, class Epilogue>
MGPU_ANYWHERE void gemm(grid_scope /*scope*/, detail::element<C> alpha, A a, B b,
                        detail::element<C> beta, C c, Epilogue epilogue) {
  using Scope = team_scope;
  MGPU_ROUTINE_TAKING(C, takes < C, general | written >, takes < A, general | with_op >, takes < B,
                      general | with_op >) {
    const mgpu_int m = same("gemm", rows(a), rows(c)), n = same("gemm", cols(b), cols(c));
    names::grid_gemm(of<C>::layout, trans(a), trans(b), m, n, same("gemm", cols(a), rows(b)),
                     scalar(alpha), a.data, a.ld, b.data, b.ld, scalar(beta), c.data, c.ld,
                     finish_element<element<C>, Epilogue>, &epilogue);
  }
}

// In symm, hemm, trmm and trsm, the triangle or the stored half may be either factor.
template <class Scope, class Left, class Right, class C>
MGPU_ANYWHERE mgpu_int symm(Scope scope, detail::element<C> alpha, Left left, Right right,
                            detail::element<C> beta, C c) {
  MGPU_ROUTINE_TAKING(C, takes < C, general | written >, takes<Left, on_the_left<Left, 0, 0>>,
                      takes<Right, on_the_right<Left, 0, 0>>)
  return half_and_matrix<names::symm>("symm", scope, alpha, left, right, beta, c);
}

template <class Scope, class Left, class Right, class C>
MGPU_ANYWHERE mgpu_int hemm(Scope scope, detail::element<C> alpha, Left left, Right right,
                            detail::element<C> beta, C c) {
  MGPU_ROUTINE_TAKING(C, takes < C, general | written >, takes<Left, on_the_left<Left, 0, 0>>,
                      takes<Right, on_the_right<Left, 0, 0>>)
  return half_and_matrix<names::hemm>("hemm", scope, alpha, left, right, beta, c);
}

template <class Scope, class Left, class Right>
MGPU_ANYWHERE mgpu_int trmm(Scope scope, detail::element<Left> alpha, Left left, Right right) {
  MGPU_ROUTINE_TAKING(Left, takes<Left, on_the_left<Left, with_op, written>>,
                      takes<Right, on_the_right<Left, with_op, written>>)
  return triangle_and_matrix<names::trmm>("trmm", scope, alpha, left, right);
}

template <class Scope, class Left, class Right>
MGPU_ANYWHERE mgpu_int trsm(Scope scope, detail::element<Left> alpha, Left left, Right right) {
  MGPU_ROUTINE_TAKING(Left, takes<Left, on_the_left<Left, with_op, written>>,
                      takes<Right, on_the_right<Left, with_op, written>>)
  return triangle_and_matrix<names::trsm>("trsm", scope, alpha, left, right);
}

// c = alpha a transposed(a) + beta c
template <class Scope, class A, class C>
MGPU_ANYWHERE mgpu_int syrk(Scope scope, detail::element<C> alpha, A a, detail::element<C> beta,
                            C c) {
  MGPU_ROUTINE_TAKING(C, takes < C, triangle | written >, takes < A, general | with_op >)
  return call<names::syrk>(scope, of<C>::layout, uplo(c), trans(a), order("syrk", c, rows(a)),
                           cols(a).value, scalar(alpha), a.data, a.ld, scalar(beta), c.data, c.ld);
}

template <class Scope, class A, class C>
MGPU_ANYWHERE mgpu_int herk(Scope scope, detail::real<C> alpha, A a, detail::real<C> beta, C c) {
  MGPU_ROUTINE_TAKING(C, takes < C, triangle | written >, takes < A, general | with_op >)
  return call<names::herk>(scope, of<C>::layout, uplo(c), trans(a), order("herk", c, rows(a)),
                           cols(a).value, alpha, a.data, a.ld, beta, c.data, c.ld);
}

template <class Scope, class A, class B, class C>
MGPU_ANYWHERE mgpu_int syr2k(Scope scope, detail::element<C> alpha, A a, B b,
                             detail::element<C> beta, C c) {
  MGPU_ROUTINE_TAKING(C, takes < C, triangle | written >, takes < A, general | with_op >, takes < B,
                      general | with_op >)
  return add_both_products<names::syr2k>("syr2k", scope, alpha, a, b, beta, c);
}

template <class Scope, class A, class B, class C>
MGPU_ANYWHERE mgpu_int her2k(Scope scope, detail::element<C> alpha, A a, B b, detail::real<C> beta,
                             C c) {
  MGPU_ROUTINE_TAKING(C, takes < C, triangle | written >, takes < A, general | with_op >, takes < B,
                      general | with_op >)
  return add_both_products<names::her2k>("her2k", scope, alpha, a, b, beta, c);
}

} // namespace v1
} // namespace mgpu
